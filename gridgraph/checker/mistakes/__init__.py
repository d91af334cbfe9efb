"""The mistakes that people make, each with models that predict what such a solver prints.

mistake.py says what a mistake and a model are, and known.py lists those that fit a problem. They come from
inputs.py, moves.py, budgets.py, marks.py, routes.py and answers.py, which keep each one's words beside its
model. symptoms.py has those that need no model.
"""
