"""Exact linear programs and polyhedra, on integers and FLINT rationals."""

from credal.polyhedra.certificates import Infeasible, Optimal, Outcome, Unbounded
from credal.polyhedra.conversion import Generators, convex_hull, generators
from credal.polyhedra.interior import affine_dimension, dimension, implicit_equalities
from credal.polyhedra.parametric import ParametricProgram
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram
from credal.polyhedra.redundancy import essential_rows, extreme_points
from credal.polyhedra.walk import iterate_vertices

__all__ = [
    "Generators",
    "Infeasible",
    "LinearProgram",
    "Optimal",
    "Outcome",
    "ParametricProgram",
    "Polyhedron",
    "Unbounded",
    "affine_dimension",
    "convex_hull",
    "dimension",
    "essential_rows",
    "extreme_points",
    "generators",
    "implicit_equalities",
    "iterate_vertices",
]
