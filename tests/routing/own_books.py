"""A GM's own rulebooks, each awkward for the solver in its own way."""

from starnav.rules import built_in

_RANGE = """
range = "range"
[stats.range]
label = "Range"
field = "range"
min = 0.000001
"""
_CHECK = """
[steps.throw]
kind = "check"
name = "Throw"
dice = "2d6"
modifiers = { "Hazards" = "penalty", "Lane" = "lane + lane_modifier" }
at_least = "%s"
success = "on_time"
failure = "%s"
[steps.quick]
name = "Swept along"
mishap = true
factor = 0.5
[steps.astray]
name = "Astray"
mishap = true
fate = "diverted"
"""

# Time by the destination's tag, and no way out of a port with a tag.
BY_TAG = f"""name = "by-tag"
{_RANGE}
[ways.sail]
name = "Sail"
hours = "if(to_tag('water'), 24, if(to_tag('fuel'), 72, 120)) + 5 * distance * from_tag('gas giant')"
start = ["throw"]
barred = [{{ when = "from_tag('reef') and to_tag('water')", reason = "the tide is against it" }}]
{_CHECK % ("6", "quick")}
"""

# Long legs are cheap by the parsec, and past some length they never arrive.
BY_STEPS = f"""name = "by-steps"
{_RANGE}
[ways.leap]
name = "Leap"
hours = "if(steps == 3, 20, 30 * steps)"
start = ["throw"]
[ways.crawl]
name = "Crawl"
hours = "10 + 90 * distance"
lanes = false
start = ["no_roll"]
{_CHECK % ("3 + 2 * steps", "astray")}
"""

# Short legs are cheap by the parsec, and every distance has its own price.
CURVED = f"""name = "curved"
{_RANGE}
[ways.burn]
name = "Burn"
hours = "7 + 11 * distance * distance"
start = ["throw"]
{_CHECK % ("if(distance > 2.2, 8, 5)", "quick")}
"""

# Long legs are cheap by the parsec, and the dice are the same for all.
THRUST = f"""name = "thrust"
{_RANGE}
[ways.burn]
name = "Burn"
hours = "100 * distance / (1 + distance) + steps"
start = ["throw"]
{_CHECK % ("6", "quick")}
"""

# Several spaces, with a tank, and no limit on range but the ship's.
FUELLED_DARK_STARS = (
    built_in("dark-stars").text
    + """
[stats.tank]
label = "Tank"
kind = "whole"
default = 2
max = 9
[stats.fuel]
label = "Fuel"
kind = "whole"
default = "tank"
max = "tank"
[fuel]
unit = "cell"
tank = "tank"
aboard = "fuel"
burn = "if(lane, 0, 1)"
[fuel.sources]
dock = { name = "Dock", tags = ["fuel"], price = 40, hours = 2 }
sun = { name = "Sun", tags = ["water"], hours = 30 }
"""
)

OWN = {
    "by-tag": BY_TAG,
    "by-steps": BY_STEPS,
    "curved": CURVED,
    "thrust": THRUST,
    "fuelled-dark-stars": FUELLED_DARK_STARS,
}
