"""Telling the user of letters that would be drawn as boxes."""

import unicodedata

from starnav.export.gate import Copy
from starnav.model import Feature
from starnav.render.text import has_glyph

_LISTED = 3


def _texts(copy: Copy) -> list[str]:
    campaign, request = copy.campaign, copy.request
    texts = [campaign.settings.name, request.title or ""]
    texts += [record.name for record in campaign.records() if isinstance(record, Feature)]
    if "paper" in request.kind.uses and request.subject != "map":
        from starnav.export.outputs import handout

        texts.append(repr(handout(copy)))  # it spells out every printable letter of every block
    return texts


def font_warning(copy: Copy) -> str:
    """Empty unless the export is drawn, and has letters that no font on this computer covers."""
    if "style" not in copy.request.kind.uses:
        return ""
    letters = sorted(set("".join(_texts(copy))))
    missing = [each for each in letters if not each.isascii() and each.isprintable() and not has_glyph(each)]
    if not missing:
        return ""
    # By name and number, because the letters themselves would be boxes here too.
    scripts = dict.fromkeys(unicodedata.name(each, "unnamed").split()[0] for each in missing)
    return (
        f"No font on this computer has some of the letters ({', '.join(list(scripts)[:_LISTED])}, such as "
        f"U+{ord(missing[0]):04X}), so they are drawn as boxes. Install one that has them, such as Noto"
    )
