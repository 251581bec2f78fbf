"""The Page panel: reading about a place, and being shown it on arrival."""
