"""Print the tables of docs/comparing-predictors.md: `python -m tests.predictive.comparison`."""

from functools import cache, partial

from sympy import Rational

import predictive

COUNTS = [91, 49, 37, 43]
METHODS = {
    "Bayes (Laplace)": predictive.bayes,
    "IDM (s = 2)": predictive.idm,
    "Vacuous mixture": predictive.vacuous_mixture,
    "Dempster": predictive.dempster,
    "NPI": predictive.npi,
    "Denoeux (Goodman)": predictive.denoeux,
    "Denoeux (Clopper-Pearson)": partial(predictive.denoeux, intervals="clopper-pearson"),
    "Aregui-Denoeux": predictive.aregui_denoeux,
    "Prediction IM": predictive.prediction_im,
    "Conformal": predictive.conformal,
}
SAMPLES = 2000


def bounds(predictor):
    prediction = predictor(COUNTS)
    return [
        f"{float(prediction.lower_probability(label)):.3f} to {float(upper):.3f}"
        for label, upper in prediction.contour().items()
    ]


def at_the_frequencies(predictor):
    n = sum(COUNTS)
    arguments = predictor, [Rational(count, n) for count in COUNTS], n
    audits = [predictive.coverage(*arguments, samples=SAMPLES)]
    audits += [predictive.error_rate(*arguments, alpha, samples=SAMPLES) for alpha in (0.05, 0.25)]
    audits.append(predictive.expected_set_size(*arguments, 0.25, samples=SAMPLES))
    return [f"{float(audit):.3f} ± {float(audit.standard_error):.3f}" for audit in audits]


def at_the_worst_theta(predictor):
    arguments = predictor, len(COUNTS), 10
    audits = [predictive.worst_coverage(*arguments)]
    audits += [predictive.worst_error_rate(*arguments, alpha) for alpha in (0.05, 0.25)]
    return [f"{float(audit):.3f}" for audit in audits]


def rows(cells):
    """One table, without its heading. The audits of a row share their predictions."""
    for name, method in METHODS.items():
        once = cache(method)
        yield f"| {name} | {' | '.join(cells(lambda counts, f=once: f(tuple(counts))))} |"


if __name__ == "__main__":
    for table in (bounds, at_the_worst_theta, at_the_frequencies):
        print(*rows(table), sep="\n", end="\n\n", flush=True)
