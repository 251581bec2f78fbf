"""The canvas, its tiles and picking, and what it asks of a tool."""
