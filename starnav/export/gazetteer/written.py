"""Notes as Markdown for other programs, in which they read just as they do here.

They are written afresh from what was parsed, so that HTML stays text, nothing is fetched, and an unclosed
fence cannot swallow the next page.
"""

import re

from markdown_it.tree import SyntaxTreeNode as Node

from starnav.export.markup import escaped
from starnav.model import Campaign
from starnav.pages import notes

_MARKS = {"em": "*", "strong": "**", "s": "~~"}


def _fence(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _indented(text: str, first: str, others: str) -> str:
    return first + text.replace("\n", f"\n{others}")


def rewritten(campaign: Campaign, text: str, source: str, address: notes.Address) -> str:
    def words(node: Node) -> str:
        inner = "".join(map(words, node.children))
        match node.type:
            case "text":
                core = node.content.strip()
                before, _, after = node.content.partition(core) if core else (node.content, "", "")
                # A "!" at the end would make a picture of a link that follows.
                return before + re.sub(r"!$", r"\\!", escaped(core)) + after
            case "note_link":
                said, feature = notes.link_words(campaign, node.meta, source)
                href = feature and address(feature)
                return f"[{escaped(said)}]({href})" if href else escaped(said)
            case "link":
                return f"[{inner}](<{node.attrs['href']}>)"
            case "code_inline":
                fence = _fence(node.content, 1)
                return f"{fence} {node.content} {fence}"
            case "softbreak" | "hardbreak":
                return "  \n"
        return _MARKS.get(node.type, "") + inner + _MARKS.get(node.type, "")

    def table(node: Node) -> str:
        rows = [
            [re.sub(r"(?<!\\)\|", r"\\|", words(cell)) for cell in row.children]
            for part in node.children
            for row in part.children
        ]
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)

    def blocks(node: Node) -> str:
        return "\n\n".join(map(block, node.children))

    def block(node: Node) -> str:
        match node.type:
            case "heading":
                return f"###### {words(node)}"
            case "blockquote":
                return _indented(blocks(node), "> ", "> ")
            case "bullet_list" | "ordered_list":
                marks = (f"{item.info}. " if item.info else "- " for item in node.children)
                items = zip(node.children, marks, strict=True)
                return "\n".join(_indented(blocks(item), mark, " " * len(mark)) for item, mark in items)
            case "fence":
                fence = _fence(node.content, 3)
                return f"{fence}\n{node.content.rstrip(chr(10))}\n{fence}"
            case "table":
                return table(node)
            case "hr":
                return "***"
        return words(node)

    return blocks(Node(notes.parsed(text))) if text.strip() else ""
