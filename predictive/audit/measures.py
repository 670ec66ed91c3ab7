"""The audits: coverage, error rate, imprecision, set size, convergence and the worst θ."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Unpack

from belief.arguments import read_level
from belief.arithmetic.reading import Number, read_whole
from belief.budget import Limit
from belief.errors import InputTypeError, brief
from belief.frame import Gamble, Label
from predictive.audit import scores
from predictive.audit.runner import Predictor
from predictive.audit.sampling import Audit, Options, Truths, expected_scores

AUDIT_SIZES = Limit("audit_sizes", 10_000, "sample sizes", "predictive")


def coverage(predictor: Predictor, theta: Gamble, n: int, **options: Unpack[Options]) -> Audit:
    """The chance that the lower probability is at most `theta` on every event (Denoeux's R2).

    `predictor` is any function from counts to a prediction or another model. It gets a list, or a
    dict if `theta` is a mapping, and runs once for each distinct sample of `n` draws from `theta`.
    An exception in it comes back as a `PredictorError` with the counts. No symbols are accepted.

    Every audit takes these keywords. Up to 20,000 count vectors are all listed, which is exact;
    above that 10,000 samples are drawn. `exact=True` insists on listing, and `samples=` on drawing
    that many. `rng=` is a seed (0 by default) or a numpy generator. `executor=` is any
    `concurrent.futures` executor, and does not change the result.

    >>> from predictive import coverage, idm
    >>> coverage(idm, theta=[0.5, 0.5], n=10).value
    21/32
    """
    return expected_scores("coverage", scores.covers, predictor, Truths.read(theta), n, **options)[
        0
    ]


def error_rate(
    predictor: Predictor, theta: Gamble, n: int, alpha: Number = 0.05, **options: Unpack[Options]
) -> Audit:
    """The chance that the next observation falls outside `prediction_set(alpha)`.

    A predictor is *valid* if this is at most `alpha`, for every `alpha` and `theta`. The other
    arguments are those of `coverage`.

    >>> from predictive import error_rate, idm
    >>> error_rate(lambda counts: idm(counts, s=1), theta=[0.5, 0.5], n=10, alpha="6/11").value
    319/512
    """
    score = partial(scores.errs, alpha=read_level(alpha, "alpha"))
    return expected_scores("error rate", score, predictor, Truths.read(theta), n, **options)[0]


def expected_set_size(
    predictor: Predictor, theta: Gamble, n: int, alpha: Number = 0.05, **options: Unpack[Options]
) -> Audit:
    """The expected number of labels in `prediction_set(alpha)`. See `coverage` for the arguments.

    >>> from predictive import conformal, expected_set_size
    >>> expected_set_size(conformal, theta=[0.5, 0.5], n=3, alpha=0.25).value
    7/4
    """
    score = partial(scores.set_size, alpha=read_level(alpha, "alpha"))
    return expected_scores("set size", score, predictor, Truths.read(theta), n, **options)[0]


def expected_imprecision(
    predictor: Predictor, theta: Gamble, n: int, **options: Unpack[Options]
) -> Audit:
    """The expected gap between a label's upper and lower probability, averaged over the labels.

    See `coverage` for the arguments.

    >>> from predictive import expected_imprecision, idm
    >>> expected_imprecision(idm, theta=[0.2, 0.8], n=10).value
    1/6
    """
    truths = Truths.read(theta)
    return expected_scores("imprecision", scores.imprecision, predictor, truths, n, **options)[0]


def convergence(
    predictor: Predictor,
    theta: Gamble,
    sizes: Iterable[int],
    tolerance: Number | None = None,
    **options: Unpack[Options],
) -> dict[int, Audit]:
    """For each sample size, the expected distance of the prediction from `theta` (Denoeux's R1).

    The distance is the largest gap between a label's lower or upper probability and its chance.
    No event's gap is more than K times that, so R1 holds exactly when the values tend to 0. With a
    `tolerance`, each value is the chance that the distance exceeds it. See `coverage` for the rest.

    >>> from predictive import convergence, idm
    >>> [round(float(audit), 3) for audit in convergence(idm, [0.5, 0.5], [10, 100]).values()]
    [0.186, 0.049]
    """
    if isinstance(sizes, str) or not isinstance(sizes, Iterable):
        raise InputTypeError(f"sizes must be a list such as [10, 100], not {brief(sizes)}.")
    truths = Truths.read(theta)
    read: dict[int, None] = {}
    for place, size in enumerate(sizes, 1):
        AUDIT_SIZES.check(place, "This audit, at the least,", "Space the sizes out.")
        read[read_whole(size, "A size")] = None
    score: scores.Score = scores.distance
    name = "distance"
    if tolerance is not None:
        allowed = read_level(tolerance, "tolerance")
        name, score = f"P(distance > {allowed})", partial(scores.is_far, tolerance=allowed)
    # The largest first, so that a size past a limit is refused before any work is done.
    audits = {
        n: expected_scores(name, score, predictor, truths, n, **options)[0]
        for n in sorted(read, reverse=True)
    }
    return {n: audits[n] for n in read}


def worst_coverage(
    predictor: Predictor,
    categories: int | Sequence[Label],
    n: int,
    *,
    steps: int = 10,
    **options: Unpack[Options],
) -> Audit:
    """The least `coverage` over the θ whose chances are multiples of `1/steps`, with that θ.

    `categories` is their number, or their labels. The whole grid shares one prediction of each
    sample. A θ off the grid may be worse; and the worst of many simulated values is biased, so
    audit its θ again with another seed.

    >>> from predictive import idm, worst_coverage
    >>> worst_coverage(idm, 2, n=10, steps=4)
    Audit(coverage 0.65625 at n = 10, θ = (1/2, 1/2); exact, over 11 count vectors)
    """
    truths = Truths.on_grid(categories, steps)
    audits = expected_scores("coverage", scores.covers, predictor, truths, n, **options)
    return min(audits, key=lambda audit: audit.value)


def worst_error_rate(
    predictor: Predictor,
    categories: int | Sequence[Label],
    n: int,
    alpha: Number = 0.05,
    *,
    steps: int = 10,
    **options: Unpack[Options],
) -> Audit:
    """The greatest `error_rate` on the grid of `worst_coverage`, with its θ.

    >>> from predictive import conformal, worst_error_rate
    >>> bool(worst_error_rate(conformal, 3, n=9, alpha=0.2).value <= 0.2)
    True
    """
    score = partial(scores.errs, alpha=read_level(alpha, "alpha"))
    truths = Truths.on_grid(categories, steps)
    audits = expected_scores("error rate", score, predictor, truths, n, **options)
    return max(audits, key=lambda audit: audit.value)
