"""Saving models, and reading and writing the files that people have."""

from belief.io.files.expressions import parse_condition, parse_expression
from belief.io.files.formats import FORMATS, Contents
from belief.io.files.labels import parse_event, parse_label
from belief.io.files.masses import read_masses, write_masses
from belief.io.files.set_functions import read_capacity, read_set_function, write_set_function
from belief.io.files.text import FileError

save, load, dumps, loads = FORMATS.save, FORMATS.load, FORMATS.dumps, FORMATS.loads
read, write = FORMATS.read, FORMATS.write

__all__ = [
    "Contents",
    "FileError",
    "dumps",
    "load",
    "loads",
    "parse_condition",
    "parse_event",
    "parse_expression",
    "parse_label",
    "read",
    "read_capacity",
    "read_masses",
    "read_set_function",
    "save",
    "write",
    "write_masses",
    "write_set_function",
]
