"""What the players are shown: See as players, and the player window."""
