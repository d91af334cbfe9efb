"""Many distances in one call, on threads or on any executor."""
