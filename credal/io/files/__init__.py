"""Saving credal sets, and reading and writing assessments, decision tables and cdd's files."""

from credal.io.files.acts import read_acts, write_acts
from credal.io.files.assessments import read_assessments, write_assessments
from credal.io.files.cdd import read_cdd, write_cdd
from credal.io.files.formats import FORMATS

save, load, dumps, loads = FORMATS.save, FORMATS.load, FORMATS.dumps, FORMATS.loads
read, write = FORMATS.read, FORMATS.write

__all__ = [
    "dumps",
    "load",
    "loads",
    "read",
    "read_acts",
    "read_assessments",
    "read_cdd",
    "save",
    "write",
    "write_acts",
    "write_assessments",
    "write_cdd",
]
