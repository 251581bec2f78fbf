"""Small files of our own in each format, and ways to look at what they become."""

from pathlib import Path

from starnav.model import hexes
from starnav.model.places import hex_label

TAB = """\
# A made-up sector
Sector\tSS\tHex\tName\tUWP\tBases\tRemarks\tZone\tPBG\tAllegiance\tStars
West\tA\t0101\tAster\tA788899-C\tNS\tRi Cp\t\t703\tLeAg\tF7 V M3 V
West\tA\t0102\tBrumé\tX500000-0\t\tBa Va\tR\t010\tNaXX\tD
West\tA\t0304\tCinder Gate\tE560565-6\tS\tDe Ni\tA\t502\tLeAg\tM1 V
West\tD\t3205\tDusk\tC430698-9\t\tDe\t\t610\tImDd\tK9 V
"""
COLUMN = """\
Hex  Name         UWP       Remarks  B  Z PBG A    Stellar
---- ------------ --------- -------- -- - --- ---- ------
0101 Aster        A788899-C Ri Cp    NS - 703 LeAg F7 V M3 V
0102 Brumé        X500000-0 Ba Va    -  R 010 NaXX D
0304 Cinder Gate  E560565-6 De Ni    S  A 502 LeAg M1 V
3205 Dusk         C430698-9 De       -  - 610 ImDd K9 V
"""
SEC = """\
The West
@SUB-SECTOR: sec_A   SECTOR: West
Aster         0101 A788899-C  A Ri Cp              703 Le F7V M3V
Brumé         0102 X500000-0    Ba Va           R  010 Na D
Cinder Gate   0304 E560565-6  S De Ni           A  502 Le M1 V
Dusk          3205 C430698-9    De                 610 Im K9 V
"""
XML = """\
<?xml version="1.0"?>
<Sector Abbreviation="West">
  <Name>Westmark</Name><Name Lang="xx">Other</Name>
  <X>-4</X><Y>-1</Y>
  <Subsectors><Subsector Index="B">Second</Subsector></Subsectors>
  <Allegiances><Allegiance Code="LeAg">The League</Allegiance></Allegiances>
  <Stylesheet>border.LeAg, route.Trade { color: teal; }</Stylesheet>
  <Routes>
    <Route Start="0101" End="0102" Type="Trade"/>
    <!-- <Route Start="0101" End="0304"/> -->
    <Route Start="3205" End="0105" EndOffsetX="+1"/>
    <Route Start="0101" End="0909"/>
  </Routes>
  <Borders><Border Allegiance="LeAg">3004 3104 3204 3305 3306 3206 3106 3005 3004</Border></Borders>
  <Regions><Region Label="The Murk" Color="#123">0505 0604 0705 0706 0606 0506 0505</Region></Regions>
  <Labels><Label Hex="1010" Size="large">The Deep</Label></Labels>
</Sector>
"""
EAST_TAB = "Hex\tName\tUWP\tAllegiance\n0105\tEmber\tB564500-B\tLeAg\n0206\tFallow\tB564500-B\tNa\n"
EAST_XML = """<Sector><Name>Eastmark</Name><X>-3</X><Y>-1</Y><Routes><Route Start="0105" End="0005"/></Routes>
<Borders><Border Label="The League">0004 0105 0106 0005 0004</Border></Borders></Sector>"""
CSV = 'name,x,y,z,secret\nAster,0,0,0,no\n"Brumé, Old",4.5,-2.25,1.5,yes\nCinder,1234.5,7,,\nDusk,3,2,1,\n'
HYG = """\
id,hip,hd,hr,gl,bf,proper,ra,dec,dist,absmag,spect,x,y,z
0,,,,,,Sol,0,0,0,4.85,G2V,0.000005,0,0
1,11,,,,,,17.7603,-28.9362,10,9,M5Ve,-0.548756,-8.734371,-4.838350
2,,22,,Gl  9,,,12.8573,27.1283,30,11,DA2,-26.029984,-5.942291,13.679513
3,33,,,,,,1,1,100000,1,,96000,25000,1700
"""


def swn():
    def entity(name, parent, kind, **members):
        return {"name": name, "parent": parent, "parentEntity": kind, **members}

    tag = {"name": "Cult", "description": "They are watching", "enemies": ["The Abbot"]}
    return {
        "sector": {"s": {"name": "Test", "rows": 10, "columns": 8}},
        "system": {
            "a": entity("Aster", "s", "sector", x=2, y=3),
            "b": entity("Brume", "s", "sector", x=8, y=10, isHidden=True),
        },
        "blackHole": {"h": entity("Maw", "s", "sector", x=1, y=1)},
        "planet": {
            "p": entity("Plain", "a", "system", attributes={"techLevel": "TL4", "tags": [tag]}),
            "q": entity("Quiet", "a", "system", isHidden=True),
        },
        "refuelingStation": {"r": entity("Tap", "q", "planet", attributes={"situation": "Pirates"})},
        "note": {},
    }


def feature(key, coordinates=None, **properties):
    geometry = coordinates and {"type": "Point", "coordinates": coordinates}
    return {"type": "Feature", "id": key, "geometry": geometry, "properties": {"kind": "star"} | properties}


def lane(a, b, key="l"):
    return feature(key, kind="lane", **{"from": a, "to": b})


def hazard(*ring, **properties):
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return feature("h", kind="hazard", **properties) | {"geometry": geometry}


def collection(*features, **head):
    head = {"version": 1, "name": "Example", "grid": "free"} | head
    return {"type": "FeatureCollection", "starnav": head, "features": list(features)}


def named(imported):
    return {star.name: star for star in imported.campaign.stars.values()}


def label_of(campaign, star):
    return hex_label(campaign, *hexes.hex_at(star.x, star.y))


def lanes_of(campaign):
    return {
        "-".join(sorted(campaign.stars[end].name for end in (ln.a, ln.b))) for ln in campaign.lanes.values()
    }


def said(imported):
    return "\n".join(imported.report.text())


REPORTS = Path(__file__).with_name("reports")
