"""Files, tables, plots and the command. It imports nothing, so that `--help` is quick."""
