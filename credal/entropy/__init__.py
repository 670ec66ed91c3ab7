"""The least and the greatest Shannon entropy of a model's distributions."""

from credal.entropy.extremes import Entropy, lower_entropy, upper_entropy

__all__ = ["Entropy", "lower_entropy", "upper_entropy"]
