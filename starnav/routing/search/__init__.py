"""The search for the best routes."""
