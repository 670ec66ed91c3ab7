"""The one place that decides signs of, and conditions on, symbolic values.

**What a question means.** Every symbol is real, and its own assumptions (positive, integer, ...)
count besides `assume`. A relation is false wherever one of its sides is undefined or not real: at
poles, negative radicands and the like, in any subexpression outside an untaken `Piecewise` branch.
An answer is either proved or reported as unknown. A sample point is only ever used to prove that a
point exists, and no floating-point comparison decides anything.

**Constants.** Ball arithmetic gives the sign. An algebraic constant is zero once its ball is below
a root separation bound; a transcendental one is zero only if expanding it shows that.

**One parameter.** Values built with arithmetic, `Max`, `Min`, `Abs`, `sign` and `Piecewise` over
the rationals become piecewise rational functions, and real-root isolation decides them completely.
Radicals are eliminated by resultants. Values `a + b x` may have any real constants. For sums of
terms `c b^x`, Taylor models prove the list of zeros complete when those are simple and lie at
integers or short binary fractions. Anything else goes the way of several parameters, and its
region is a `ConditionSet`.

**Several parameters.** Parameters that no relation links are treated apart. Each term that is not
a rational function becomes a variable with a definition. Disjunctions, products and integers are
split into cases; linear cases are decided by an exact simplex method and polynomial ones by
Bernstein subdivision, on unbounded ranges too, helped by products of the linear claims. z3, when
installed, takes what these leave. Of `exp`, `log` and powers with symbolic exponents only signs,
monotonicity and tangent bounds are known.
Every example and counterexample found this way is checked on the given expressions.

**Limits.** `sign_bits`, `sign_degree`, `sign_terms`, `root_degree`, `root_steps`, `radical_degree`,
`sign_steps`, `smt_steps`, `smt_seconds`, `power_bits` and `root_bits` bound the work; past them a
question is undecided, never answered wrongly. Past `shortening_steps` a condition stays correct but
may keep implied inequalities.
`smt_steps=0` turns z3 off. Only `smt_seconds` depends on the machine.
"""

from belief.arithmetic.signs.decisions import Decision, decide, decide_all, entails
from belief.arithmetic.signs.order import maximum, minimum, ordering, sign
from belief.arithmetic.signs.validity import conjoin, read_condition, require, substitute

__all__ = [
    "Decision",
    "conjoin",
    "decide",
    "decide_all",
    "entails",
    "maximum",
    "minimum",
    "ordering",
    "read_condition",
    "require",
    "sign",
    "substitute",
]
