"""What a controller holds: the `World` and its parts, async and blocking."""
