"""How the map is shown: zoom, style and layers."""
