"""The answer of a check, with its proof."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import sympy

from belief.display import Displayed, short
from belief.errors import LimitError, UndecidedError
from belief.evaluation import require_evaluation


@dataclass(frozen=True, repr=False)
class Verdict(Displayed):
    """Whether `subject` has a property.

    `holds` is True (for all valid parameter values), False (for none) or None. It is None when the
    property holds for some values only, or when that is `undecided`. `condition` says for which,
    as does `region` when there is one parameter. `witness` shows a failure in the user's labels,
    and `certificate` is the proof of a success, where that needs more than the subject itself.
    """

    claim: str
    """The property, worded to follow "is", such as "2-monotone" or "a belief function"."""
    holds: bool | None
    subject: Any = field(compare=False)
    recheck: Callable[[Verdict], bool] = field(compare=False)
    """A function at module level (so that it pickles) that shares no code with the search."""
    witness: Any = None
    certificate: Any = None
    condition: sympy.Basic = None
    region: sympy.Set | None = None
    undecided: bool = False
    assume: sympy.Basic = sympy.true
    """What the check assumed of the parameters, beside the subject's own validity."""

    def __post_init__(self) -> None:
        if self.condition is None:
            vars(self)["condition"] = sympy.true if self.holds else sympy.false

    @property
    def name(self) -> str:
        """The property as a table heads it: "belief function" for the claim "a belief function"."""
        return self.claim.removeprefix("a ")

    @property
    def is_solved(self) -> bool:
        """Whether `region` is an explicit set, and not only `condition` written as one."""
        return self.region is not None and not self.region.has(sympy.ConditionSet)

    def verify(self) -> bool:
        """Recheck the verdict by plain arithmetic. True if it is sound, whichever way it went.

        It raises `UndecidedError` if a symbolic verdict can be neither confirmed nor refuted.
        """
        if self.undecided and self.holds is not None:
            return False
        return is_sound(self.recheck, self)

    def __bool__(self) -> bool:
        if self.holds is None:
            raise UndecidedError(f"This verdict is neither true nor false. {self}")
        return self.holds

    def __repr__(self) -> str:
        if self.holds is not None:
            answer = f"It is {'' if self.holds else 'not '}{self.claim}."
        else:
            where = short(self.region if self.is_solved else self.condition)
            where = f"the parameter is in {where}" if self.is_solved else where
            answer = f"It is {self.claim} exactly when {where}."
            if self.undecided:
                answer = f"Undecided. {answer} Which valid values meet that was not settled."
        return answer if self.witness is None else f"{answer} {self.witness}"


def is_sound(recheck: Callable[[Any], bool], proof: object) -> bool:
    """What `recheck` says of a proof. One that it cannot even read proves nothing."""
    require_evaluation()
    try:
        return bool(recheck(proof))
    except (LimitError, UndecidedError):
        raise
    except (ValueError, TypeError, AttributeError, LookupError):
        return False
