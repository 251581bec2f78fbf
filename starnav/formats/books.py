"""Which rulebook an imported map is played by."""

from starnav.formats.report import Report
from starnav.formats.source import Source
from starnav.model import Campaign
from starnav.rules import Book, book_of, built_in, with_book
from starnav.rules.trial import named_or_read


def with_its_book(
    campaign: Campaign, read: list[tuple[Source, Campaign]], rules: str, report: Report
) -> Campaign:
    """A new campaign under the chosen book, or else that of the first source that has one."""
    stored = read[0][0].is_campaign
    source, book = _first_book(read)
    chosen = named_or_read(rules) if rules else None
    if chosen and (not book or chosen.text != book.text):
        source, book = None, chosen
    if book is None:
        return campaign
    if book.text == book_of(campaign.settings).text:
        if chosen and not source:
            report.log().note(f"the campaign is played by {book.title}, as you asked")
        return campaign
    # A stored campaign's dates would all read differently under another calendar.
    played = campaign.applied(with_book(campaign, book.text, ship=True, calendar=not stored))
    why = f"the rulebook for {source.name}" if source else "as you asked"
    gained = [f"a ship called {played.ship.name}"] if not campaign.ships else []
    if not stored:
        gained.append(f"a calendar that starts in {played.settings.start_year}")
    extras = f", with {' and '.join(gained)}" if gained else ""
    report.log().note(f"the campaign is played by {book.title}, {why}{extras}")
    return played


def note_other_books(campaign: Campaign, read: list[tuple[Source, Campaign]], report: Report) -> None:
    """Say where a map that joined the campaign was made for another book than the campaign's."""
    ours = book_of(campaign.settings)
    for source, part in read:
        if (theirs := _book_for(source, part)) and theirs.text != ours.text:
            report.log(source.name).note(f"it is for {theirs.title}, and the campaign keeps {ours.title}")


def _first_book(read: list[tuple[Source, Campaign]]) -> tuple[Source | None, Book | None]:
    for source, part in read:
        if book := _book_for(source, part):
            return source, book
    return None, None


def _book_for(source: Source, part: Campaign) -> Book | None:
    if source.is_campaign:
        return book_of(part.settings)
    return built_in(source.game_book) if source.game_book else None
