"""The memory of the compiled search: where everything lies, and the bytes of the candidate tables.

A candidate list is a chain of entries. Its first entry sits in the table itself, at an address computed from the known
colours, so no pointer is read on the way. An all-zero entry is an empty list: its piece, 0, is always marked as used.

Each table exists twice. The *full* one lists every piece. The *thin* one is rebuilt whenever the search places a piece
at one depth, the table's *gate*, and leaves out the pieces used so far. Levels past the gate read the thin table, and
skip most used pieces without looking at them.
"""

import itertools
import struct
from typing import NamedTuple

from ...model.pieces import EMPTY, opposite
from ..plan import Known, Plan, TableKey

# An entry: four colours, each times the size of an entry so that it indexes a table as it is; then these.
# PIECE counts from 1.
ENTRY = struct.Struct("<4HHBBI")
PIECE, ROTATION, WEIGHT, NEXT = 8, 10, 11, 12

# A frame, one for each level and then one for each pinned cell: a copy of the entry placed there, and then these.
# Keeping them side by side matters: as separate arrays, their addresses alias in the processor and halve the speed.
# LOOKUP says which of the level's lists the entry came from, and TABLES holds an address for each.
LOOKUPS = 3
FRAME_REST = struct.Struct(f"<IiIIIIiI{LOOKUPS}I4x")
COUNT, ALARM, IS_GATE, WEIGHT_SO_FAR, BREAKS_SO_FAR, QUOTA, ALLOWANCE, LOOKUP, TABLES = range(16, 52, 4)
FRAME = ENTRY.size + FRAME_REST.size

# A record for each table, which tells the program when and how to thin it. A gate is a depth from 1; 0 is none.
RECORD = struct.Struct("<5I")
GATE, HEADS, TAILS, SOURCES, SOURCES_END = range(0, 20, 4)

# The header, which the host and the program share.
DEPTH, DEEPEST, LIST_AT, BUDGET, ZERO = range(0, 20, 4)
USED = 64

# The program reports trails as cell codes: the current one, the deepest, and the solutions of one call.
CODE = 2  # bytes
MAX_SOLUTIONS = 256


def side(index: int) -> int:
    return 2 * index


class Place(NamedTuple):
    """Where the parts of one table start. Each runs up to the next."""

    full: int
    full_tails: int
    sources: int  # every entry again, each list backwards, with the address of its thin list in the place of NEXT
    thin: int
    thin_tails: int


class Layout:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        puzzle = plan.puzzle
        self.stride = puzzle.colors + 1
        self.frames = _aligned(USED + puzzle.grid.size + 1)
        cells = [level.cell for level in plan.levels] + [
            cell for cell, code in enumerate(plan.start.cells) if code != EMPTY
        ]
        self.frame_of = {cell: self.frame(index) for index, cell in enumerate(cells)}
        self.trail = self.frame(len(cells))
        self.deepest_trail = self.trail + CODE * len(cells)
        self.records = _aligned(self.deepest_trail + CODE * len(cells))
        self.size = _aligned(self.records + RECORD.size * len(plan.tables))
        self.places: dict[TableKey, Place] = {}
        for key, table in plan.tables.items():
            heads = ENTRY.size * self.stride ** len(key.sides)
            entries = ENTRY.size * sum(map(len, table.values()))
            *starts, self.size = itertools.accumulate((heads, entries, entries, heads, entries), initial=self.size)
            self.places[key] = Place(*starts)
        self.solutions = self.size
        self.size += CODE * len(plan.levels) * MAX_SOLUTIONS

    def frame(self, depth: int) -> int:
        return self.frames + FRAME * depth

    def color_of(self, known: Known) -> int:
        """The address of the colour that a filled neighbour turns towards us."""
        return self.frame_of[known.neighbour] + side(opposite(known.side))

    def entry(self, code: int, following: int = 0) -> bytes:
        colors = [color * ENTRY.size for color in self.plan.puzzle.faces[code]]
        return ENTRY.pack(*colors, (code >> 2) + 1, code & 3, self.plan.rules.weight(code), following)

    def table(self, key: TableKey, ends: dict[int, int]) -> bytes:
        """The bytes from `full` to `thin`. Notes in `ends`, by the `id` of each list, where its last entry lies."""
        place = self.places[key]
        heads, tails, sources = bytearray(place.full_tails - place.full), bytearray(), bytearray()
        for colors, codes in self.plan.tables[key].items():
            head = ENTRY.size * sum(color * self.stride**i for i, color in enumerate(colors))
            address = 0
            ends[id(codes)] = place.full_tails + len(tails)
            for code in reversed(codes):
                entry = self.entry(code, address)
                address = place.full_tails + len(tails)
                tails += entry
                sources += self.entry(code, place.thin + head)
            heads[head : head + ENTRY.size] = entry
        return bytes(heads + tails + sources)

    def record(self, key: TableKey, gate: int) -> bytes:
        place = self.places[key]
        return RECORD.pack(gate, place.thin, place.thin_tails, place.sources, place.thin)


def _aligned(address: int) -> int:
    return -(-address // 64) * 64
