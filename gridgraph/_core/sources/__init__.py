"""The ways in which the search in `reach` can ask a rule for its moves."""
