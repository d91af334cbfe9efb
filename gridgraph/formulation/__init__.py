"""Questions about a formulation: what a state is for, whether two rules differ, and where a route fails."""
