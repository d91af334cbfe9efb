"""The measured sizes at which one way to search overtakes another. None of them changes an answer.

Work is counted in cells: one is the time that a plain breadth-first search spends on a cell.
The wall kernels' own numbers are compiled in, from _core/walls/tuning.pxd.
"""

# Which kernel is tried first.
SMALL_GRID = 1024  # On so few cells, handing over to a second kernel would take longer than finishing.
QUICK_TO_PACK = 2**20  # Cells that the jump kernel packs into bits however short the way is.
CELLS_PACKED_PER_SEARCHED = 16  # Past that, the square between the ends must pay for the packing.
MOST_LAYERS = 12  # Past this budget, labels are faster than a layer for each amount.
MOST_LAYERS_IN_FIELD = 16  # Tolls speed labels up only toward a goal.
MOST_STATES = 255  # With more, finding the dominated ones takes too long, and layers then lose to labels.
MOST_COSTS = 32  # The general kernel looks through a queue for each distinct cost.
MOST_WALLS_IN_ROUTE = 8  # The general kernel finds a route through more walls faster than the wall kernels.
FEW_CELLS_TO_AIM = 2048  # On a smaller grid, a batch gains less by aiming than that takes to set up.
FEW_CELLS_TO_STACK = 2**14  # One search of a grid this small is mostly Python, so a batch takes many at once.

# Several starts or goals.
FEW_ENDS = 64  # So many ends, or pairs of them, are never too many.
CELLS_PER_RANKED_END = 2
CELLS_PER_RANKED_PAIR = 16
NEARLY_STRAIGHT, SLIGHT_DETOUR = 1.02, 4  # With more pairs, the nearest must have a route this direct.
CELLS_PER_FLOODED_END = 32  # The flood kernel takes its ends one by one, from Python.
FEW_DETOUR_FIELDS, MOST_DETOUR_FIELDS = 2, 16  # The detour kernel fills a field from one start at a time.

# The work of setting one search up: so many cells, and one for so many cells of the grid.
DETOUR_SETUP, CELLS_PER_DETOUR_SETUP = 4000, 32
GENERAL_SETUP, CELLS_PER_GENERAL_SETUP = 1500, 64
JUMP_SETUP = 500

# Pairs of a batch that share an end are answered by one field, if their searches would add up to more.
FEWEST_PAIRS_FOR_FIELD = 3
PAIR_SETUP, FIELD_SETUP = 1500, 20_000
AIMED_SHARE = 1 / 16  # Of the cells around its start that a search with no heuristic would visit.

# The wall kernels first check that an end is not shut in, if the ends are far apart on a large grid.
FAR_APART, LARGE_GRID, SHUT_IN_MARGIN = 100, 20_000, 48

# The general kernel stops aiming once a route has made a long detour, as it must in corridors.
SHORT_DETOUR = 32  # Moves.
PATIENCE_WITH_MANY_COSTS = 8  # Their heuristic is looser, and dropping it saves less.

# Dominated states are looked for if that is little work, or little beside the nodes to be searched.
SLIGHT_DOMINANCE_WORK, NODES_PER_DOMINANCE_WORK = 4000, 4

# The bucket kernel is faster with small pages of memory if the ends are within so many cells.
NEAR = 16

# A label search turns to tolls after so many labels, and one more for so many nodes.
FIRST_LABELS, NODES_PER_FIRST_LABEL = 5000, 32
