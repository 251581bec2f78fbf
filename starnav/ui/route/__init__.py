"""Planning a route: its panel, its tool and its dialogs."""

# What the worker process imports as it starts.
ROUTE_SEARCHES = ("starnav.routing.search.solver", "starnav.ui.route.searches")
