"""Forms, and the small widgets that every feature uses."""
