"""`compare`: every textbook approach and engine on one question."""
