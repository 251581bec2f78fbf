"""Four stars in a line, under a book with no dice. Brill and Dross have something to say."""

from starnav.model import CalendarEvent, Campaign, Entry, Place, Settings, Ship, Star, Stop, Trip

ASTER, DROSS = Place(star="a", name="Aster"), Place(star="d", name="Dross", y=-6)
TRIP = Trip(stops=(Stop(place=ASTER), Stop(place=DROSS)))
LINE = Campaign.of(
    [
        Settings(rules="plain", now=48),
        Ship(id="ship", name="Moth", place=ASTER, range=2),
        Star(id="a", name="Aster", x=0, y=0),
        Star(id="b", name="Brill", x=0, y=-2, notes="**Last** stop before [[Dross]] and [[Ghost ship]]."),
        Star(id="c", name="Cinder", x=0, y=-4),
        Star(id="d", name="Dross", x=0, y=-6, gm_notes="The [[Highport|port]] is bribed."),
        Entry(id="port", of="d", name="Highport", category="port", facts=(("Berths", "6"),)),
        Entry(id="ghost", of="d", name="Ghost ship", category="rumour", notes="It is adrift.", secret=True),
        CalendarEvent(id="ambush", name="Ambush", at=24, place=DROSS, secret=True),
        CalendarEvent(id="fair", name="Fair", at=90_000, place=DROSS),
    ]
)
