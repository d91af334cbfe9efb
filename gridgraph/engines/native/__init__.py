"""The native engine: the chooser, and an adapter for each compiled kernel."""
