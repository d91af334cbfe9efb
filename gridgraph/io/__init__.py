"""Files: the readers of maps and scenarios, and the writers of graphs."""
