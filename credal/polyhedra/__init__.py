"""Exact linear programs and polyhedra, on integers and FLINT rationals."""

from credal.polyhedra.certificates import Infeasible, Optimal, Outcome, Unbounded
from credal.polyhedra.conversion import Generators, convex_hull, generators
from credal.polyhedra.polyhedron import Polyhedron
from credal.polyhedra.program import LinearProgram

__all__ = [
    "Generators",
    "Infeasible",
    "LinearProgram",
    "Optimal",
    "Outcome",
    "Polyhedron",
    "Unbounded",
    "convex_hull",
    "generators",
]
