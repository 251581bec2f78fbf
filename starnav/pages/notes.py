"""Notes, which are Markdown with `[[links]]`, as HTML and as plain text."""

from collections.abc import Callable
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

from starnav.model import Campaign, Feature, links
from starnav.model.places import title

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

# The address of a feature's page. With None, a link to it is only its name.
Address = Callable[[Feature], str | None]

_TOP_HEADING = 4  # a note's headings stand below those of the page that holds it


def is_web_link(url: str) -> bool:
    """No other kind of address is ever made a link, or opened."""
    return url.lower().startswith(("http://", "https://", "mailto:"))


def _link_rule(state: "StateInline", silent: bool) -> bool:
    link = links.LINK.match(state.src, state.pos, state.posMax)
    if link:
        if not silent:
            state.push("note_link", "", 0).meta = link.groupdict()
        state.pos = link.end()
    return bool(link)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Lines stay lines and an indent is not code, as in notes that were never meant as Markdown. With no
    # images nothing is fetched, and with no link definitions no line is hidden from the GM who proofreads.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"]).disable(["image", "code", "reference", "lheading"])
    parser.inline.ruler.before("link", "note_link", _link_rule)
    parser.validateLink = is_web_link  # type: ignore[method-assign]
    return parser


def parsed(notes: str) -> list["Token"]:
    return _parser().parse(notes)


def link_words(campaign: Campaign, link: dict[str, Any], source: str) -> tuple[str, Feature | None]:
    """How a link reads, and what it leads to. `link` holds the groups of `links.LINK`."""
    feature = links.resolve(campaign.tables(), link["target"], source)
    return (link["words"] or "").strip() or (title(campaign, feature) if feature else link["target"]), feature


def _dress(token: "Token", campaign: Campaign, source: str, address: Address) -> None:
    if token.type == "note_link":
        words, feature = link_words(campaign, token.meta, source)
        token.type, token.content = "html_inline", escape(words)
        if not feature:
            token.content = f'<span class="dead-link">{token.content}</span>'
        elif href := address(feature):
            token.content = f'<a href="{escape(href)}">{token.content}</a>'
    elif token.type == "link_open":
        token.attrs = {"href": token.attrs["href"], "rel": "noopener noreferrer", "target": "_blank"}
    elif token.type in ("heading_open", "heading_close"):
        token.tag = f"h{min(int(token.tag[1]) + _TOP_HEADING - 1, 6)}"
    elif token.type in ("th_open", "td_open") and token.attrs:
        # A page that allows no inline styles still obeys this.
        token.attrs = {"align": str(token.attrs["style"]).removeprefix("text-align:")}


def as_html(campaign: Campaign, notes: str, source: str, address: Address = lambda _: None) -> str:
    """The notes of the record whose id is `source`. HTML in them comes out as text."""
    if not notes.strip():
        return ""
    tokens = parsed(notes)
    for block in tokens:
        for token in (block, *(block.children or ())):
            _dress(token, campaign, source, address)
    return str(_parser().renderer.render(tokens, _parser().options, {}))


def as_text(campaign: Campaign, notes: str, source: str) -> str:
    """The same without markup, line for line: for a tooltip, a table or a chat."""
    if not notes.strip():
        return ""
    lines: list[str] = []
    bullet, last_line = "", 0
    for block in parsed(notes):
        if block.type == "list_item_open":
            bullet = f"{block.info}. " if block.info else "• "
        elif block.type == "fence":
            lines.append(block.content.rstrip("\n"))
        elif block.type == "inline":
            text = "".join(_words(token, campaign, source) for token in block.children or ())
            first, end = block.map or (last_line, last_line)
            if lines and first < last_line:  # the next cell of a table's row
                lines[-1] += f" · {text}"
            else:
                lines.append(bullet + text)
            bullet, last_line = "", end
    return "\n".join(lines)


def unlinked(campaign: Campaign, notes: str, source: str) -> str:
    """The notes as they were typed, but with each link as its words: for a program or a spreadsheet."""
    return links.LINK.sub(lambda link: link_words(campaign, link.groupdict(), source)[0], notes)


def _words(token: "Token", campaign: Campaign, source: str) -> str:
    if token.type == "note_link":
        return link_words(campaign, token.meta, source)[0]
    return "\n" if token.type in ("softbreak", "hardbreak") else token.content
