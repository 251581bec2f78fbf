"""The work that a large map may take before its answer is partial. Counts, so that answers repeat."""

ALWAYS_EXACT = 2000  # stars: a map of up to this many has no budget

# For the options of one stretch.
OPTION_NODES = 700  # stars in play, where legs are too many to list
OPTION_LEGS = 100_000
OPTION_LABELS = 20_000
WEIGHTED_SUMS = 9  # the searches that stand in when one of those runs out

REACH_PAIRS = 5e7  # pairs priced, where legs are too many to list
