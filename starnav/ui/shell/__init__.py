"""The frame that features fill: the main window, its commands, docks, notices and crash reports."""
