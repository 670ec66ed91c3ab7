"""The Gibbs sampler of Jacob, Gong, Edlefsen and Dempster (2021) for Dempster's polytopes.

A polytope is a matrix η: it holds the θ with `θ_l <= η[k, l] θ_k` for all k and l. Row k is the
least ratio `u_l / u_k` over the points of category k, and is infinite if there are none.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import sympy

from belief.arguments import Seed, read_generator
from belief.arithmetic.reading import read_whole
from belief.budget import Limit
from belief.errors import LimitError, brief
from belief.masks import from_membership
from belief.mass import MassFunction
from belief.progress import progress
from predictive.counts import CountsLike, as_counts
from predictive.methods.dempster_model.closed_form import GUARANTEE
from predictive.prediction import Prediction

GIBBS_STEPS = Limit("gibbs_steps", 10**10, "steps (chains × sweeps × K³)", "predictive")
GIBBS_CELLS = Limit("gibbs_cells", 10**8, "numbers in memory", "predictive")
# A polytope is about 1/n wide, and double precision has to resolve that.
MOST_OBSERVATIONS = 10**10
CHAINS, SWEEPS = 2000, 10
_STEPS_IN_TEN_SECONDS = 2 * 10**8


def dempster_gibbs(
    counts: CountsLike, *, chains: int = CHAINS, sweeps: int = SWEEPS, rng: Seed = 0
) -> Prediction:
    """Dempster's prediction by simulation. `dempster` gives the same belief function exactly.

    After each sweep of each chain (see `dempster_polytopes`) one more point is drawn, and the
    categories that it can have under the polytope are a focal set. The masses are the shares of
    these `chains * sweeps` sets. `standard_error` has the Monte Carlo error of the contour, from
    the spread between the chains, which are independent. No symbols are accepted.

    >>> from predictive import dempster_gibbs
    >>> prediction = dempster_gibbs([5, 3, 1], rng=1)
    >>> bool(abs(prediction.upper_probability(0) - 0.6) < 4 * prediction.standard_error[0])
    True
    """
    read, random = as_counts(counts), read_generator(rng)
    values = read.integers("Dempster's model")
    chains, sweeps = read_whole(chains, "chains", 2), read_whole(sweeps, "sweeps", 1)
    _check_size(values, chains, sweeps, kept=1)
    sets: Counter[int] = Counter()
    possible = np.zeros((chains, len(values)))
    for polytopes in _sweeps(values, chains, sweeps, random):
        point = random.standard_exponential(possible.shape)
        # Category k is possible unless a chain of ratios forces some u_l / θ_l below u_k / θ_k.
        members = _least_products(polytopes, point) == point
        sets.update(from_membership(members).tolist())
        possible += members
    draws = chains * sweeps
    errors = (possible / sweeps).std(axis=0, ddof=1) / math.sqrt(chains)
    shares = [Fraction(count, draws) for count in sets.values()]
    return Prediction(
        MassFunction.from_masks(read.frame, list(sets), shares),
        "Dempster (Gibbs)",
        GUARANTEE,
        (
            f"The masses are the shares of {draws:,} simulated sets; the contour's standard "
            f"error is at most {errors.max():.2g}.",
        ),
        {"chains": sympy.Integer(chains), "sweeps": sympy.Integer(sweeps)},
        standard_error=dict(zip(read.frame, map(sympy.Float, errors.tolist()), strict=True)),
    )


def dempster_gibbs_is_slow(
    counts: CountsLike, *, chains: int = CHAINS, sweeps: int = SWEEPS
) -> bool:
    """Whether `dempster_gibbs` would take more than about ten seconds. Past a limit, it raises.

    >>> from predictive.methods.dempster_model.gibbs import dempster_gibbs_is_slow
    >>> dempster_gibbs_is_slow([91, 49, 37, 43]), dempster_gibbs_is_slow([5] * 40)
    (False, True)
    """
    values = as_counts(counts).integers("Dempster's model")
    chains, sweeps = read_whole(chains, "chains", 2), read_whole(sweeps, "sweeps", 1)
    return _check_size(values, chains, sweeps, kept=1) > _STEPS_IN_TEN_SECONDS


def dempster_polytopes(
    counts: CountsLike, *, chains: int = CHAINS, sweeps: int = SWEEPS, rng: Seed = 0
) -> np.ndarray:
    """Dempster's random polytopes of θ, as floats η of shape (sweeps, chains, K, K).

    Each holds the distributions with `θ_l <= η[k, l] θ_k` for all k and l. Every chain starts
    from an exact draw, so none needs a burn-in. A sweep redraws the points of each category in
    turn, given the others; it takes about K³ steps, whatever n is. No symbols are accepted.

    >>> from predictive import dempster_polytopes
    >>> ratios = dempster_polytopes([4, 6], chains=100, sweeps=3)
    >>> ratios.shape, bool((ratios[..., 0, 1] * ratios[..., 1, 0] >= 1).all())
    ((3, 100, 2, 2), True)
    """
    values = as_counts(counts).integers("Dempster's model")
    chains, sweeps = read_whole(chains, "chains", 1), read_whole(sweeps, "sweeps", 1)
    _check_size(values, chains, sweeps, kept=sweeps)
    return np.array(
        [state.copy() for state in _sweeps(values, chains, sweeps, read_generator(rng))]
    )


def _check_size(counts: list[int], chains: int, sweeps: int, kept: int) -> int:
    """The work, in steps. It refuses a job past the limits."""
    size, remedy = len(counts), "Use fewer chains, or `dempster`, which is exact."
    GIBBS_CELLS.check(kept * chains * size**2, "The Gibbs sampler", remedy)
    steps = max(chains, 1000) * sweeps * size**3
    GIBBS_STEPS.check(steps, "The Gibbs sampler", remedy)
    if sum(counts) > MOST_OBSERVATIONS:
        raise LimitError(
            f"Floats cannot resolve the polytopes of {brief(sum(counts))} observations. "
            "Use `dempster`, which is exact."
        )
    return steps


def _sweeps(
    counts: list[int], chains: int, sweeps: int, random: np.random.Generator
) -> Iterator[np.ndarray]:
    """The polytopes of all chains after each sweep, in one array that is reused."""
    polytopes = _exact_draw(counts, chains, random)
    backwards = polytopes.transpose(0, 2, 1)
    for _ in progress(range(sweeps), "Gibbs sweeps"):
        for category in np.flatnonzero(counts).tolist():
            # The other categories' points allow any point that has this category under the θ
            # with the largest share for it.
            polytopes[:, category] = np.inf
            start = np.full((chains, len(counts)), np.inf)
            start[:, category] = 1
            theta = 1 / _least_products(backwards, start)
            theta /= theta.sum(axis=1, keepdims=True)
            polytopes[:, category] = _least_ratios(theta, category, counts[category], random)
        yield polytopes


def _exact_draw(counts: list[int], chains: int, random: np.random.Generator) -> np.ndarray:
    """Independent polytopes with exactly the stationary law.

    The vertex with the largest share for a root category is Dirichlet(N + e_root). At that vertex
    every other seen category has one point on the border with its parent in a spanning tree, whose
    chance is proportional to the product of the parents' θ; all other points are uniform.
    """
    size, seen = len(counts), np.flatnonzero(counts)
    polytopes = np.full((chains, size, size), np.inf)
    polytopes[:, range(size), range(size)] = 1
    if not len(seen):
        return polytopes
    root = int(seen[0])
    theta = random.standard_gamma(np.add(counts, np.arange(size) == root), (chains, size))
    theta /= theta.sum(axis=1, keepdims=True)
    parents = _random_trees(theta[:, seen], random)
    polytopes[:, root] = _least_ratios(theta, root, counts[root], random)
    for place, category in enumerate(seen[1:].tolist(), 1):
        # Lying on a border biases a point's size: one more unit of shape.
        ratios = _least_ratios(theta, category, counts[category] + 1, random)
        tight = np.arange(chains), seen[parents[:, place]]
        ratios[tight] = theta[tight] / theta[:, category]
        polytopes[:, category] = ratios
    return polytopes


def _random_trees(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each row, the parents in a tree rooted at 0, by decoding a random Prüfer code."""
    chains, size = weights.shape
    rows, cumulative = np.arange(chains), weights.cumsum(axis=1)[:, :-1]
    code = [(cumulative < random.random((chains, 1))).sum(axis=1) for _ in range(size - 2)]
    code += [np.zeros(chains, dtype=int)] * (size > 1)
    children = np.zeros((chains, size), dtype=int)
    for parent in code:
        children[rows, parent] += 1
    parents = np.zeros((chains, size), dtype=int)
    for parent in code:
        leaf = (children == 0).argmax(axis=1)
        parents[rows, leaf], children[rows, leaf] = parent, -1
        children[rows, parent] -= 1
    return parents


def _least_ratios(
    theta: np.ndarray, category: int, points: int, random: np.random.Generator
) -> np.ndarray:
    """The least `u_l / u_k` over uniform points of category k under θ, without drawing them.

    Such a point has `u_l / u_k = (θ_l + w_l / w_k) / θ_k` with independent exponential w, and the
    least `w_l / w_k` is exponential with the total of the `w_k` as its rate.
    """
    gaps = random.standard_exponential(theta.shape) / random.standard_gamma(points, (len(theta), 1))
    gaps[:, category] = 0
    return (theta + gaps) / theta[:, [category]]


def _least_products(ratios: np.ndarray, start: np.ndarray) -> np.ndarray:
    """For each k, the least `start[l]` times the ratios along a path from l to k (Bellman-Ford)."""
    least = start
    for _ in range(start.shape[1] - 1):
        before, least = least, np.minimum(least, (least[:, :, None] * ratios).min(axis=1))
        if (least == before).all():
            break
    return least
