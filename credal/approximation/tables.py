"""The lower probability that an approximation starts from, as a table of integers."""

from __future__ import annotations

from belief.arithmetic.scaled import ScaledArray
from belief.budget import Limit
from belief.capacity import Capacity, as_set_function
from belief.errors import InputTypeError, UndecidedError, brief
from belief.model import Model
from belief.set_function import SetFunction
from credal.assessments import Assessments
from credal.credal_set import Subject, core
from credal.polyhedra.integers import Array, over_one_denominator

APPROXIMATION_LABELS = Limit("approximation_labels", 20, "labels", "credal")
REMEDY = "outer_intervals, and outer_possibility with order=, take any number of labels."


def read_subject(subject: Subject) -> Model | SetFunction:
    """Something to approximate. Assessments stand for their natural extension."""
    if isinstance(subject, Assessments):
        return core(subject)
    if not isinstance(subject, Model | SetFunction):
        raise InputTypeError(
            "Only a model (a capacity, credal set, mass function or prediction), a set function "
            f"or Assessments can be approximated, not {brief(subject)}."
        )
    return subject


def lower_table(subject: Model | SetFunction) -> tuple[Array, int]:
    """The lower probability of each event in binary order, as numerators and their denominator."""
    function = as_set_function(subject)
    table = function.table
    if not table.is_rational:
        table = ScaledArray.of(table.values())
    if not table.is_rational:
        odd = next(value for value in table.values() if not value.is_Rational)
        raise UndecidedError(
            f"This approximation needs rational numbers, not {brief(odd)}. "
            "Put in values with subs first, or use outer_intervals."
        )
    require_capacity(function)
    if type(table.denominator) is int:
        return table.numerators, table.denominator
    return over_one_denominator(table.numerators / table.denominator, "table")


def require_capacity(function: SetFunction) -> None:
    """Raise, with the witness, unless a set function is normalised and monotone."""
    if not isinstance(function, Capacity):
        Capacity.from_array(
            function.frame, function.table, order="binary", assume=function.validity
        )
