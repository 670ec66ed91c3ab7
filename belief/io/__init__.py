"""Files, tables and plots of masses and set functions."""
