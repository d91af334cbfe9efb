"""Run a solver on one input, under limits. It is a source file, a command or a Python function."""
