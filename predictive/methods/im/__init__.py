"""Martin's prediction IM: a valid, consonant prediction from the relative likelihood."""

from predictive.methods.im.likelihood import relative_likelihood
from predictive.methods.im.predictor import prediction_im, prediction_im_is_slow

__all__ = ["prediction_im", "prediction_im_is_slow", "relative_likelihood"]
