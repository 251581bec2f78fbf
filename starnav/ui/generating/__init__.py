"""The New Sector dialog."""
