"""What every part of the window stands on: the session, background jobs and the theme."""
