from starnav.routing.search import bounds, leg_finder, legs_within, long_legs


def take_shortcuts(monkeypatch):
    """Where legs are not listed, a small map is searched as a large one is."""
    monkeypatch.setattr(long_legs, "_FEW", 2)
    monkeypatch.setattr(bounds, "_WORTH_TESTING", 0)
    monkeypatch.setattr(legs_within, "CELLS", 50)
    for module in (bounds, leg_finder, legs_within):
        monkeypatch.setattr(module, "_MANY", 0)
