"""The names that people use for real stars: "Tau Ceti" for a catalogue's "52Tau Cet"."""

import re

_LETTERS = (
    "Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho Sigma Tau "
    "Upsilon Phi Chi Psi Omega"
)
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"
_LETTER_NAMES = {
    key: name
    for name, sign in zip(_LETTERS.split(), _GREEK, strict=True)
    for key in (name.lower(), name[:3].lower(), sign)
}
_CONSTELLATIONS = """And Andromedae,Ant Antliae,Aps Apodis,Aqr Aquarii,Aql Aquilae,Ara Arae,Ari Arietis
Aur Aurigae,Boo Bootis,Cae Caeli,Cam Camelopardalis,Cnc Cancri,CVn Canum Venaticorum,CMa Canis Majoris
CMi Canis Minoris,Cap Capricorni,Car Carinae,Cas Cassiopeiae,Cen Centauri,Cep Cephei,Cet Ceti
Cha Chamaeleontis,Cir Circini,Col Columbae,Com Comae Berenices,CrA Coronae Australis,CrB Coronae Borealis
Crv Corvi,Crt Crateris,Cru Crucis,Cyg Cygni,Del Delphini,Dor Doradus,Dra Draconis,Equ Equulei,Eri Eridani
For Fornacis,Gem Geminorum,Gru Gruis,Her Herculis,Hor Horologii,Hya Hydrae,Hyi Hydri,Ind Indi,Lac Lacertae
Leo Leonis,LMi Leonis Minoris,Lep Leporis,Lib Librae,Lup Lupi,Lyn Lyncis,Lyr Lyrae,Men Mensae
Mic Microscopii,Mon Monocerotis,Mus Muscae,Nor Normae,Oct Octantis,Oph Ophiuchi,Ori Orionis,Pav Pavonis
Peg Pegasi,Per Persei,Phe Phoenicis,Pic Pictoris,Psc Piscium,PsA Piscis Austrini,Pup Puppis,Pyx Pyxidis
Ret Reticuli,Sge Sagittae,Sgr Sagittarii,Sco Scorpii,Scl Sculptoris,Sct Scuti,Ser Serpentis,Sex Sextantis
Tau Tauri,Tel Telescopii,Tri Trianguli,TrA Trianguli Australis,Tuc Tucanae,UMa Ursae Majoris
UMi Ursae Minoris,Vel Velorum,Vir Virginis,Vol Volantis,Vul Vulpeculae"""
_GENITIVES = {
    key.lower(): entry[4:] for entry in re.split("[,\n]", _CONSTELLATIONS) for key in (entry[:3], entry[4:])
}
# A Flamsteed number, a Bayer letter with its index, and the constellation. Either of the first two may do.
_DESIGNATION = re.compile(
    rf"(\d{{1,3}})? ?(?:({'|'.join(_LETTER_NAMES)})[ -]?(\d)?)? ?([a-z]{{3,}}(?: [a-z]{{4,}})?)"
)
_GLIESE = re.compile(r"(?:gl|gj|gliese) ?(\d[\d.]*) ?([a-d])?")


def spelt_out(label: str) -> list[str]:
    """Each way to say a Bayer, Flamsteed or Gliese designation, the usual one first. None for other text."""
    text = " ".join(label[:60].lower().split())
    if gliese := _GLIESE.fullmatch(text):
        number, part = f"Gliese {gliese[1]}", (gliese[2] or "").upper()
        return [f"{number} {part}".strip(), *([number] if part == "A" else [])]
    match = _DESIGNATION.fullmatch(text)
    if not match or not (genitive := _GENITIVES.get(match[4])):
        return []
    names = []
    if letter := _LETTER_NAMES.get(match[2]):
        if index := match[3]:
            names += [f"{letter} {index} {genitive}", f"{letter} {genitive} {chr(ord('@') + int(index))}"]
        if index in (None, "1"):
            names.append(f"{letter} {genitive}")
    return [*names, f"{match[1]} {genitive}"] if match[1] else names
