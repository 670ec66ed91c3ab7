"""Ryan Martin's slides on multinomial prediction (ST790, NC State, 2022, week 11a).

Run `python multinomial_prediction.py [FOLDER]`: it prints the numbers and writes the figures.
"""

import sys
from functools import partial
from pathlib import Path

import sympy

import belief
import credal
import predictive
from belief import plot_lattice, save_plot
from predictive import plot_contours, plot_validity

COUNTS = {1: 91, 2: 49, 3: 37, 4: 43}  # Example 1 of Denoeux (2006)


def show(name, *values):
    print(f"{name}:", *values)


def decimals(values):
    return [f"{float(value):.7f}" for value in values]


def dirichlet_models():
    s = sympy.Symbol("s", positive=True)
    show("maximum likelihood", *predictive.maximum_likelihood(COUNTS).theta.values())
    show("Bayes with a uniform prior", *predictive.bayes(COUNTS).contour().values())
    model = predictive.idm(COUNTS, s=s)
    show("IDM lower probability of {1, 2}", model.lower_probability({1, 2}))
    show("IDM upper probability of {1, 2}", model.upper_probability({1, 2}))
    show("IDM mass of the frame", model.mass[{1, 2, 3, 4}])
    show("IDM is a belief function", belief.check_belief_function(model).holds)


def denoeux_model(folder):
    theta = predictive.maximum_likelihood(COUNTS).theta
    # The slide's quantile gives Wilson's intervals; the paper's numbers come from Goodman's.
    for intervals in ("goodman", "wilson"):
        region = partial(predictive.confidence_region, intervals=intervals)
        box, prediction = region(COUNTS), predictive.denoeux(COUNTS, intervals=intervals)
        show(f"{intervals} lower ends", *decimals(map(box.lower_probability, COUNTS)))
        show(f"{intervals} upper ends", *decimals(map(box.upper_probability, COUNTS)))
        total = sum(value for _, value in prediction.to_capacity().items())
        show(f"{intervals} total belief", *decimals([total]))
        show(f"{intervals} contour", *decimals(prediction.contour().values()))
        audit = predictive.coverage(region, theta, n=220, samples=300)
        show(f"{intervals} coverage", f"{float(audit):.3f} ± {audit.standard_error:.3f}")
    envelope = credal.lower_envelope(predictive.confidence_region(COUNTS))
    show("envelope is 2-monotone", belief.check_2_monotone(envelope).holds)
    show("envelope is a belief function", belief.check_belief_function(envelope).holds)
    save_plot(plot_lattice, folder / "lattice.png", envelope)


def comparison(folder):
    im = predictive.prediction_im(COUNTS)
    show("relative likelihood", *decimals(predictive.relative_likelihood(COUNTS).values()))
    show("IM contour", *decimals(im.contour().values()))
    others = [
        predictive.denoeux,
        predictive.aregui_denoeux,
        predictive.conformal,
        predictive.dempster,
        predictive.npi,
        predictive.idm,
        predictive.vacuous_mixture,
        predictive.bayes,
    ]
    save_plot(plot_contours, folder / "contours.png", [im, *(other(COUNTS) for other in others)])
    rivals = {
        "Prediction IM": predictive.prediction_im,
        "Denoeux": predictive.denoeux,
        "IDM (s = 1)": partial(predictive.idm, s=1),
    }
    for name, predictor in rivals.items():
        rate = predictive.error_rate(predictor, [0.5, 0.5], n=10, alpha="6/11")
        show(f"error rate at 6/11 of {name}", rate.value)
    save_plot(plot_validity, folder / "validity.png", rivals, [0.5, 0.5], n=10)


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    target.mkdir(parents=True, exist_ok=True)
    dirichlet_models()
    denoeux_model(target)
    comparison(target)
