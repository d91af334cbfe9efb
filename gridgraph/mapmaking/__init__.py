"""Making small maps and shrinking them, for the checker and for the questions about a formulation."""
