"""The properties of set functions, each answered by a `Verdict`.

Every check takes a `SetFunction`, or any model, which stands for its lower probability. Symbols
are accepted, and `assume` narrows their valid values. Costs are for a table on K labels; a mass
function is answered from its focal sets, on a frame of any size.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import sympy

from belief.arithmetic.reading import read_whole
from belief.capacities import inequalities, sparse
from belief.capacities.search import Property, judge
from belief.capacities.witnesses import Law
from belief.display import short
from belief.model import Model, as_model
from belief.set_function import SetFunction
from belief.verdict import Verdict


def check_monotone(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether `f(A) ≤ f(B)` whenever A ⊆ B. It costs K 2^K steps, and accepts symbols.

    >>> from belief import SetFunction, check_monotone
    >>> check_monotone(SetFunction(["a", "b"], {"a": 1}, default=0))
    It is not monotone. f({a, b}) ≥ f({a}) fails: 0 < 1.
    """
    return judge(Property("monotone", inequalities.monotone, sparse.always), subject, assume)


def check_2_monotone(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether `f(A ∪ B) + f(A ∩ B) ≥ f(A) + f(B)` for all events: f is supermodular.

    That f is monotone or normalised is not part of this. It costs K² 2^K steps, and accepts
    symbols. The witness has the two `events` and the `gap` between the sides.

    >>> from sympy import Symbol
    >>> from belief import Capacity, check_2_monotone
    >>> family = Capacity(["a", "b", "c"], lambda event: [0, 0, Symbol("e"), 1][len(event)])
    >>> check_2_monotone(family).region
    Interval(0, 1/2)
    """
    return check_k_monotone(subject, 2, assume=assume)


def check_k_monotone(subject: SetFunction | Model, k: int, *, assume: Any = None) -> Verdict:
    """Whether f of the union of any k events is at least their inclusion-exclusion sum.

    That sum adds f of each event, subtracts f of each intersection of two, and so on. For k ≥ 2,
    that f is monotone or normalised is not part of this; 1-monotone means monotone. It costs at
    most `binomial(K, k) 2^(K-k)` steps beside the Möbius transform, and accepts symbols. k may be
    infinite, as `monotonicity_order` can be.

    >>> from belief import Capacity, check_k_monotone
    >>> pairs = Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)])
    >>> verdict = check_k_monotone(pairs, 3)
    >>> verdict.holds, len(verdict.witness.events), verdict.witness.gap
    (False, 3, -1/2)
    """
    name, k = _read_order(k, subject)
    wanted = Property(f"{name}-monotone", inequalities.k_monotone, sparse.always, (k,))
    return judge(wanted, subject, assume)


def check_k_alternating(subject: SetFunction | Model, k: int, *, assume: Any = None) -> Verdict:
    """Whether the conjugate of f is k-monotone, at the same cost. Symbols are accepted.

    For k = 2 that is `f(A ∪ B) + f(A ∩ B) ≤ f(A) + f(B)`. A model stands for its lower
    probability here too; its upper probability is `conjugate(model)`.

    >>> from belief import Capacity, check_k_alternating
    >>> bool(check_k_alternating(Capacity(["a", "b"], {"a": 0.7, "b": 0.6}), 2))
    True
    """
    name, k = _read_order(k, subject)
    on_masses: Any = sparse.always if k == 1 else partial(sparse.additive, law=Law.K_ALTERNATING)
    wanted = Property(f"{name}-alternating", inequalities.k_alternating, on_masses, (k,))
    return judge(wanted, subject, assume)


def check_belief_function(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether f is 0 on the empty set and 1 on the frame, and has no negative Möbius mass.

    It costs K 2^K steps, and accepts symbols. For a negative mass, the witness has its `event`
    and the `mass`.

    >>> from belief import Capacity, check_belief_function
    >>> check_belief_function(Capacity(["a", "b"], {"a": 0.7, "b": 0.6}))
    It is not a belief function. m({a, b}) = -3/10 < 0, where m is the Möbius transform.
    """
    wanted = Property("a belief function", inequalities.belief_function, sparse.always)
    return judge(wanted, subject, assume)


def check_superadditive(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether `f(A ∪ B) ≥ f(A) + f(B)` for all disjoint events, the empty one too.

    It costs 3^K steps, or K² 2^K if f is rational and 2-monotone. Symbols are accepted.

    >>> from belief import Capacity, check_superadditive
    >>> check_superadditive(Capacity(["a", "b"], {"a": 0.7, "b": 0.6}))
    It is not superadditive. f({a, b}) ≥ f({a}) + f({b}) fails: 1 < 13/10.
    """
    wanted = Property("superadditive", inequalities.superadditive, sparse.always)
    return judge(wanted, subject, assume)


def check_subadditive(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether `f(A ∪ B) ≤ f(A) + f(B)` for all disjoint events, the empty one too.

    It costs 3^K steps, or K² 2^K if f is rational and 2-alternating. Symbols are accepted.

    >>> from belief import Capacity, check_subadditive
    >>> bool(check_subadditive(Capacity(["a", "b"], {"a": 0.7, "b": 0.6})))
    True
    """
    on_masses = partial(sparse.additive, law=Law.SUBADDITIVE)
    return judge(Property("subadditive", inequalities.subadditive, on_masses), subject, assume)


def check_additive(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether `f(A ∪ B) = f(A) + f(B)` for all disjoint events, so that `f(∅) = 0`.

    It costs 2^K steps, and accepts symbols.

    >>> from sympy import Symbol
    >>> from belief import Capacity, check_additive
    >>> check_additive(Capacity(["a", "b"], {"a": 0.7, "b": Symbol("x")})).region
    {3/10}
    """
    return judge(Property("additive", inequalities.additive, sparse.additive), subject, assume)


def check_k_additive(subject: SetFunction | Model, k: int, *, assume: Any = None) -> Verdict:
    """Whether every event of more than k labels has Möbius mass 0: f is *at most* k-additive.

    It costs K 2^K steps, and accepts symbols.

    >>> from belief import MassFunction, check_k_additive
    >>> m = MassFunction(["a", "b", "c"], {"a": 0.5, ("b", "c"): 0.5})
    >>> check_k_additive(m, 2).holds, check_k_additive(m, 1).witness.mass
    (True, 1/2)
    """
    k = read_whole(k, "k", 1)
    on_masses = partial(sparse.k_additive, k=k)
    wanted = Property(f"at most {short(k)}-additive", inequalities.k_additive, on_masses, (k,))
    return judge(wanted, subject, assume)


def check_symmetric(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether f(A) depends only on the size of A. It costs 2^K steps, and accepts symbols.

    >>> from belief import Capacity, check_symmetric
    >>> check_symmetric(Capacity(["a", "b"], {"a": 0.7, "b": 0.6}))
    It is not symmetric. f({a}) = f({b}) fails: 7/10 ≠ 3/5.
    """
    return judge(Property("symmetric", inequalities.symmetric, sparse.symmetric), subject, assume)


def check_necessity(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether f is 0 on the empty set, 1 on the frame, and `f(A ∩ B) = min(f(A), f(B))`.

    These are the belief functions with nested focal sets. It costs 2^K steps, and accepts symbols.

    >>> from belief import MassFunction, check_necessity
    >>> bool(check_necessity(MassFunction(["a", "b"], {"a": 0.4, ("a", "b"): 0.6})))
    True
    """
    wanted = Property("a necessity measure", inequalities.necessity, sparse.necessity)
    return judge(wanted, subject, assume)


def check_possibility(subject: SetFunction | Model, *, assume: Any = None) -> Verdict:
    """Whether f is 0 on the empty set, 1 on the frame, and `f(A ∪ B) = max(f(A), f(B))`.

    A model stands for its lower probability; to ask about its upper one, use `check_necessity`.
    It costs 2^K steps, and accepts symbols.

    >>> from belief import Capacity, check_possibility
    >>> bool(check_possibility(Capacity(["a", "b"], {"a": 1, "b": 0.6})))
    True
    """
    wanted = Property("a possibility measure", inequalities.possibility, sparse.possibility)
    return judge(wanted, subject, assume)


def _read_order(k: Any, subject: SetFunction | Model) -> tuple[str, int]:
    """The name of an order, and a finite one that means the same: all from K on are alike."""
    if k is sympy.oo or (isinstance(k, float) and k == math.inf):
        frame = (subject if isinstance(subject, SetFunction) else as_model(subject)).frame
        return "∞", max(len(frame), 2)
    k = read_whole(k, "k", 1)
    return short(k), k
