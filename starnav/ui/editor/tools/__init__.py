"""The tools that draw on the map."""
