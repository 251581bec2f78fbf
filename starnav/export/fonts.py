"""Telling the user of letters that would be drawn as boxes."""

import unicodedata

from starnav.export.gate import Copy
from starnav.export.handout import Handout
from starnav.model import Feature
from starnav.progress import paced
from starnav.render.text import has_glyph

_LISTED = 3


def _texts(copy: Copy, handout: Handout | None) -> list[str]:
    campaign, request = copy.campaign, copy.request
    texts = [campaign.settings.name, request.title or ""]
    texts += [record.name for record in paced(campaign.records()) if isinstance(record, Feature)]
    if (request.subject, request.format) == ("gazetteer", "pdf"):
        records = (record for record in campaign.records() if isinstance(record, Feature))
        texts += [f"{each.notes}{each.gm_notes}{getattr(each, 'facts', '')}" for each in records]
    if handout:
        texts.append(repr(handout))  # it spells out every printable letter of every block
    return texts


def missing_letters(copy: Copy, handout: Handout | None) -> str:
    """A warning, if the map or the handout has letters that no font on this computer covers."""
    letters = sorted(set("".join(text for text in paced(_texts(copy, handout)) if not text.isascii())))
    missing = [each for each in letters if not each.isascii() and each.isprintable() and not has_glyph(each)]
    if not missing:
        return ""
    # By name and number, because the letters themselves would be boxes here too.
    scripts = dict.fromkeys(unicodedata.name(each, "unnamed").split()[0] for each in missing)
    return (
        f"No font on this computer has some of the letters ({', '.join(list(scripts)[:_LISTED])}, such as "
        f"U+{ord(missing[0]):04X}), so they are drawn as boxes. Install one that has them, such as Noto"
    )
