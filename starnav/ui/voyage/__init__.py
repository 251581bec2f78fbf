"""Flying a route, and the log that it leaves."""
