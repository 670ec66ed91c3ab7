"""Avoiding sure loss, coherence and natural extension.

Each takes `Assessments`, or a set function whose values are read as lower probabilities. In the
checks any other model stands for its lower probability, which is always coherent; the rules that
built a credal set are its `assessments`.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import sympy

from belief.arithmetic import signs
from belief.capacities import check_2_monotone
from belief.capacity import Capacity, as_table_or_mass
from belief.errors import InputTypeError, UndecidedError, brief
from belief.mass import MassFunction
from belief.model import Model
from belief.set_function import SetFunction
from belief.verdict import Verdict
from credal.assessments import Assessments
from credal.coherence import search
from credal.coherence.cuts import Cuts
from credal.coherence.recheck import recheck
from credal.credal_set import CredalSet, Subject, core, is_2_monotone_capacity
from credal.system import System


def check_avoids_sure_loss(subject: Subject, *, assume: Any = None) -> Verdict:
    """Whether no combination of the stated bets loses whatever happens.

    Conditional bets must also avoid a partial loss, that is, losing whenever one of them is on. The
    witness is a `LosingBet`. The certificate holds a distribution that meets every bound, followed
    by more for conditions to which it gives probability zero. It costs one linear program for each.
    Unconditional bounds may hold symbols.

    >>> from credal import Assessments, check_avoids_sure_loss, probability
    >>> rules = [probability("a", lower=0.6), probability("b", lower=0.5)]
    >>> check_avoids_sure_loss(Assessments(["a", "b"], rules)).witness
    Staking 1 on P({a}) ≥ 3/5 and 1 on P({b}) ≥ 1/2 loses at least 1/10 whatever happens.
    """
    return _judge(subject, assume, coherent=False)


def check_coherent(subject: Subject, *, assume: Any = None) -> Verdict:
    """Whether the bounds avoid loss, and none of them is improved by the others.

    This is Williams's coherence: each bound equals its natural extension. The witness is a
    `LosingBet` or an `Improvement`, and the certificate holds distributions that attain every
    bound. It costs at most one linear program a bound, and none for a 2-monotone capacity. Bounds
    may hold symbols if none is conditional.

    >>> from credal import Assessments, check_coherent, probability
    >>> rules = [probability("a", lower=0.3), probability("b", upper=0.8)]
    >>> check_coherent(Assessments(["a", "b"], rules))
    It is not coherent. P({b}) ≤ 4/5 improves to 7/10, by staking 1 on P({a}) ≥ 3/10.
    """
    return _judge(subject, assume, coherent=True)


def natural_extension(subject: Subject) -> CredalSet:
    """The credal set whose bounds are the least committal coherent ones that the subject implies.

    It keeps conditional assessments, so `condition_natural` uses them even given an event of lower
    probability zero (Walley, Pelessoni and Vicig, 2004). A loss raises `SureLossError` with the
    bet. Cost and symbols are as for `CredalSet`.

    >>> import credal
    >>> rule = credal.probability("a", lower=0.5, given={"a", "b"})
    >>> extension = credal.natural_extension(credal.Assessments(["a", "b", "c"], [rule]))
    >>> credal.condition_natural(extension, {"a", "b"}).lower_probability("a")
    1/2
    """
    return core(subject)


def _judge(subject: object, assume: object, coherent: bool) -> Verdict:
    if not isinstance(subject, Assessments | SetFunction | Model):
        raise InputTypeError(
            f"Expected Assessments, a set function or a model, not {brief(subject)}. "
            "Put a list of rules on a frame with credal.Assessments(frame, rules)."
        )
    given = subject if isinstance(subject, Assessments) else as_table_or_mass(subject)
    assumed = signs.read_condition(assume)
    validity = given.validity & assumed
    claim = "coherent" if coherent else "free of sure loss"
    if isinstance(given, Assessments) and given.is_conditional and not coherent:
        claim = "free of sure and partial loss"
    witness, cuts = None, None
    certificate: Any = _two_monotonicity(given, assumed)
    if certificate is None:
        assert not isinstance(given, MassFunction)
        stated = given if isinstance(given, Assessments) else Assessments.of_set_function(given)
        if stated.bounds.is_rational:
            witness, certificate = _search(System(stated), coherent)
        elif coherent and stated.is_conditional:
            raise UndecidedError(
                "The coherence of conditional assessments is not linear in their bounds, so these "
                "must be rational numbers. Put in values with subs."
            )
        else:
            cuts = Cuts(stated.with_bounds(stated.bounds, validity), coherent)
    verdict = Verdict(
        claim, witness is None, given, partial(recheck, claim, coherent), witness, certificate
    )
    if cuts is None and assumed is sympy.true and not given.parameters:
        return verdict
    gaps = cuts.gaps if cuts else [sympy.S.NegativeOne] * (witness is not None)
    found = signs.decide_all(gaps, ">=", validity, given.parameters)
    at = found.counterexample
    if cuts:
        witness, certificate = None if at is None else cuts.witness(at), cuts.proof
    return replace(
        verdict,
        holds=found.holds,
        witness=witness and replace(witness, at=at or {}),
        certificate=certificate,
        condition=found.condition,
        region=found.region,
        undecided=found.undecided,
        assume=assumed,
    )


def _two_monotonicity(given: object, assumed: sympy.Basic) -> Verdict | None:
    """The proof that the subject is a 2-monotone capacity, and so coherent, if there is one."""
    if not isinstance(given, SetFunction | MassFunction):
        return None
    if isinstance(given, Capacity | MassFunction) or is_2_monotone_capacity(given):
        verdict = check_2_monotone(given, assume=assumed)
        return verdict if verdict.holds else None
    return None


def _search(system: System, coherent: bool) -> tuple[Any, Any]:
    """The witness and the certificate, of which one is None."""
    base = system.layers(0)
    if len(base.binding):
        return system.losing_bet(base.amounts), None
    if not coherent:
        return None, search.base_chain(system, base)
    chains = search.attaining_chains(system, base)
    if not isinstance(chains, int):
        return None, chains
    best = search.extension_of_row(system, chains)
    return system.improvement(chains, best.value, best.amounts, best.layers.amounts), None
