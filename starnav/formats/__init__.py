"""Reading other people's maps, and a campaign's text forms. Each reader loads when it is first needed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from starnav.errors import StarnavError
from starnav.formats import books, limits
from starnav.formats.joining import joined
from starnav.formats.layout import Placement, has_play
from starnav.formats.opening import Given, opened, source_of
from starnav.formats.report import Level, Report
from starnav.formats.source import Loaded, Options, Part, Source, plain, reading
from starnav.model import Campaign, Change
from starnav.model.editing.fog import fog_over_new_stars
from starnav.model.subsectors import is_blank
from starnav.model.words import counted
from starnav.progress import Progress, unwatched

__all__ = ["Imported", "Loaded", "Options", "Report", "Source", "opened", "read_map", "source_of"]


_TABLE_FLAGS = {
    "columns": "--column",
    "units": "--units",
    "scale": "--scale",
    "decimal": "--decimal",
    "radius": "--radius",
}


class Imported(NamedTuple):
    campaign: Campaign
    report: Report
    placements: list[Placement]  # where each sector went
    change: Change | None  # from the campaign that was added to, if there was one


def read_map(
    paths: Sequence[Given],
    options: Options = Options(),  # noqa: B008
    progress: Progress = unwatched,
    into: Campaign | None = None,
) -> Imported:
    """One map from any files that starnav reads: a new campaign, or `into` with the files added to it."""
    if options.update and into is None:
        return _first_updated(paths, options, progress)
    sources, report, parts = (
        _wanted(opened(paths, encoding=options.encoding), options),
        Report(),
        list[Part](),
    )
    _note_idle_options(sources, options, report)
    read = list[tuple[Source, Campaign]]()
    for index, source in enumerate(sources):

        def share(done: float, index: int = index) -> None:
            progress(0.9 * (index + done) / len(sources))

        share(0)
        home = into or (parts[0].campaign if parts and has_play(parts[0].campaign) else None)
        framed = home and home.is_hex and not is_blank(home)
        options = replace(options, sectors=tuple(home.sectors.values()) if home and framed else ())
        if source.kind:
            report.sources.append((source.name, source.kind))
        with reading(source.name):
            parts += source.read(options, report, share)
            limits.check(sum(len(part.campaign.stars) for part in parts), limits.STARS, "stars")
        read += [(source, part.campaign) for part in parts[len(read) :]]
    if len(parts) > 2 and not options.name:
        options = replace(options, name=sources[0].universe)
    if into and options.update:
        campaign, placements, change = _updated(
            parts, into, options, report, lambda done: progress(0.9 + done / 10)
        )
    else:
        campaign, placements, change = joined(parts, into, options, report)
    base = into or (parts[0].campaign if parts and has_play(parts[0].campaign) else None)
    if base and (fog := fog_over_new_stars(base, campaign)).deltas:
        campaign = campaign.applied(fog)
        change = change and base.becoming(campaign, change.label)
        report.log().note(
            f"the map is fogged, so the crew has no survey of {counted(len(fog.deltas), 'new star')}"
        )
    if options.positions and not campaign.is_hex:
        report.log().check("--position changed nothing: a free map has no sectors")
    if into is None:
        campaign = _in_its_unit(campaign, parts, options, report)
        campaign = books.with_its_book(campaign, read, options.rules, report)
    if into is not None or not options.rules:
        books.note_other_books(campaign, read, report)
    progress(1)
    return Imported(campaign, report, placements, change)


def _in_its_unit(campaign: Campaign, parts: list[Part], options: Options, report: Report) -> Campaign:
    """Only on request, since a script that imports light years goes on to give its distances in parsecs."""
    own = "ly" if all(part.unit == "ly" for part in parts) else campaign.settings.unit
    if not options.distances:
        if own != campaign.settings.unit:
            report.log().note("the campaign works in parsecs. For light years, give --distances ly")
        return campaign
    unit = own if options.distances == "source" else options.distances
    if unit == "ly":
        report.log().note("the campaign works in light years")
    return campaign.applied(campaign.edit("", [structs.replace(campaign.settings, unit=unit)]))


def _first_updated(paths: Sequence[Given], options: Options, progress: Progress) -> Imported:
    if len(paths) < 2:
        raise StarnavError("An update needs the campaign, and then the newer files.")
    sources = opened(paths[:1], encoding=options.encoding)
    tables = {option: getattr(options, option) for source in sources for option in source.honours}
    first = read_map(
        sources, Options(name=options.name, rules=options.rules, distances=options.distances, **tables)
    )
    imported = read_map(paths[1:], options, progress, first.campaign)
    imported.report.remarks = first.report.remarks | imported.report.remarks
    imported.report.sources[:0] = first.report.sources
    return imported._replace(change=None)


def _updated(
    parts: list[Part], into: Campaign, options: Options, report: Report, progress: Progress
) -> tuple[Campaign, list[Placement], Change | None]:
    from starnav.formats.updating import updated

    campaign, strangers = updated(into, parts, report, progress)
    placements: list[Placement] = []
    if strangers:
        campaign, placements, _ = joined(strangers, campaign, options, report)
    elif options.positions:
        report.log().check("--position changed nothing: a sector that is updated stays where it is")
    names = list(dict.fromkeys(part.source for part in parts))
    label = f"Update from {names[0]}" if len(names) == 1 else f"Update from {len(names)} files"
    return campaign, placements, into.becoming(campaign, label)


def _wanted(sources: list[Source], options: Options) -> list[Source]:
    """Without the Traveller sectors that were not asked for."""
    if not options.only:
        return sources
    from starnav.formats.traveller.reader import SectorFile
    from starnav.formats.traveller.universe import some_of

    names = [source.sector_name for source in sources if isinstance(source, SectorFile)]
    for name in options.only:
        if plain(name) not in map(plain, names):
            raise StarnavError(
                f"No Traveller sector is called “{name}”. Sectors: {some_of(names) or 'none'}."
            )
    wanted = set(map(plain, options.only))
    return [s for s in sources if not isinstance(s, SectorFile) or plain(s.sector_name) in wanted]


def _note_idle_options(sources: list[Source], options: Options, report: Report) -> None:
    for option, flag in _TABLE_FLAGS.items():
        if getattr(options, option) != getattr(Options(), option):
            idle = [source for source in sources if source.kind and option not in source.honours]
            level: Level = "note" if any(option in source.honours for source in sources) else "check"
            for source in idle:
                report.log(source.name).add(level, f"{flag} does not apply to this format, and was ignored")
