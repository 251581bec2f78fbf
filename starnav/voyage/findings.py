"""What a crew's leg brings besides its own dice: stars that it finds, and the GM's tables."""

from msgspec.structs import replace

from starnav.errors import StarnavError
from starnav.model import Campaign, timeline
from starnav.model.encounters import EncounterTable
from starnav.model.voyage import How, LogEntry
from starnav.rules.dice import Roller
from starnav.voyage import discoveries
from starnav.voyage.encounters import results, scopes
from starnav.voyage.encounters.reading import read
from starnav.voyage.encounters.results import TableThrow
from starnav.voyage.logbook import Logbook


class Findings(Logbook):
    """It is all kept in the leg's log entry, so that to take back the leg takes it back too."""

    @staticmethod
    def of_crew(campaign: Campaign) -> "Findings":
        """For the active ship, unless that is a rival: its log can lie ahead of what the crew reads."""
        crews = sorted(filter(timeline.carries_crew, campaign.ships.values()), key=lambda ship: ship.id)
        return Findings(campaign, campaign.ship if campaign.ship in crews or not crews else crews[0])

    def _look_round(self, key: str | None, *, settled: bool) -> None:
        """Note what the leg with that log entry has found. `settled`: it goes no further."""
        entry = self.campaign.log.get(key or "")
        if not entry or not timeline.carries_crew(self.ship):
            return
        if not settled:  # the ship may have been put back along the leg
            self.put(*discoveries.forgotten(self.campaign, entry))
        sighted = discoveries.sighted(self.campaign, discoveries.runs_of(entry, settled=settled))
        self.put(*sighted)
        arrived = entry.end if settled and entry.fate != "lost" else None
        survey = discoveries.surveyed(self.campaign, arrived)
        self.put(*survey)
        due = []
        if settled and self.campaign.encounters:
            due = scopes.due_on(timeline.map_as_of(self.campaign, entry.began), entry)
        self.put(
            replace(
                self.campaign.log[entry.id],
                sighted=(*(entry.sighted if settled else ()), *(star.id for star in sighted)),
                surveyed=(arrived.star,) if survey and arrived and arrived.star else (),
                encounters=tuple(map(results.called_for, due)),
            )
        )

    def erase(self, entry: LogEntry) -> None:
        super().erase(entry)
        self.put(*discoveries.forgotten(self.campaign, entry))

    @property
    def table_due(self) -> TableThrow | None:
        """It can still wait when the voyage is over."""
        return results.next_throw(self.campaign, self.ship)

    def _due(self) -> TableThrow:
        if not (due := self.table_due):
            raise StarnavError("No table is due.")
        return due

    def answer_table(self, total: int, how: How = "typed") -> None:
        due = self._due()
        encounter = results.thrown(self.campaign, due.table, total, how)
        self.put(results.with_encounter(due.entry, due.position, encounter))

    def skip_table(self) -> None:
        due = self._due()
        self.put(results.with_encounter(due.entry, due.position, None))

    def roll_table(self, typed: Roller | None = None) -> None:
        """Each throw has a seed of its own, so no table changes the voyage's dice or another table's."""
        due = self._due()
        if typed and typed.typed:
            self.answer_table(typed.typed.popleft())
            return
        seed = self.voyage.seed if self.voyage else ""
        self.answer_table(due.throwable.roll(f"{seed}/{due.entry.leg}/{due.table.id}"), "rolled")

    def roll_tables(self, typed: Roller | None = None) -> None:
        """All that are due."""
        while self.table_due:
            self.roll_table(typed)

    def throw_by_hand(
        self, table: EncounterTable, total: int | None = None, seed: int | None = None
    ) -> LogEntry:
        """With no `total`, starnav rolls. Its entry is hidden from the crew until the result is told."""
        how: How = "rolled" if total is None else "typed"
        if total is None:
            try:
                total = read(table.lines).roll(Roller(seed).seed)
            except StarnavError as error:
                raise StarnavError(f"{table.title}: {error}") from error
        encounter = results.thrown(self.campaign, table, total, how)
        return self.note(results.BY_HAND, encounters=(encounter,), secret=True)
