"""Saving predictions, and reading and writing counts."""

from predictive.io.files.counts import read_counts, write_counts
from predictive.io.files.formats import FORMATS

save, load, dumps, loads = FORMATS.save, FORMATS.load, FORMATS.dumps, FORMATS.loads
read, write = FORMATS.read, FORMATS.write

__all__ = ["dumps", "load", "loads", "read", "read_counts", "save", "write", "write_counts"]
