"""One module for each subcommand of run.py, with `add_arguments` and `run`."""
