"""Planning a route: its panel, its tool and its dialogs."""
