"""The place of a set function among the classes of lower probabilities."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import belief
from belief.capacities.report import Properties
from belief.capacity import as_table_or_mass
from belief.model import Model
from belief.set_function import SetFunction
from credal.coherence import check_avoids_sure_loss, check_coherent


@dataclass(frozen=True, repr=False)
class Classification(Properties):
    """The verdicts that place a set function in the hierarchy, by name."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes that it is proved to be in, for all valid parameter values, widest first.

        Supermodular and additive functions count as 2-monotone and precise only if coherent.
        """
        holding = {name for name, verdict in self.verdicts if verdict.holds}
        if "coherent" not in holding:
            holding -= {"2-monotone", "additive"}
        if "additive" in holding:
            holding.add("precise")
        order = [f"{self.order}-monotone"] if self.order.is_Integer and self.order > 2 else []
        ladder = ["avoids sure loss", "coherent", "2-monotone", *order, "belief function"]
        ladder += ["necessity measure", "possibility measure", "precise"]
        holding.update(order * ("coherent" in holding))
        return tuple(name for name in ladder if name in holding)

    def __repr__(self) -> str:
        return f"Classes: {', '.join(self.classes) or 'none'}\n{super().__repr__()}"


def classify(subject: SetFunction | Model, *, assume: Any = None) -> Classification:
    """Where a set function, read as a lower probability, stands in the hierarchy.

    The result maps each property to its `Verdict`, and has the `classes` and the `order` of
    monotonicity. The conjugate of a necessity measure is a possibility measure; to place an upper
    probability, classify its `belief.conjugate`. The cost is that of `check_coherent`, and symbols
    are accepted as they are there.

    >>> import belief, credal
    >>> pairs = belief.Capacity(["a", "b", "c"], lambda event: [0, 0, "1/2", 1][len(event)])
    >>> place = credal.classify(pairs)
    >>> place.classes, place["belief function"].witness.mass
    (('avoids sure loss', 'coherent', '2-monotone'), -1/2)
    """
    given = as_table_or_mass(subject)
    checks = {
        "monotone": belief.check_monotone,
        "avoids sure loss": check_avoids_sure_loss,
        "coherent": check_coherent,
        "2-monotone": belief.check_2_monotone,
        "belief function": belief.check_belief_function,
        "necessity measure": belief.check_necessity,
        "possibility measure": belief.check_possibility,
        "additive": belief.check_additive,
    }
    verdicts = tuple((name, check(given, assume=assume)) for name, check in checks.items())
    return Classification(verdicts, belief.monotonicity_order(given, assume=assume))
