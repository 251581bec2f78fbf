"""The live link in the window: turning it on, and what the players say through it."""
