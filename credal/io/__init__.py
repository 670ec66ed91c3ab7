"""Files, tables and plots of credal sets."""
