"""Drives the emitted program: copies a search's state in and out, and keeps its gates tuned."""

import struct
from collections.abc import Sequence

from ...model.pieces import EMPTY
from ..plan import Plan
from ..python_backend import PythonBackend
from ..state import State, Trail
from . import layout as at
from .emitter import emit
from .gates import Gates
from .hosts import instantiate
from .layout import Layout

_MAX_BUDGET = 2**30  # the program counts in 32 bits
_WORDS = at.FRAME // 4


class CompiledBackend:
    def __init__(self, plan: Plan, state: State) -> None:
        self.plan = plan
        self.state = state
        self._layout = layout = Layout(plan)
        self._instance = instantiate(emit(layout))
        self._ends: dict[int, int] = {}
        for key, place in layout.places.items():
            self._instance.write(place.full, layout.table(key, self._ends))
        for cell, code in enumerate(plan.start.cells):
            if code != EMPTY:
                self._instance.write(layout.frame_of[cell], layout.entry(code))
        self._gates = Gates(plan)
        self._loaded: tuple[object, ...] | None = None

    def advance(self, budget: int, wanted: int) -> list[Trail]:
        """As `PythonBackend.advance`."""
        state, found = self.state, list[Trail]()
        last_node = sum(state.nodes_per_depth) + budget
        while (left := last_node - sum(state.nodes_per_depth)) and not (state.exhausted or 0 < wanted == len(found)):
            if state.taken_back is None:
                found += self._run(min(left, _MAX_BUDGET), min(wanted - len(found), at.MAX_SOLUTIONS))
            else:  # left there by single steps; the program can only start from a placement
                found += PythonBackend(self.plan, state).advance(1, wanted)
        return found

    def _run(self, budget: int, wanted: int) -> list[Trail]:
        state, layout = self.state, self._layout
        list_at = len(self.plan.levels) if wanted else 0
        if self._loaded != self._signature(list_at):
            self._load(list_at)
        depth = self._instance.call("run", budget, self._gates.allowance(budget), wanted)

        frames = bytearray(self._instance.read(layout.frames, layout.frame(len(self.plan.levels))))
        words = memoryview(frames).cast("I")
        counts = words[at.COUNT // 4 :: _WORDS].tolist()
        words[at.COUNT // 4 :: _WORDS] = memoryview(bytes(4 * len(counts))).cast("I")
        self._instance.write(layout.frames, bytes(frames))
        state.nodes_per_depth = [a + b for a, b in zip(state.nodes_per_depth, counts, strict=True)]
        if depth:
            state.trail = self._codes(layout.trail, depth)
        else:
            state.trail, state.exhausted = state.trail[: state.floor], True
        (deepest,) = struct.unpack("<I", self._instance.read(at.DEEPEST, at.DEEPEST + 4))
        if deepest > len(state.deepest):
            state.deepest = self._codes(layout.deepest_trail, deepest)
        self._loaded = self._signature(list_at)
        self._gates.observe(counts)
        codes = self._codes(layout.solutions, counts[-1] * list_at)
        return [tuple(codes[start : start + list_at]) for start in range(0, len(codes), len(counts))]

    def _codes(self, address: int, count: int) -> list[int]:
        return list(struct.unpack(f"<{count}H", self._instance.read(address, address + at.CODE * count)))

    def _signature(self, list_at: int) -> tuple[object, ...]:
        state = self.state
        return tuple(state.trail), state.floor, state.allowance, len(state.deepest), list_at, self._gates.chosen

    def _load(self, list_at: int) -> None:
        plan, state, layout, gates = self.plan, self.state, self._layout, self._gates.chosen
        cells = plan.board(state.trail).cells
        totals, rules = plan.totals(state.trail, cells), plan.rules
        frames = bytearray()
        for depth, level in enumerate(plan.levels):
            entry, number, so_far = bytes(at.ENTRY.size), 0, (0, 0)
            if depth < len(state.trail):
                (entry, number), so_far = self._cursor(depth, cells), totals[depth + 1]
            tables = [0] * at.LOOKUPS
            for index, lookup in enumerate(level.lookups):
                place, thinned = layout.places[lookup.table], lookup.table in gates and gates[lookup.table] <= depth
                tables[index] = place.thin if thinned else place.full
            is_gate = depth + 1 in gates.values()
            alarm = depth >= len(state.deepest) or depth + 1 == list_at or is_gate
            limits = (
                rules.quota[depth] if depth < len(rules.quota) else 0,
                state.allowance[depth] if state.allowance else rules.allowed(depth),
            )
            frames += entry + at.FRAME_REST.pack(0, -alarm, is_gate, *so_far, *limits, number, *tables)
        self._instance.write(layout.frames, bytes(frames))
        self._instance.write(layout.records, b"".join(layout.record(key, gates.get(key, 0)) for key in layout.places))
        self._instance.write(at.DEPTH, struct.pack("<3I", len(state.trail), len(state.deepest), list_at))
        for gate in set(gates.values()):
            self._mark_used(state.trail[:gate])
            self._instance.call("thin", gate)
        self._mark_used(state.trail)

    def _cursor(self, depth: int, cells: Sequence[int]) -> tuple[bytes, int]:
        """The entry placed at this depth, linked to the rest of its list, and the number of that list."""
        code, lookups = self.state.trail[depth], self.plan.levels[depth].lookups
        if depth < self.state.floor:
            return self._layout.entry(code), len(lookups) - 1
        lists = (self.plan.listed(lookup, cells) for lookup in lookups)
        number, listed = next((number, listed) for number, listed in enumerate(lists) if code in listed)
        later = len(listed) - 1 - listed.index(code)
        return self._layout.entry(code, self._ends[id(listed)] + at.ENTRY.size * (later - 1) if later else 0), number

    def _mark_used(self, codes: list[int]) -> None:
        used = bytearray(b"\1" + bytes(self.plan.puzzle.grid.size))
        for code in codes:
            used[(code >> 2) + 1] = 1
        self._instance.write(at.USED, bytes(used))
