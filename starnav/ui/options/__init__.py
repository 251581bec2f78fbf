"""What holds for a whole campaign."""
