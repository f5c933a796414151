"""What each placement weighs, and how much weight a board must hold at each depth to be worth going on with.

The method is Joshua Blackwood's: use up three colours early, so that the pieces left at the end fit more easily.
"""

import bisect
import itertools
from collections.abc import Sequence
from fractions import Fraction

from ..model.puzzle import Puzzle
from .schedule import has_easy_frame, side_counts

_FEWEST_CELLS = 140

# Blackwood's quota of favoured sides: from each index on, a value there and a slope.
_BLACKWOOD = (
    (0, 0, Fraction(0)),
    (16, 0, Fraction("2.8")),
    (26, 28, Fraction("1.43333")),
    (56, 71, Fraction("0.9")),
    (76, 89, Fraction("0.6538")),
    (102, 106, 1 / Fraction("4.4615")),
)
BLACKWOOD_CELLS = 161

# A side that faces up or right commits the neighbour still to come, so it counts for more than one already matched.
_BY_SIDE = (3, 3, 1, 1)
_FAVOURED, _FOURTH = 4, 1

# Our quotas on the official set: the weight of all its free pieces, and the least weight after every fourth cell.
# They are the cut-offs of a beam search some 10^9 boards wide, estimated by sampling it, and then adjusted by timed
# hunts, so that the tree is about as wide at every depth. One that is 1% stricter finds several times fewer boards.
_STEP = 4
_ONE_CLUE = 1068, (
    0, 0, 136, 195, 253, 312, 366, 406, 458, 502, 543, 571, 610, 643, 674, 696,
    729, 754, 778, 795, 820, 842, 861, 875, 895, 906, 906, 910, 929, 943, 944, 953,
    968, 979, 985, 990, 1000, 1003, 1006, 1009, 1017, 1019, 1021, 1023, 1025, 1028, 1030, 1032,
)  # fmt: skip
_FIVE_CLUES = 1042, (
    0, 0, 0, 0, 198, 262, 321, 376, 389, 389, 455, 480, 532, 572, 609, 635,
    668, 696, 724, 743, 770, 792, 813, 826, 847, 860, 860, 865, 891, 898, 898, 904,
    921, 933, 934, 940, 948, 951, 954, 955, 960, 961, 962, 964, 965, 967, 968, 970,
)  # fmt: skip


def blackwood_quota(index: int) -> int:
    start, value, slope = _BLACKWOOD[max(0, bisect.bisect_left([row[0] for row in _BLACKWOOD], index) - 1)]
    return int(value + slope * (index - start))


def favoured_colors(puzzle: Puzzle) -> tuple[int, ...]:
    """One frame colour and two inner ones that crowd onto the fewest pieces for their number of sides."""
    frame, inner = side_counts(puzzle)
    if puzzle.grid.size < _FEWEST_CELLS or len(frame) < 3 or not 12 <= len(inner) <= 30 or not has_easy_frame(puzzle):
        return ()
    carriers = {color: {n for n, piece in enumerate(puzzle.pieces) if color in piece} for color in frame + inner}

    def spread(colors: Sequence[int]) -> float:
        return len(set().union(*(carriers[c] for c in colors))) / sum(frame[c] + inner[c] for c in set(colors))

    pairs = sorted(itertools.combinations(sorted(inner), 2), key=spread)[:20]
    triples = sorted(((color, *pair) for color in sorted(frame) for pair in pairs), key=spread)[:2]
    if len(puzzle.clues) > 1:
        return triples[0]
    # A full quota leaves no slack for a colour that a lone clue holds back, so the runner-up may serve better.
    held = {color for clue in puzzle.clues for color in puzzle.pieces[clue.piece]}
    return min(triples, key=lambda triple: len(held.intersection(triple)))


def weights(puzzle: Puzzle, colors: Sequence[int]) -> list[int]:
    """For each cell code. The inner colour that is scarcest on the other pieces weighs a little too."""
    value = dict.fromkeys(colors, _FAVOURED)
    if colors:
        plain = [piece for piece in puzzle.pieces if value.keys().isdisjoint(piece)]
        others = sorted(side_counts(puzzle)[1].keys() - value.keys())
        value[min(others, key=lambda color: sum(color in piece for piece in plain))] = _FOURTH
    return [sum(value.get(color, 0) * n for color, n in zip(face, _BY_SIDE, strict=True)) for face in puzzle.faces]


def least_weights(puzzle: Puzzle, by_code: Sequence[int], indexes: Sequence[int], strictness: float) -> list[int]:
    """The quota for the first free cells, which stand at these `indexes` of the order, scaled to this puzzle."""
    total, knots = _ONE_CLUE if len(puzzle.clues) <= 1 else _FIVE_CLUES
    pinned = {clue.piece for clue in puzzle.clues}
    scale = strictness * sum(weight for code, weight in enumerate(by_code) if code >> 2 not in pinned) / 4 / total
    curve = [a + (b - a) * (n + 1) / _STEP for a, b in itertools.pairwise((0, *knots)) for n in range(_STEP)]
    positions = [index * 256 // puzzle.grid.size for index in indexes]
    return [int(scale * curve[position]) for position in positions if position < len(curve)]
