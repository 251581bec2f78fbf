from pathlib import Path

import click

from starnav.cli.common import FILE, check_output, echo_table, force_option, printable
from starnav.files import replacing
from starnav.model import Settings


@click.command()
@click.argument("name", metavar="[NAME|FILE]", required=False)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write the rulebook to this file, to edit.")
@force_option
def command(name: str | None, output: Path | None, force: bool) -> None:
    """List the rulebooks, show one, or write one out to edit.

    Given your own file, it checks the book, and shows its stats and tables.

    \b
    Examples:
      starnav rules
      starnav rules cepheus -o mine.toml
      starnav rules mine.toml
    """
    from starnav.rules import BUILT_IN, Stats, built_in, new_ship, open_book, printed_tables, using

    if name is None:
        if output:
            raise click.UsageError(f"Name the rulebook to write: {', '.join(BUILT_IN)}.")
        echo_table([(book.name, book.title, book.about) for book in map(built_in, BUILT_IN)])
        return
    book = open_book(name)
    if output:
        check_output(output, force, *([] if name in BUILT_IN else [Path(name)]))
        with replacing(output) as scratch:
            scratch.write_bytes(book.text.encode())
        click.echo(f"Wrote {printable(book.title)} to {output}. Edit it, and give it to --rules.")
        return
    settings = using(Settings(spaces=tuple(book.ways)), book)
    stats = Stats(settings, new_ship(settings))
    click.echo(f"{printable(book.title)}\n")
    rows = [(key, stats.text(key), stat.label) for key, stat in book.stats.items()]
    echo_table([("Stat", "Default", "Meaning"), *rows])
    for table in printed_tables(settings):
        click.echo(f"\n{printable(table.title)}")
        echo_table([table.headings, *table.rows])
