"""The work that a large map may take before its answer is partial. Counts, so that answers repeat."""

ALWAYS_EXACT = 2000  # stars: a map of up to this many has no budget

# For the options of one stretch.
OPTION_NODES = 7000  # stars in play, where legs are too many to list
OPTION_PAIRS = 4_000_000  # and legs among them to test for hazards
OPTION_LEGS = 5_000_000  # in play; with fuel, moves
OPTION_LABELS = 2_500_000  # twice the most measured, on a fuel trip across a spiral of 10,000 stars
# A map of more stars gives up sooner. The options across it are too many and too long for any budget.
VAST, VAST_LEGS, VAST_LABELS = 20_000, 300_000, 300_000
WEIGHTED_SUMS = 9  # the searches that stand in when one of those runs out

# With fuel. A search may visit this many nodes before scipy counts the fuel too.
FUEL_VISITS, FUEL_VISITS_A_STAR = 200, 0.004
FEW_FUEL_MOVES = 150_000  # it is quicker to list this many than to pick the stars in play
FUEL_MOVES = 30_000_000  # the most that are ever listed
ORDER_SUMS = 2e9  # for the best order of waypoints

# What "no route" tries.
ADVISED_TANK = 100  # units
ADVISED_AREA = 25_000  # square parsecs, for stops in deep space

REACH_PAIRS = 4.5e7  # pairs priced, where legs are too many to list
