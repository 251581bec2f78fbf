"""The window. Each feature has one folder, and adds itself to the shell in `install(window)`."""
