"""The search for a ship with a tank. Its nodes are (star, fuel, quality)."""
