import csv
import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtGui import QTextDocument

from starnav.export import markup
from starnav.export.handout import GM_MARK, Handout, Note, cell
from starnav.export.outputs import MESSAGE_BREAK
from starnav.model import Star, hexes
from starnav.model.lines import one_line
from starnav.model.words import chance
from starnav.rules import printed_tables
from starnav.voyage import log
from tests.export.charts import adding, chain, changing, exported, flown, pdf_pages, plan_of

HOSTILE = ["<b>Tom & Jerry</b>", "=1+1", "a|b", "@everyone", "Σείριος", "**x** [y](z) `q` \\ &amp; {{7}}"]


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.text, self.tags, self.links = "", set(), []
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "srcset", "href")]

    def handle_data(self, data):
        self.text += f" {data}"


def rendered(markdown):
    document = QTextDocument()
    document.setMarkdown(markdown)
    return document.toPlainText()


def text_of(campaign, subject, format_, **choices):
    """What a reader sees."""
    data = exported(campaign, subject, format_, **choices)
    if format_ == "pdf":
        return " ".join(pdf_pages(data))
    return Page(data).text if format_ == "html" else rendered(data.decode()).replace("\u200b", "")


READABLE = ["pdf", "html", "md", "chat"]


@pytest.mark.parametrize("format_", READABLE)
def test_every_format_tells_the_same_trip(format_):
    campaign = changing(chain(), "s2", notes="Ask for Mother Vey.")
    text = text_of(campaign, "itinerary", format_)
    for words in (
        "Port00 → Port03",
        "Kestrel",
        "Ione",
        "Type 3",
        "Charted lane",
        "The Maw (−3)",
        "13+",
        "16+",
        "1 Jan 3200",
        "7 Jan 3200",
        "19 Jan 3200",
        "6 pc",
        "Ask for Mother Vey.",
        chance(plan_of(campaign).route.mishap),
    ):
        assert words in text
    assert GM_MARK not in text


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_ten_legs_with_notes_fit_one_vector_page(paper, size):
    campaign = chain(
        10, notes="A dry rock with a good port, a poor bar, and a harbour master who takes bribes."
    )
    (page,) = PdfReader(io.BytesIO(exported(campaign, "itinerary", "pdf", paper=paper))).pages
    assert (round(page.mediabox.width), round(page.mediabox.height)) == size
    assert not page.images
    assert "Port09 → Port10" in " ".join(page.extract_text().split())


def test_a_long_trip_breaks_between_legs_and_repeats_the_headings():
    pages = pdf_pages(exported(chain(60), "itinerary", "pdf"))
    assert len(pages) > 2
    assert all("DEPART" in page and f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    for leg in range(60):
        assert sum(f"Port{leg:02} → Port{leg + 1:02}" in page for page in pages) == 1


def test_a_note_longer_than_a_page_loses_no_line():
    campaign = changing(chain(), "s1", notes="\n".join(f"line{number}." for number in range(200)))
    heights = {}
    for page in PdfReader(io.BytesIO(exported(campaign, "itinerary", "pdf"))).pages:
        page.extract_text(visitor_text=lambda text, cm, *_: heights.setdefault(text.strip(), cm[5]))
    assert all(40 < heights[f"line{number}."] < 810 for number in range(200))


def test_the_gms_copy_is_marked_on_every_page_and_has_the_truth():
    campaign = changing(changing(chain(25), "maw", secret=True), "s1", gm_notes="The governor is a Gray.")
    pages = pdf_pages(exported(campaign, "itinerary", "pdf", gm=True))
    assert len(pages) > 2
    assert all(GM_MARK in page for page in pages)
    tables = [table.title for table in printed_tables(campaign.settings)]
    for words in ("The Maw (−3, secret)", "16+ crew: 13+", "65% crew: 50%", "governor is a Gray", *tables):
        assert words in " ".join(pages)


def test_mixed_legs_show_their_space_and_who_sees_them():
    campaign = changing(chain(spaces=("t-space", "charged")), "s3", watch_ly=2.0)
    text = text_of(campaign, "itinerary", "md")
    assert "Charged Space · unseen" in text
    assert "Charged Space · seen from Port03" in text
    assert "Space ·" not in text_of(chain(), "itinerary", "md")


def test_options_are_offered_for_a_vote_only_when_asked():
    campaign = changing(chain(2), "ship", range=4)
    x, y = hexes.centre(4, 3)
    campaign = changing(adding(campaign, Star(id="way", name="Roundabout", x=x, y=y)), "maw", penalty=-8)
    plan = plan_of(campaign)
    assert len(plan.options) > 1
    assert "Votes" not in text_of(campaign, "itinerary", "md")
    text = text_of(campaign, "itinerary", "md", options=True)
    assert "Votes" in text
    assert all(chance(option.mishap) in text for option in plan.options)


def test_dates_count_layovers_and_records_match_the_plan():
    campaign = chain(2, now=24.0)
    plan = plan_of(campaign, by=400)
    legs = (replace(plan.route.legs[0], layover_hours=48.0), plan.route.legs[1])
    plan = replace(plan, route=replace(plan.route, legs=legs))
    document = json.loads(exported(campaign, "itinerary", "json", plan))
    assert document["copy"] == "players"
    assert document["expected_hours"] == pytest.approx(plan.route.expected_hours)
    assert 0 < document["deadline_chance"] < 1
    rows = list(csv.DictReader(io.StringIO(exported(campaign, "itinerary", "csv", plan).decode("utf-8-sig"))))
    assert [(row["departs"], row["arrives"], row["roll"], row["penalty"]) for row in rows] == [
        ("2 Jan 3200", "8 Jan 3200", "13", "0"),
        ("10 Jan 3200", "16 Jan 3200", "16", "-3"),
    ]


@pytest.mark.parametrize("format_", [*READABLE, "csv", "json"])
def test_a_trip_to_where_the_ship_is(format_):
    campaign = chain()
    assert exported(campaign, "itinerary", format_, plan_of(campaign, end="s0"), options=True)


def hostile():
    campaign = chain(len(HOSTILE) - 1, HOSTILE)
    campaign = adding(campaign, *(replace(star, notes=star.name) for star in campaign.stars.values()))
    campaign = changing(changing(campaign, "ship", name=HOSTILE[0]), "maw", name=HOSTILE[2])
    return changing(campaign, campaign.settings.id, name=f"{HOSTILE[0]}\x07")


@pytest.mark.parametrize("format_", READABLE)
def test_hostile_names_read_as_typed(format_):
    campaign = flown(hostile(), seed=3)
    text = text_of(campaign, "itinerary", format_, options=True)
    assert [name for name in HOSTILE if name not in text] == []
    assert f"{HOSTILE[0]} → {HOSTILE[1]}" in text_of(campaign, "log", format_)


def test_hostile_names_do_nothing():
    campaign = hostile()
    page = Page(exported(campaign, "itinerary", "html"))
    assert not page.tags & {"b", "script", "link", "a"}
    assert page.links
    assert all(link.startswith("data:image/png") for link in page.links)
    assert b"@everyone" not in exported(campaign, "itinerary", "chat")
    table = [line for line in exported(campaign, "itinerary", "md").decode().splitlines() if line[:1] == "|"]
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table}) == 1
    cells = [
        c for row in csv.reader(io.StringIO(exported(campaign, "itinerary", "csv").decode())) for c in row
    ]
    assert not [text for text in cells if text.startswith(("=", "@"))]
    assert json.loads(exported(campaign, "itinerary", "json"))["stops"] == HOSTILE
    drawing = ElementTree.fromstring(exported(changing(campaign, "s1", name="=1+1\x02"), "map", "svg"))
    assert HOSTILE[0] in "".join(drawing.itertext())
    assert not [element for element in drawing.iter() if element.tag.endswith("}b")]


def noted(text, gm=False):
    return Handout("Kind", "Title", "", "", gm, [[Note("", cell(text))]])


@given(st.lists(st.sampled_from([*"\\`*_[]()<>|~#&;!-+=.: 1a", "www.", "http://", "&lt;"]), max_size=12))
def test_markdown_renders_any_text_as_itself(parts):
    text = "".join(parts)
    assert rendered(markup.markdown(noted(text))).split("\n", 2)[2:] == [one_line(text)] * bool(text.strip())


@given(st.lists(st.sampled_from(["*" * 333, "🚀" * 700, "@here", "word " * 150, "\n", "x"]), max_size=12))
def test_chat_messages_fit_and_lose_nothing(parts):
    messages = markup.chat_messages(noted("".join(parts), gm=True))
    assert all(len(m.encode("utf-16-le")) <= 2 * markup.CHAT_LIMIT and GM_MARK in m for m in messages)
    said = "".join(rendered(message) for message in messages).replace(GM_MARK, "")
    assert "@here" not in said
    assert "".join(said.replace("\u200b", "").split()) == "TitleKind" + "".join("".join(parts).split())


def test_a_long_trip_is_split_between_legs_for_chat():
    messages = exported(chain(40), "itinerary", "chat").decode().split(MESSAGE_BREAK)
    assert len(messages) > 2
    assert all(len(message) <= 2000 and not message.startswith(">") for message in messages)


@pytest.mark.parametrize("format_", READABLE)
def test_the_log_has_every_entry_and_only_the_gms_has_the_checks(format_):
    campaign = flown(chain(5), seed=3)
    first = log.entries(campaign)[1]
    campaign = changing(campaign, first.id, notes="We sang.", gm_notes="They were followed.")
    crew, gm = (" ".join(text_of(campaign, "log", format_, gm=flag).split()) for flag in (False, True))
    assert all(log.heading(campaign, entry) in crew for entry in log.entries(campaign))
    assert "We sang." in crew
    for words in ("They were followed.", "against 15", GM_MARK):
        assert (words in crew, words in gm) == (False, True)
    assert "against 15" not in text_of(campaign, "log", format_, gm=True, throws=False)
    assert "Nothing is logged yet." in text_of(chain(), "log", format_)
