"""The leg that a voyage has come to: what it is on the true map, and writing it into the log."""

from typing import Any

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, Leg, Place, timeline
from starnav.model.chart import Space
from starnav.model.places import current, partway
from starnav.model.ship import overwritten
from starnav.model.voyage import How, LogEntry, Resolution, Voyage
from starnav.routing import Planner
from starnav.rules import Resolver, Rules
from starnav.rules.dice import Roller
from starnav.voyage import fuel, limping, offers, purse
from starnav.voyage.diversions import offered_place
from starnav.voyage.findings import Findings
from starnav.voyage.legs import HALFWAY, covering, hazard_names, leg_entry


class Passage(Findings):
    """`Flight` decides what is asked and when. This does what the answers come to."""

    def stop(self) -> None:
        """End the voyage where the ship is. The log keeps what has been thrown."""
        if voyage := self.under_way:
            if voyage.resolution and voyage.resolution.throws:
                self.note("Jump called off", throws=voyage.resolution.throws, secret=True)
            self._look_round(voyage.halted, settled=True)
            self._update(over=True, leg=None, resolution=None, halted=None)

    @property
    def _wrecked(self) -> bool:
        return self.book.has_hull and not self.ship.hull

    @property
    def _flying(self) -> Voyage:
        if not (voyage := self.under_way):
            raise StarnavError(f"{self.ship.name or 'The ship'} is not on a voyage.")
        return voyage

    def _update(self, **fields: Any) -> None:
        if voyage := self.voyage:
            self.put(replace(voyage, **fields))

    def _rules(self) -> Rules:
        # Charts are as old as they were when the route began, which is what its odds assumed.
        return Rules(replace(self.campaign.settings, now=self._flying.began), self.ship)

    @property
    def chart(self) -> Campaign:
        """The true map on the date of the next leg."""
        return timeline.map_as_of(self.campaign, self.true_hour)

    def _planner(self) -> Planner:
        return Planner(self.campaign, self.ship, self.true_hour)

    def _true_leg(self, start: Place, end: Place, space: Space, *, gate: bool = False) -> Leg:
        leg = self._planner().leg(
            current(self.campaign, start), current(self.campaign, end), space, gate=gate
        )
        return replace(leg, unrefined=self.tank.unrefined) if self.tank else leg

    def _leg(self) -> Leg:
        """The leg that is next, or under way, as it is on the true map."""
        voyage = self._flying
        planned = voyage.legs[voyage.at]
        if voyage.leg:
            return voyage.leg
        leg = self._true_leg(planned.start, planned.end, planned.space, gate=planned.is_gate)
        if leg.toll and not planned.charted and offers.secret_lane(self.campaign, leg.start, leg.end):
            return replace(leg, toll=0.0)  # or the account would give the lane away
        return leg

    @property
    def call_due(self) -> fuel.Call | None:
        """What the plan has the ship do before this leg, as far as that can still be done."""
        voyage = self._flying
        if voyage.called or voyage.resolution or voyage.halted:
            return None
        planned, tank = voyage.legs[voyage.at], self.tank
        call = fuel.Call(planned.port_hours)
        if (refuel := planned.refuel) and tank and tank.aboard < tank.size:
            sources = fuel.sources_at(self.campaign, tank, planned.start)
            if source := next((each for each in sources if each.key == refuel.source), None):
                call = call._replace(source=source, amount=min(refuel.amount, tank.size - tank.aboard))
        return call if call.port_hours or call.source else None

    def _make_call(self, throw: tuple[int, How] | None = None) -> None:
        """With no `throw`, any die that the refuelling takes is rolled."""
        if not (call := self.call_due):
            return
        voyage = self._flying
        if call.source and (dice := call.source.dice):
            throw = throw or Roller(voyage.seed, thrown=voyage.thrown).throw(dice)
            self._update(thrown=voyage.thrown + 1)
        self.put(replace(self.ship, place=current(self.campaign, voyage.legs[voyage.at].start)))
        self._call(call, throw)
        self._update(called=True)

    def _burn(self, leg: Leg, entry: LogEntry) -> LogEntry:
        """All of a leg's fuel goes, wherever the ship comes out."""
        if not (tank := self.tank):
            return entry
        left = max(tank.aboard - self._rules().burn(leg), 0)
        ship = tank.holding(left, unrefined=tank.unrefined)
        entry = replace(entry, fuel_left=left, overwrote=entry.overwrote + overwritten(self.ship, ship))
        self.put(ship)
        return entry

    def _dice(self) -> tuple[Leg, Resolver, Resolution]:
        voyage, leg = self._flying, self._leg()
        resolver = Resolver(self._rules(), leg, hazard_names(self.campaign, leg))
        return leg, resolver, voyage.resolution or resolver.start()

    def _rest(self) -> tuple[Place, Place]:
        voyage = self._flying
        leg, halted = voyage.legs[voyage.at], self.campaign.log.get(voyage.halted or "")
        return (halted and halted.end) or leg.start, leg.end

    def _cut(self, entry: LogEntry, share: float) -> LogEntry:
        spot = partway(self.campaign, entry.start or Place(), entry.goal or Place(), share)
        fate = "stopped" if entry.fate == "arrives" else entry.fate
        return replace(covering(entry, share), spot=spot, end=spot, fate=fate)

    def _advance(self, leg: Leg, resolution: Resolution) -> None:
        if resolution.todo:
            self._update(leg=leg, resolution=resolution, halted=None)
            return
        voyage = self._flying
        entry = replace(
            leg_entry(self._rules(), leg, resolution),
            start=leg.start,
            goal=leg.end,
            end=leg.end,
            hazards=leg.hazards,
            exposed=leg.exposed,
            seen_by=leg.seen_by,
            gate=leg.is_gate,
            payments=purse.paid("tolls", leg.toll),
        )
        if resolution.tally.interrupted:
            entry = self._cut(entry, HALFWAY)
        if entry.fate == "diverted" and (offer := Resolver(self._rules(), leg).offer(resolution)):
            luck = f"{voyage.seed}/{voyage.thrown}/place"
            entry = replace(entry, end=offered_place(self.campaign, leg.start, offer, luck))
        if leg.space == self.book.fallback_way and leg.space != voyage.legs[voyage.at].space:
            sound = limping.with_limp(self.campaign.settings, self.ship, limping=False)
            entry = replace(entry, overwrote=overwritten(sound, self.ship))
        entry = self.write(self._burn(leg, entry))
        self._update(leg=None, resolution=None, halted=entry.id)
        if entry.fate == "lost":
            self.stop()
        elif entry.fate == "arrives":
            self._next()
        else:
            self._look_round(entry.id, settled=False)

    def _next(self) -> None:
        voyage = self._flying
        self._look_round(voyage.halted, settled=True)
        if hours := voyage.legs[voyage.at].layover_hours:
            self.note("Layover", hours, planned_hours=hours)
        self._update(at=voyage.at + 1, called=False, halted=None, over=voyage.at + 1 == len(voyage.legs))
