"""One object of each kind that has a table, with the options that pick each view."""

from functools import cache

import sympy

import belief
import credal
import predictive
from credal import expectation, probability
from tests.belief.capacity_samples import by_size

ABC = ["a", "b", "c"]
ACTS = {"long": [1, 0], "short": [0, 1], "cash": [0.4, 0.4], "bond": [0.3, 0.7]}


@cache
def objects():
    """The objects that a notebook shows as tables."""
    e, s = sympy.Symbol("epsilon"), sympy.Symbol("s", positive=True)
    mass = belief.MassFunction(ABC, {"a": "1/5", ("b", "c"): 0.3, ("a", "b"): 0.4, tuple(ABC): 0.1})
    box = credal.CredalSet.from_intervals(ABC, [0.1, 0.1, 0.3], [0.9, 0.4, 0.5])
    rules = [probability("a", lower=0.2, given=["a", "b"]), expectation([1, 2, 3], upper=2.5)]
    ignorant = credal.CredalSet(["up", "down"])
    return {
        "frame": belief.Frame(ABC),
        "product frame": belief.Frame.product({"rain": [True, False], "wind": ["N", "S"]}),
        "mass": mass,
        "set function": belief.moebius(by_size(0, 0, "1/2", 1)),
        "capacity": by_size(0, 0, "1/2", 1),
        "family": by_size(0, 0, e, 1),
        "weights": belief.conjunctive_weights(mass),
        "success": belief.check_2_monotone(mass),
        "failure": belief.check_2_monotone(by_size(0, 0, "3/4", 1)),
        "region": belief.check_belief_function(by_size(0, 0, e, 1)),
        "condition": belief.check_2_monotone(by_size(0, *sympy.symbols("x y"), 1)),
        "properties": belief.properties(by_size(0, 0, e, 1)),
        "rule": rules[0],
        "assessments": credal.Assessments(ABC, rules),
        "constraints": credal.CredalSet(ABC, rules),
        "intervals": box,
        "hull": credal.CredalSet.from_vertices(ABC, box.vertices()),
        "core": credal.core(mass),
        "vertices": box.vertices(),
        "decision": credal.e_admissible(ignorant, ACTS),
        "ranking": credal.hurwicz(ignorant, ACTS, optimism=0.25),
        "entropy": credal.upper_entropy(box),
        "counts": predictive.Counts.from_observations(["a", "a", {"a", "b"}, None], frame=ABC),
        "prediction": predictive.idm({"I": 4, "U": 6}, s=1),
        "symbolic prediction": predictive.idm({"I": 4, "U": 6}, s=s),
        "confidence region": predictive.confidence_region([91, 49, 37, 43]),
        "certified": predictive.prediction_im([2, 1, 0], certify=1e-3),
        "Dempster": predictive.dempster([3, 2, 1]),
        "posterior": predictive.ImpreciseDirichlet({"I": 4, "U": 6}, s=1),
        "audit": predictive.error_rate(predictive.idm, [0.5, 0.5], 10, "6/11"),
        "simulated audit": predictive.coverage(predictive.idm, [0.5, 0.5], 9, samples=20, rng=0),
    }


@cache
def tables():
    """Each kind of table, as an object and its options."""
    of = objects()
    mass, box, posterior = of["mass"], of["intervals"], of["posterior"]
    counts = [91, 49, 37, 43]
    methods = [predictive.idm, predictive.bayes, predictive.conformal, predictive.denoeux]
    predictions = [method(counts) for method in methods]
    sources = {"radar": mass, "both": belief.dempster(mass, mass)}
    views = {
        "mass of events": (mass, {"show": "events"}),
        "chosen events": (box, {"events": ["a", {"a", "c"}]}),
        "vertices by label": (box, {"show": "vertices"}),
        "facets": (box, {"show": "facets"}),
        "stated bounds": (box, {"show": "constraints"}),
        "rewards": (of["decision"], {"show": "rewards"}),
        "support": (of["decision"], {"show": "support"}),
        "predicted masses": (of["prediction"], {"show": "masses"}),
        "predicted vertices": (of["prediction"], {"show": "vertices"}),
        "summary": (posterior, {"show": "summary"}),
        "contours": (predictions, {"show": "contour"}),
        "sources": (sources, {"show": "masses"}),
    }
    loose = credal.Assessments(ABC, [probability(label, lower=0.3) for label in "ab"])
    others = {
        "proved bound": credal.prove_lower(loose, event={"a", "b"}),
        "classification": credal.classify(of["capacity"]),
        "counterexample": credal.find_counterexample(
            belief.check_belief_function, "2-monotone", sizes=3
        ),
        "no counterexample": credal.find_counterexample(belief.check_monotone, sizes=2, trials=2),
        "sure loss": credal.check_avoids_sure_loss(by_size(0, 0, "3/4", 1)),
        "predictions": predictions,
        "models": {"mass": mass, "box": box},
        "posteriors": {"before": posterior, "after": posterior.update([1, 0])},
        "functions": {"value": of["capacity"], "Möbius": of["set function"]},
        "pignistic": belief.pignistic(mass),
        "columns": {"Shapley": belief.shapley(mass), "contour": mass.contour()},
        "verdicts": {"first": of["success"], "second": of["region"]},
        "reports": {"mass": belief.properties(mass), "family": of["properties"]},
        "decisions": {"E": of["decision"], "Hurwicz": of["ranking"]},
        "entropies": {"box": of["entropy"]},
        "samples": {"once": of["counts"], "twice": of["counts"] + of["counts"]},
        "bounds": posterior.mean("I"),
        "named bounds": {label: posterior.variance(label) for label in "IU"},
        "maximum likelihood": predictive.maximum_likelihood([4, 6]),
        "convergence": predictive.convergence(predictive.idm, [0.5, 0.5], [5, 10]),
        "audits": {"exact": of["audit"], "simulated": of["simulated audit"]},
    }
    return {name: (subject, {}) for name, subject in {**of, **others}.items()} | views
