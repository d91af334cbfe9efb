"""Run a solver on one input, under limits. It is a source file, a command or a Python function.

solvers.py is the place to start. A source file goes through these:

1. languages/ builds it, with the code in drivers/ that stands in for a judge's.
2. entry.py decides whether it is a whole program or a function, and which function.
3. process.py runs it in a fresh process, and hosts.py in one that serves many inputs.

system.py has what differs between Linux, macOS and Windows.
"""
