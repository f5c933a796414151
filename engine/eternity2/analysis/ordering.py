"""Chooses a cheap fill order for a partly filled board.

It estimates as Owen does, ways to lay the pieces times the chance that the joins match, but for joins with pinned
neighbours it counts the pieces that really fit. The orders considered peel the empty region one side at a time. The
estimate for a set of filled cells does not depend on their order, so the cheapest peeling is a shortest path.
Standard library only, to start quickly.
"""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator

from ..model.board import Board, loose_by_rim
from ..model.pieces import EMPTY, GREY, opposite

_Peeling = tuple[
    float, float, int, tuple[int, ...]
]  # nodes in all, nodes at its last cell, its cells as bits, in order
_STEPS = 3000  # of the shortest-path search; after that the furthest peeling is finished greedily


def cheap_order(board: Board) -> list[int]:
    grid, faces = board.puzzle.grid, board.puzzle.faces
    empty = [cell for cell, code in enumerate(board.cells) if code == EMPTY]
    loose = {rim: [faces[code] for code in codes] for rim, codes in loose_by_rim(board).items()}
    sides = Counter[tuple[bool, int]]()  # by whether the side runs along the frame, and by colour
    for face in itertools.chain.from_iterable(loose.values()):
        sides[GREY in (face[1], face[3]), face[0]] += face[0] != GREY
    chance = {}
    for along in (False, True):
        counts = [count for (frame, _), count in sides.items() if frame == along]
        chance[along] = sum(n * n for n in counts) / max(1, sum(counts)) ** 2

    kind = {cell: sum(grid.rim(cell)) for cell in empty}
    of_kind = {k: sum(1 << cell for cell in empty if kind[cell] == k) for k in set(kind.values())}
    fitting, joins = {}, {}
    for cell in empty:
        around = [(side, other) for side, other in enumerate(grid.neighbours[cell]) if other is not None]
        known = [(side, board.edges[other][opposite(side)]) for side, other in around if other not in kind]
        count = sum(all(face[side] == color for side, color in known) for face in loose.get(grid.rim(cell), ()))
        fitting[cell] = count / of_kind[kind[cell]].bit_count()
        joins[cell] = [(1 << other, chance[grid.runs_along_rim(cell, side)]) for side, other in around if other in kind]

    def peelings(cost: float, nodes: float, filled: int, order: tuple[int, ...]) -> Iterator[_Peeling]:
        for lines in (rows, rows[::-1], columns, columns[::-1]):
            line = next(cells for mask, cells in lines if mask & ~filled)
            line = [cell for cell in line if not filled >> cell & 1]
            for cells in (line, line[::-1]):
                total, reached, now = cost, nodes, filled
                for cell in cells:
                    reached = min(reached * fitting[cell] * (of_kind[kind[cell]] & ~now).bit_count(), 1e250)
                    for bit, match in joins[cell]:
                        if now & bit:
                            reached *= match
                    total, now = total + reached, now | 1 << cell
                yield total, reached, now, (*order, *cells)

    rows = _lines([[cell for cell in empty if cell // grid.width == row] for row in range(grid.height)])
    columns = _lines([[cell for cell in empty if cell % grid.width == column] for column in range(grid.width)])
    best: _Peeling = (0.0, 1.0, 0, ())
    queue, seen = [best], set[int]()
    while len(seen) < _STEPS and len(best[3]) < len(empty):
        best = heapq.heappop(queue)
        if best[1] <= best[0] / 1000:  # past the peak: the rest costs next to nothing
            break
        if best[2] not in seen and len(best[3]) < len(empty):
            seen.add(best[2])
            for peeling in peelings(*best):
                heapq.heappush(queue, peeling)
    while len(best[3]) < len(empty):
        best = min(peelings(*best), key=lambda peeling: peeling[1])
    return list(best[3])


def _lines(lines: list[list[int]]) -> list[tuple[int, list[int]]]:
    return [(sum(1 << cell for cell in cells), cells) for cells in lines]
