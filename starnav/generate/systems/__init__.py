"""What there is to find at a star: worlds, a port, people and a hook."""
