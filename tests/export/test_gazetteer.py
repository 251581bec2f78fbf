import io
import json
import re
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader
from PySide6.QtGui import QColor, QImage

from starnav.errors import Cancelled, StarnavError
from starnav.export import Request, Scope, write_gazetteer, write_map
from starnav.export.drawing import Drawing, png
from starnav.export.gate import admit
from starnav.export.gazetteer.book import gazetteer
from starnav.export.gazetteer.written import rewritten
from starnav.export.outputs import files
from starnav.export.palette import with_palette
from starnav.generate import Recipe, generate
from starnav.model import Campaign, Entry, Settings, Star, hexes
from starnav.model.places import distance
from starnav.pages.notes import as_html
from tests.export.charts import adding, chain, changing, exported

FORMS = pytest.mark.parametrize("form", ["pdf", "html", "md"])
ODD = '<img src="http://example.org/a.png"> ![x](http://example.org/b.png) <script>1</script>'


@cache
def sector():
    return generate(Recipe(stars=14, seed=2, secrets=True))


def as_page(data, form):
    """Markdown as a viewer that allows HTML would show it."""
    return data.decode() if form == "html" else MarkdownIt().enable("table").render(data.decode())


def text_of(data, form):
    if form == "pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages).split())
    return " ".join(unescape(re.sub(r"<[^>]*>", "", as_page(data, form))).split())


def squeezed(text):
    return "".join(text.split())


@FORMS
def test_it_has_every_place_and_only_the_gms_copy_has_the_secrets(form):
    campaign = sector()
    players, gms = (
        squeezed(text_of(exported(campaign, "gazetteer", form, gm=gm), form)) for gm in (False, True)
    )
    for feature in (*campaign.stars.values(), *campaign.territories.values(), *campaign.entries.values()):
        assert squeezed(feature.name) in gms
    plain = [each for each in campaign.entries.values() if re.fullmatch(r"[\w ,.]+", each.gm_notes)]
    assert plain and all(squeezed(e.gm_notes) in gms and squeezed(e.gm_notes) not in players for e in plain)
    assert "NOTFORPLAYERS" in gms and "NOTFORPLAYERS" not in players
    assert "Neighbours" in players and "Systemshere" in players and "[[" not in gms


@pytest.mark.parametrize("form", ["html", "md"])
@pytest.mark.parametrize("part", [False, True])
def test_every_link_in_a_page_leads_to_one_anchor(form, part):
    campaign = sector()
    twins = [Star(id=f"a b#{n}", name="Index", x=0, y=-n, notes="[[Index]]") for n in (1, 2)]
    scope = Scope(around=campaign.ship.place.star, radius=2) if part else Scope()
    page = as_page(exported(adding(campaign, *twins), "gazetteer", form, scope=scope), form)
    anchors = [unescape(each) for each in re.findall(r' id="([^"]*)"', page)]
    targets = {unquote(each) for each in re.findall(r'href="#([^"]+)"', page)}
    assert len(set(anchors)) == len(anchors) and len(targets) > 8 and targets <= set(anchors)
    assert page.count('src="data:image/png') > (2 if part else len(campaign.stars))


def test_the_pdfs_links_and_index_lead_to_the_page_of_each_place():
    campaign = sector()
    reader = PdfReader(io.BytesIO(exported(campaign, "gazetteer", "pdf", gm=True)))
    targets = {each.get_object()["/Dest"] for page in reader.pages for each in page.get("/Annots", ())}
    assert len(targets) > 50 and targets <= reader.named_destinations.keys()
    book = gazetteer(admit(campaign, Request("gazetteer", "pdf", gm=True)))
    texts, places = [squeezed(page.extract_text()) for page in reader.pages], reader.named_destinations
    for number, section in enumerate(book.sections.values()):
        at = reader.get_destination_page_number(places[f"p{number:06}"])
        assert squeezed(section.title) in texts[at]
        if isinstance(section.feature, Star):
            assert f"{dict(section.facts)['Position']}{at + 1}{squeezed(section.title)}" in texts[-1]


def test_a_long_note_runs_over_pages_and_loses_no_line():
    lines = [f"Line{number:04}" for number in range(400)]
    notes = "\n".join(lines[:300]) + "\n\n| a |\n|---|\n" + "\n".join(f"| {line} |" for line in lines[300:])
    text = text_of(exported(changing(chain(), "s0", notes=notes), "gazetteer", "pdf"), "pdf")
    assert re.findall(r"Line\d{4}", text) == lines


@FORMS
def test_users_text_stays_text_and_pictures_come_along(form):
    picture = png(Drawing("", 37, 11, [lambda painter: None]))
    entry = Entry(
        id="e",
        of="s0",
        name="<b>*A*",
        notes=f"{ODD}\n\n```\nopen",
        facts=(("<i>", "[x](y)"),),
        picture=picture,
    )
    data = exported(
        adding(chain(), entry, Entry(id="bad", of="e", picture=b"\x89PNG\r\n!")), "gazetteer", form
    )
    text = squeezed(text_of(data, form))
    assert all(each in text for each in ("<b>*A*", "<script>1</script>", "[x](y)"))
    if form == "pdf":
        assert b"/Width 37" in data
    else:
        page = as_page(data, form)
        assert not re.search(r'<script|<\w+ [^>]*src="(?!data:)', page)
        assert ">Port01</a>" in page[page.index("<code>open") :]


@pytest.mark.parametrize(
    "notes",
    [
        "*a* **b** ~~c~~ `d` [e](https://example.org/f(1))\nnext line",
        "- a\n- b\n  1. c\n  2. d\n\n> e\n> f",
        "| a | b |\n|---|---|\n| 1 \\| 2 | **3** |",
        "````\n```\n<b>\n````\n\n1\\. <i>&amp; _x\\_ #y",
        "Look![[Port01]] and [[Port01|a *friend*]]",
    ],
)
def test_notes_read_the_same_when_written_as_markdown_again(notes):
    campaign = chain()
    again = rewritten(campaign, notes, "s0", lambda _: "https://example.org/")
    shown = MarkdownIt().enable(["table", "strikethrough"]).render(again)
    expected = as_html(campaign, notes, "s0", lambda _: "https://example.org/")

    def bare(html):
        return re.sub(r'</?p>| rel="[^"]*"| target="[^"]*"|\s', "", html)

    assert bare(shown) == bare(expected)


def test_a_part_has_just_the_stars_that_were_asked_for():
    campaign = generate(Recipe(stars=110, seed=2, fill=False))
    home, (frame,) = campaign.stars[campaign.ship.place.star], campaign.sectors.values()

    def stars(**scope):
        book = gazetteer(admit(campaign, Request("gazetteer", "md", gm=True, scope=Scope(**scope))))
        return {page.body.feature for page in book.systems}

    near = {star for star in campaign.stars.values() if distance(campaign, home, star) <= 3}
    assert stars(around=home.name, radius=3) == stars(around=home.name, jump=3) == near
    assert stars(selection=frozenset(star.id for star in near)) == near
    cells = {star: hexes.hex_at(star.x, star.y) for star in campaign.stars.values()}
    assert stars(subsector=frame.subsectors[0]) == {s for s, (c, r) in cells.items() if c <= 8 and r <= 10}


def test_too_many_systems_or_none_are_refused():
    crowd = Campaign.of(
        [Settings(grid="free"), *(Star(id=f"s{n}", x=n % 80, y=n // 80) for n in range(5001))]
    )
    with pytest.raises(StarnavError, match="5,001 systems, and the limit is 5,000"):
        exported(crowd, "gazetteer", "pdf")
    with pytest.raises(StarnavError, match="no stars or regions"):
        exported(Campaign(), "gazetteer", "pdf")


def test_the_command_and_the_api_take_the_form_from_the_suffix(cli, tmp_path):
    source = write_map(tmp_path / "a.geojson", chain(), gm=True)[0]
    cli("export", source, "--format", "gazetteer", "-o", tmp_path / "a.md")
    write_gazetteer(tmp_path / "b.md", chain())
    write_map(tmp_path / "c.md", chain(), format="gazetteer")
    assert len({(tmp_path / f"{name}.md").read_bytes() for name in "abc"}) == 1
    assert (
        ".pdf, .html, .md" in cli("export", source, "--format", "gazetteer", "-o", tmp_path / "a.png").output
    )


@FORMS
def test_progress_only_rises_and_cancelling_writes_nothing(form, tmp_path):
    shares = []
    write_gazetteer(tmp_path / f"whole.{form}", sector(), progress=shares.append)
    assert shares == sorted(shares) and shares[0] < 0.1 and 0.7 < shares[-1] <= 1

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_gazetteer(tmp_path / f"half.{form}", sector(), progress=cancel)
    assert not list(tmp_path.glob("half*"))


def test_a_palette_keeps_pale_washes_and_small_marks():
    picture = QImage(101, 50, QImage.Format.Format_RGB32)
    for x in range(101):
        for y in range(50):
            picture.setPixelColor(x, y, QColor("#fbf1ee" if x < 50 else "white") if y else QColor(x, x, x))
    picture.setPixelColor(100, 49, QColor("#ff9933"))
    reduced = with_palette(picture, 8)
    assert reduced.colorCount() == 8
    for spot in ((10, 10), (90, 10), (100, 49)):
        assert reduced.pixelColor(*spot).getRgb() == pytest.approx(picture.pixelColor(*spot).getRgb(), abs=7)


def test_foundrys_pages_link_to_each_other_and_wrap_what_is_secret():
    secret = Entry(id="x", of="s0", name="Hush", secret=True)
    entries = secret, Entry(id="y", of="x", name="Under"), Entry(id="p", of="s1", name="Pad")
    campaign = changing(adding(chain(), *entries), "s0", notes="[[Pad|a {pad}]] @UUID[x]{y} [[/r 1d6]]")
    written = files(admit(campaign, Request("map", "foundry", gm=True)), Path("a.png"))
    pages = {page["name"]: page for page in json.loads(written[Path("a.journal.json")])["pages"]}
    text, ids = pages["Port00"]["text"]["content"], {page["_id"] for page in pages.values()}
    assert f"@UUID[.{pages['Port01']['_id']}]{{a (pad)}}" in text
    assert all(re.fullmatch("[a-zA-Z0-9]{16}", each) for each in ids)
    assert set(re.findall(r"@UUID\[\.?([^\]]*)\]", text)) <= ids
    assert re.search(r'(?s)<section class="secret">.*Hush.*Under.*</div>\s*</section>', text)
