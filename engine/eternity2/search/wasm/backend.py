"""Drives the emitted program: copies a search's state in and out, and keeps its gates tuned."""

import struct

from ..plan import Plan
from ..python_backend import PythonBackend
from ..state import State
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
        self._following: dict[tuple[int, int], int] = {}
        for key, place in layout.places.items():
            self._instance.write(place.full, layout.table(key, self._following))
        for clue in plan.puzzle.clues:
            self._instance.write(layout.frame_of[clue.cell], layout.entry(clue.code))
        self._gates = Gates(plan)
        self._loaded: tuple[object, ...] | None = None

    def advance(self, budget: int, stop_at_solution: bool) -> None:
        """Search until the `budget`-th placement, a solution if asked, or the end of the tree."""
        state = self.state
        stop_at = len(self.plan.levels) if stop_at_solution else 0
        while budget and not state.exhausted:
            if state.taken_back is None:
                budget -= self._run(min(budget, _MAX_BUDGET), stop_at)
            else:  # left there by single steps; the program can only start from a placement
                PythonBackend(self.plan, state).advance(1, stop_at_solution)
                budget -= 1
            if stop_at and len(state.trail) == stop_at:
                return

    def _run(self, budget: int, stop_at: int) -> int:
        state, layout = self.state, self._layout
        if self._loaded != self._signature(stop_at):
            self._load(stop_at)
        depth = self._instance.call("run", budget, self._gates.allowance(budget))

        frames = bytearray(self._instance.read(layout.frames, layout.frame(len(self.plan.levels))))
        words = memoryview(frames).cast("I")
        counts = words[at.COUNT // 4 :: _WORDS].tolist()
        words[at.COUNT // 4 :: _WORDS] = memoryview(bytes(4 * len(counts))).cast("I")
        self._instance.write(layout.frames, bytes(frames))
        state.nodes_per_depth = [a + b for a, b in zip(state.nodes_per_depth, counts, strict=True)]
        if depth:
            state.trail = memoryview(frames).cast("H")[at.CODE // 2 :: at.FRAME // 2][:depth].tolist()
        else:
            state.trail, state.exhausted = state.trail[: state.floor], True
        (deepest,) = struct.unpack("<I", self._instance.read(at.DEEPEST, at.DEEPEST + 4))
        if deepest > len(state.deepest):
            saved = self._instance.read(layout.deepest_trail, layout.deepest_trail + 2 * deepest)
            state.deepest = list(struct.unpack(f"<{deepest}H", saved))
        self._loaded = self._signature(stop_at)
        self._gates.observe(counts, budget)
        return sum(counts)

    def _signature(self, stop_at: int) -> tuple[object, ...]:
        return tuple(self.state.trail), self.state.floor, len(self.state.deepest), stop_at, self._gates.chosen

    def _load(self, stop_at: int) -> None:
        plan, state, layout, gates = self.plan, self.state, self._layout, self._gates.chosen
        cells = plan.board(state.trail).cells
        frames = bytearray()
        for depth, level in enumerate(plan.levels):
            entry = bytes(at.ENTRY.size)
            if depth < len(state.trail):
                code = state.trail[depth]
                listed = plan.candidates(depth, cells)
                entry = layout.entry(code, self._following[id(listed), code] if depth >= state.floor else 0)
            place = layout.places[level.table]
            table = place.thin if level.table in gates and gates[level.table] <= depth else place.full
            is_gate = depth + 1 in gates.values()
            alarm = depth >= len(state.deepest) or depth + 1 == stop_at or is_gate
            frames += entry + struct.pack("<IIiI", table, 0, -alarm, is_gate)
        self._instance.write(layout.frames, bytes(frames))
        self._instance.write(layout.records, b"".join(layout.record(key, gates.get(key, 0)) for key in layout.places))
        self._instance.write(at.DEPTH, struct.pack("<3I", len(state.trail), len(state.deepest), stop_at))
        for gate in set(gates.values()):
            self._mark_used(state.trail[:gate])
            self._instance.call("thin", gate)
        self._mark_used(state.trail)

    def _mark_used(self, codes: list[int]) -> None:
        used = bytearray(b"\1" + bytes(self.plan.puzzle.grid.size))
        for code in codes:
            used[(code >> 2) + 1] = 1
        self._instance.write(at.USED, bytes(used))
