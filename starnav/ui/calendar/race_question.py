"""What the race page asks, and its answer. That runs in the worker process."""

from starnav.model import Campaign, Plan, Ship
from starnav.model.base import Value
from starnav.model.places import title
from starnav.model.timeline import carries_crew
from starnav.progress import Progress


class Question(Value, frozen=True, kw_only=True):
    """What is left empty takes its likeliest value."""

    ship: str = ""
    rival: str = ""
    star: str = ""


def racers_of(campaign: Campaign, question: Question) -> list[Ship]:
    """The crew against the first ship that is not theirs, until the GM chooses."""
    ships = sorted(campaign.ships.values(), key=lambda ship: (not carries_crew(ship), ship.name, ship.id))
    if len(ships) < 2:
        return []
    ours = campaign.ships.get(question.ship, ships[0])
    others = sorted((ship for ship in ships if ship is not ours), key=carries_crew)
    return [ours, next((ship for ship in others if ship.id == question.rival), others[0])]


def answer(campaign: Campaign, question: Question, plan: Plan | None, progress: Progress) -> list[str]:
    """A headline, and then the detail."""
    from starnav.routing.report import races

    ship, rival = racers_of(campaign, question)
    plans = [plan] if plan else []
    goal = question.star.strip() or races.destination(campaign, rival, plans=plans, progress=progress)
    met = races.interception(campaign, ship, rival, goal, plans=plans, progress=progress)
    meeting = met.text if met else races.no_interception(campaign, ship, rival)
    if not goal:
        return ["", f"{title(campaign, rival)} is not bound anywhere. Name a star to race to.", meeting]
    race = races.race(campaign, ship, rival, goal, plans=plans, progress=progress)
    return [race.text, race.ship.text, race.rival.text, meeting]
