"""Erik Quaeghebeur and Gert de Cooman's exercise "Inference for binomial sampling".

Run `python binomial_sampling.py [FOLDER]`: it prints the numbers and writes the five figures.
"""

import sys
from pathlib import Path

import sympy
from matplotlib.figure import Figure

import predictive
from predictive import ImpreciseDirichlet, plot_cdf, plot_density

EMAILS = {"I": 4, "U": 6}  # interesting and uninteresting
EVEN = ["1/2", "1/2"]
PRIORS = {
    "laplace": {"s": 2, "t": EVEN},
    "haldane": {"s": 0, "t": EVEN},
    "jeffreys": {"s": 1, "t": EVEN},
    "imprecise-1": {"s": 1},
    "imprecise-5": {"s": 5},
}


def show(name, *values):
    print(f"{name}:", *values)


def mixtures():
    show("frequencies", *predictive.maximum_likelihood(EMAILS).theta.values())
    for epsilon in (sympy.Symbol("epsilon"), "1/11", "1/3"):
        model = predictive.vacuous_mixture(EMAILS, epsilon=epsilon)
        for label in EMAILS:
            show(f"lower {label} at {epsilon}", model.lower_probability(label))
            show(f"upper {label} at {epsilon}", model.upper_probability(label))


def formulas():
    x, s, t = sympy.symbols("x s t", positive=True)
    show("likelihood", predictive.likelihood(EMAILS, [x, 1 - x]))
    prior = ImpreciseDirichlet.prior(list(EMAILS), s=s, t=[t, 1 - t])
    show("prior mean", sympy.factor(prior.mean("I").lower))
    show("prior variance", sympy.factor(prior.variance("I").lower))
    posterior = prior.update(EMAILS)
    show("posterior mean", sympy.factor(posterior.mean("I").lower))
    show("chance of I, U, U", sympy.factor(posterior.sequence_probability(list("IUU")).lower))
    one_hit = posterior.future_probability("I", draws=3, hits=1)
    show("chance of one I in three", sympy.factor(one_hit.lower))


def predictions():
    for name, settings in PRIORS.items():
        posterior = ImpreciseDirichlet(EMAILS, **settings)
        show(f"{name} strength", posterior.counts.total + posterior.s.upper)
        for label in EMAILS:
            show(f"{name} next is {label}", *posterior.mean(label))


def figure(settings):
    """The densities on the left, and the distribution functions on the right."""
    # Haldane's prior is improper, so a proper one close to that limit stands in for it.
    strength = settings["s"] or "1/1000000"
    prior = ImpreciseDirichlet.prior(list(EMAILS), **{**settings, "s": strength})
    models = {
        "prior" if settings["s"] else "prior (s near 0)": prior,
        "posterior": ImpreciseDirichlet(EMAILS, **settings),
    }
    sheet = Figure(figsize=(8.5, 2.9), layout="constrained")
    left, right = sheet.subplots(1, 2)
    plot_density(models, "I", ax=left).get_legend().remove()
    plot_cdf(models, "I", ax=right)
    return sheet


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    target.mkdir(parents=True, exist_ok=True)
    mixtures()
    formulas()
    predictions()
    figures = {name: figure(settings) for name, settings in PRIORS.items()}
    for name, drawn in figures.items():
        drawn.savefig(target / f"{name}.png", dpi=100)
