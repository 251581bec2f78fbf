"""`starnav fill`."""

from contextlib import closing
from pathlib import Path

import click

from starnav.cli.common import FILE, check_output, force_option, printable
from starnav.errors import StarnavError
from starnav.generate import fill, filled_text, reroll
from starnav.generate.recipe import MAX_SEED, new_seed
from starnav.model import Campaign, Change


def _chosen(campaign: Campaign, names: tuple[str, ...], subsector: str | None) -> list[str] | None:
    from starnav.model import hexes
    from starnav.model.lookup import find_place
    from starnav.model.subsectors import find_subsector, subsector_at

    ids = []
    for name in names:
        if not (star := find_place(campaign, name).star):
            raise StarnavError(f"There is no star at “{name}”.")
        ids.append(star)
    if subsector is not None:
        block, stars = find_subsector(campaign, subsector), campaign.stars.values()
        ids += [star.id for star in stars if subsector_at(campaign, *hexes.hex_at(star.x, star.y)) == block]
    return ids if names or subsector is not None else None


@click.command("fill")
@click.argument("path", metavar="CAMPAIGN", type=FILE)
@click.argument("stars", metavar="[STAR]...", nargs=-1)
@click.option("--subsector", metavar="NAME", help="The stars of this subsector, by its name or letter.")
@click.option("--reroll", "afresh", is_flag=True, help="Replace what was generated and has not been edited.")
@click.option("--seed", type=click.IntRange(0, MAX_SEED), help="Default: a new one.")
@click.option(
    "-o", "--output", type=FILE, help="Write a new .starnav or .geojson file, and leave CAMPAIGN alone."
)
@force_option
def command(
    path: Path,
    stars: tuple[str, ...],
    subsector: str | None,
    afresh: bool,
    seed: int | None,
    output: Path | None,
    force: bool,
) -> None:
    """Give stars the worlds, port and hook that they lack.

    With no STAR and no subsector, it takes every star. What you wrote or edited is never replaced.

    \b
    Examples:
      starnav fill reach.starnav
      starnav fill reach.starnav Aster @ship --reroll
    """
    from starnav.document import Document, load
    from starnav.formats import geojson
    from starnav.store.header import is_store
    from starnav.store.writing import write_files

    seed = new_seed() if seed is None else seed

    def rolled(campaign: Campaign) -> Change:
        return (reroll if afresh else fill)(campaign, _chosen(campaign, stars, subsector), seed)

    if output:
        if output.suffix.lower() not in (".starnav", ".geojson"):
            raise click.BadParameter(f"{output} must end in .starnav or .geojson.", param_hint="-o")
        check_output(output, force, path)
        campaign = load(path)
        campaign = campaign.applied(change := rolled(campaign))
        write_files(
            {output: geojson.dumps(campaign, gm=True) if output.suffix.lower() == ".geojson" else campaign}
        )
    elif is_store(path):
        with closing(Document.open(path)) as document:
            change = rolled(document.campaign)
            if change.deltas:
                document.back_up()
                document.apply(change)
            if document.trouble:
                raise StarnavError(f"{document.trouble} Nothing was filled in.")
    else:
        load(path)  # a missing or unreadable file has its own message
        raise StarnavError(f"Only a .starnav campaign is filled in place. Give -o to write {path} afresh.")
    done = f"{filled_text(change)}. Seed {seed}." if change.deltas else "nothing is missing."
    click.echo(printable(f"{change.label}: {done}"))
