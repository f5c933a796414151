"""Writes the search program: one nested loop for each level of the plan, and a small driver around the nest.

The code holds addresses only. Pieces, clue colours and limits are in memory, so plans of one shape share a module.
"""

from ...model.pieces import opposite
from ..plan import Known, Lookup
from . import layout as at
from .assembler import Expr, Function, Value, call, load, module, select
from .layout import Layout

_NEST, _THIN = 0, 1  # function indexes


def emit(layout: Layout) -> bytes:
    return module([_Nest(layout).function, _thin(layout), _run(layout)], layout.size)


class _Nest:
    """`nest(replay, budget)`: walks back down through `replay` saved frames, then searches.

    It returns right after a placement, with the new depth, if the budget is spent or that level's alarm is set. It
    returns 0 once the tree is exhausted. BUDGET then holds what is left. The budget is one less than the nodes
    allowed, and an alarm is negative, so a single test of a sign covers both.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.levels = layout.plan.levels
        self.function = f = Function("nest", 2)
        self.replay, self.budget = f.parameters
        self.weight, self.breaks, self.lookup = f.local(), f.local(), f.local()
        self.entry, self.piece, self.following, self.carried, self.reached = (f.local() for _ in range(5))

        # Read, not written as constants: Cranelift would hoist a copy of each out of every loop, and spill them all.
        self.taken, self.free = f.local(), f.local()
        f.set(self.taken, load(at.USED, size=1))
        f.set(self.free, load(at.ZERO))

        with f.block() as self.leave:
            loops = [self._descend(depth) for depth in range(len(self.levels))]
            for depth in reversed(range(len(self.levels))):
                self._take_back(depth, loops[depth])
            f.set(self.reached, 0)
        f.store(at.BUDGET, self.budget)
        f.finish(self.reached)

    def _descend(self, depth: int) -> int:
        """Open this level's loop and place its next candidate. What is emitted next runs with that piece down."""
        f, frame = self.function, self.layout.frame(depth)
        self._start_list(depth, 0)
        dead_end = f.open_block()
        level = f.open_loop()
        with f.block() as placed:
            with f.when(self.replay, rarely=True):
                f.set(self.replay, self.replay - 1)
                self._carry(depth, frame)
                f.jump(placed)
            self._find(depth, dead_end)
            self._carry(depth, self.entry)
            self._place(depth)
        return level

    def _start_list(self, depth: int, number: int) -> None:
        lookups, address = self.levels[depth].lookups, load(self.layout.frame(depth) + at.TABLES + 4 * number)
        for index, known in reversed(list(enumerate(lookups[number].keys))):
            carried = number == 0 and known == self._carried_key(depth)
            color = self.carried if carried else load(self.layout.color_of(known), size=2)
            address += color * self.layout.stride if index else color
        self.function.set(self.entry, address)
        if len(lookups) > 1:
            self.function.set(self.lookup, number)

    def _carried_key(self, depth: int) -> Known | None:
        """The key that comes from the piece just placed. It is on the critical path, so it stays in a register."""
        keys = self.levels[depth].lookups[0].keys if 0 < depth < len(self.levels) else ()
        return keys[0] if keys and keys[0].neighbour == self.levels[depth - 1].cell else None

    def _carry(self, depth: int, entry: Value) -> None:
        if known := self._carried_key(depth + 1):
            self.function.set(self.carried, load(at.side(opposite(known.side)), entry, 2))

    def _find(self, depth: int, dead_end: int) -> None:
        """Go on from `entry` to a candidate that fits, through the rest of its list and then the later lists."""
        f, lookups = self.function, self.levels[depth].lookups
        with f.block() as found:
            if len(lookups) == 1:
                self._scan(depth, lookups[0], found, dead_end, dead_end)
            else:
                self._scan_each(depth, found, dead_end)
            f.jump(dead_end)

    def _scan_each(self, depth: int, found: int, dead_end: int) -> None:
        f, lookups = self.function, self.levels[depth].lookups
        for number, lookup in enumerate(lookups):
            with f.when(self.lookup.eq(number)):
                with f.block() as spent:
                    f.jump(spent, self.entry.is_zero())
                    self._scan(depth, lookup, found, spent, dead_end)
                if number + 1 < len(lookups):
                    self._start_list(depth, number + 1)

    def _scan(self, depth: int, lookup: Lookup, found: int, spent: int, dead_end: int) -> None:
        f, rules, level = self.function, self.layout.plan.rules, self.levels[depth]
        if rules.allowed(depth):
            f.set(self.breaks, self._so_far(depth, at.BREAKS_SO_FAR) + bool(lookup.broken))
            f.jump(dead_end, self.breaks.gt(load(self.layout.frame(depth) + at.ALLOWANCE)))
        with f.loop() as scan:
            f.set(self.piece, load(at.PIECE, self.entry, 2))
            f.set(self.following, load(at.NEXT, self.entry))
            refused = load(at.USED, self.piece, 1)
            for known in level.checks:
                if not known.breakable:
                    refused |= self._differs(known)
            if lookup.broken:
                refused |= self._differs(lookup.broken).is_zero()
            if any(known.breakable for known in level.checks):
                refused |= self._breaks_too_many(depth, lookup)
            if depth < len(rules.quota):
                f.set(self.weight, self._so_far(depth, at.WEIGHT_SO_FAR) + load(at.WEIGHT, self.entry, 1))
                if rules.quota[depth]:  # the list is in order of weight, so after one falls short the rest does
                    f.jump(spent, self.weight.lt(load(self.layout.frame(depth) + at.QUOTA)))
            f.jump(found, refused.is_zero())
            f.set(self.entry, self.following)
            f.jump(scan, self.entry)
            f.jump(spent)

    def _breaks_too_many(self, depth: int, lookup: Lookup) -> Expr:
        f, rules = self.function, self.layout.plan.rules
        allowance, before = load(self.layout.frame(depth) + at.ALLOWANCE), self._so_far(depth, at.BREAKS_SO_FAR)
        checked = (self._differs(known).ne(0) for known in self.levels[depth].checks if known.breakable)
        f.set(self.breaks, sum(checked, before + bool(lookup.broken)))
        return self.breaks.gt(allowance) | (self.breaks - before).gt(rules.at_once(depth))

    def _differs(self, known: Known) -> Expr:
        return load(at.side(known.side), self.entry, 2) ^ load(self.layout.color_of(known), size=2)

    def _so_far(self, depth: int, total: int) -> Expr:
        return load(self.layout.frame(depth - 1) + total if depth else at.ZERO)

    def _place(self, depth: int) -> None:
        f, frame = self.function, self.layout.frame(depth)
        f.store(frame, load(0, self.entry, 8), size=8)
        # Field by field: a load is forwarded fastest from a store of its own size.
        f.store(frame + at.PIECE, self.piece, size=2)
        f.store(frame + at.ROTATION, load(at.ROTATION, self.entry, 2), size=2)
        f.store(frame + at.NEXT, self.following)
        if len(self.levels[depth].lookups) > 1:
            f.store(frame + at.LOOKUP, self.lookup)
        if depth < len(self.layout.plan.rules.quota):
            f.store(frame + at.WEIGHT_SO_FAR, self.weight)
        if self.layout.plan.rules.allowed(depth):
            f.store(frame + at.BREAKS_SO_FAR, self.breaks)
        f.store(at.USED, self.taken, self.piece, 1)
        f.store(frame + at.COUNT, load(frame + at.COUNT) + 1)
        f.set(self.budget, self.budget - 1)
        with f.when((self.budget | load(frame + at.ALARM)).lt(0), rarely=True):
            f.set(self.reached, depth + 1)
            f.jump(self.leave)

    def _take_back(self, depth: int, level: int) -> None:
        f, frame = self.function, self.layout.frame(depth)
        f.store(at.USED, self.free, load(frame + at.PIECE, size=2), 1)
        f.set(self.entry, load(frame + at.NEXT))
        if len(self.levels[depth].lookups) > 1:
            f.set(self.lookup, load(frame + at.LOOKUP))
            f.jump(level)
        f.jump(level, self.entry)
        f.close()
        f.close()


def _thin(layout: Layout) -> Function:
    """`thin(gate)`: rebuilds the thin tables with this gate, pushing free pieces on the front of their lists."""
    f = Function("thin", 1)
    (gate,) = f.parameters
    record, source, tail, head = (f.local() for _ in range(4))
    f.set(record, layout.records)
    with f.loop() as each_table:
        with f.when(load(at.GATE, record).eq(gate)):
            f.zero(load(at.HEADS, record), load(at.TAILS, record) - load(at.HEADS, record))
            f.set(tail, load(at.TAILS, record))
            f.set(source, load(at.SOURCES, record))
            with f.loop() as each:
                with f.when(load(at.USED, load(at.PIECE, source, 2), 1).is_zero()):
                    f.set(head, load(at.NEXT, source))
                    for half in (0, 8):
                        f.store(half, load(half, head, 8), tail, 8)
                        f.store(half, load(half, source, 8), head, 8)
                    f.store(at.NEXT, select(load(at.PIECE, tail, 2), tail, 0), head)
                    f.set(tail, tail + at.ENTRY.size)
                f.set(source, source + at.ENTRY.size)
                f.jump(each, source.lt(load(at.SOURCES_END, record)))
        f.set(record, record + at.RECORD.size)
        f.jump(each_table, record.lt(layout.records + at.RECORD.size * len(layout.places)))
    f.finish(0)
    return f


def _run(layout: Layout) -> Function:
    """`run(budget, thinnings, wanted)`: runs the nest and answers its alarms, until one of them is for the host.

    That is the end of the budget or of the tree, more thinnings than allowed, or `wanted` trails listed at the depth
    LIST_AT. Returns the depth, 0 if the tree is exhausted.
    """
    f = Function("run", 3)
    budget, thinnings, wanted = f.parameters
    depth, frame, index, listed = (f.local() for _ in range(4))

    def save_trail(address: Value) -> None:
        f.set(index, 0)
        with f.loop() as copy:
            piece = load(layout.frames + at.PIECE, index * at.FRAME, 2) - 1
            f.store(
                0,
                piece * 4 + load(layout.frames + at.ROTATION, index * at.FRAME, 1),
                index * at.CODE + address,
                at.CODE,
            )
            f.set(index, index + 1)
            f.jump(copy, index.lt(depth))

    f.set(depth, load(at.DEPTH))
    f.store(at.BUDGET, budget - 1)
    with f.block() as done, f.loop() as again:
        f.set(depth, call(_NEST, depth, load(at.BUDGET)))
        f.jump(done, depth.is_zero())
        f.set(frame, depth * at.FRAME + layout.frame(-1))
        with f.when(depth.gt(load(at.DEEPEST))):
            f.store(at.DEEPEST, depth)
            save_trail(layout.deepest_trail)
            f.store(at.ALARM, select(load(at.IS_GATE, frame) | depth.eq(load(at.LIST_AT)), -1, 0), frame)
        with f.when(load(at.IS_GATE, frame)):
            f.do(call(_THIN, depth))
            f.set(thinnings, thinnings - 1)
        with f.when(depth.eq(load(at.LIST_AT))):
            save_trail(listed * depth * at.CODE + layout.solutions)
            f.set(listed, listed + 1)
            f.jump(done, listed.eq(wanted))
        f.jump(again, (load(at.BUDGET) | thinnings).ge(0))
    f.store(at.DEPTH, depth)
    with f.when(depth):
        save_trail(layout.trail)
    f.finish(depth)
    return f
