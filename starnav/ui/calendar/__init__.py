"""The Calendar panel: moving time on, looking along it, events and races."""
