"""An anytime search for a high score, on one core."""

import bisect
import math
import time
from collections.abc import Sequence

from ..model.board import Board, check_pins
from ..model.checks import check_limit, whole_number
from ..model.puzzle import Puzzle, check_puzzle
from ..model.rng import Random
from ..model.text import Eternity2Error
from ..play.refill import fill_greedily
from ..search.plan import Plan
from ..search.rules import Rules
from ..search.search import Search
from . import schedule
from .judge import Judge
from .strategy import Strategy, choose_strategy

# Every decision falls on a count of nodes, so a seed gives the same boards on any machine. The values come from
# experiments on the official puzzle: see docs/performance.md.
_WINDOW = 1_000_000  # nodes after which an attempt is judged
_ENTRY_COST = 6000  # what the schedule is told that each way through the quota costs, in nodes
_WARM_UP_WINDOWS, _WARM_UP_STRICTNESS = 25, 0.93  # a looser quota at first, for a good board soon
_LEAST_STRICTNESS = 0.5
_WINDOWS_A_SHUFFLE = 10_000
_OPENING, _OPENING_NOISE = 10, 20  # an attempt's first placements are the heaviest, give or take this much weight


class Hunt:
    """`best` is a full board from the start, with a legal rim and its clues in place, and only gets better.

    The hunt is a series of *attempts*, each a search from a random opening, which goes on while it gets deep often.
    """

    def __init__(
        self, puzzle: Puzzle, seed: int = 0, *, preset: str | Strategy = "auto", backend: str = "compiled"
    ) -> None:
        check_puzzle(puzzle)
        self.puzzle = puzzle
        self._strategy = strategy = choose_strategy(puzzle, preset) if isinstance(preset, str) else preset
        self._backend, self._random = backend, Random(whole_number("seed", seed))
        free = strategy.free(puzzle)
        self._indexes, self._cells = [index for index, _ in free], [cell for _, cell in free]
        self._weights = strategy.weights(puzzle)
        self._strictness = _WARM_UP_STRICTNESS
        self._widened = 0  # how many times the tree has proved too small or too hard
        self._windows = self._changed_at = 0
        self._search: Search | None = None
        check_pins(start := Board(puzzle))
        self.best = fill_greedily(start, self._cells)
        self._to_beat = self.best.score
        self.nodes = 0
        self.attempts = 0
        self.seconds = 0.0

    @property
    def finished(self) -> bool:
        """Whether there is nothing left to beat."""
        return self._to_beat == self.puzzle.max_score or not self._cells

    def beat(self, score: int) -> None:
        """Look only for boards above `score`, as when another hunt has reached it."""
        self._to_beat = max(self._to_beat, min(score, self.puzzle.max_score))

    def run(self, seconds: float | None = None, max_nodes: int | None = None) -> Board | None:
        """Hunt on until there is a new best board, and return it; or return None at a limit, or when finished."""
        check_limit("max_nodes", max_nodes)
        check_limit("seconds", seconds)
        last_node = math.inf if max_nodes is None else self.nodes + max_nodes
        deadline = math.inf if seconds is None else self.seconds + seconds
        best = self.best
        while self.best is best and not self.finished and self.nodes < last_node and self.seconds < deadline:
            started = time.perf_counter()
            self._advance(last_node - self.nodes, deadline - self.seconds)
            self.seconds += time.perf_counter() - started
        return None if self.best is best else self.best

    def _advance(self, max_nodes: float, seconds: float) -> None:
        search = self._search or self._prepare()
        before, limit = search.nodes, self._mismatches
        search.limit_mismatches([min(most, limit) for most in self._allowance])
        status = search.run(int(min(max_nodes, _WINDOW - before % _WINDOW)), seconds)
        self.nodes += search.nodes - before
        if status == "solved":
            self._offer(search.board)
        if search.exhausted or (search.nodes > before and search.nodes % _WINDOW == 0):
            self._review(search)

    @property
    def _mismatches(self) -> int:
        return max(0, self.puzzle.max_score - self._to_beat - 1)

    def _offer(self, board: Board) -> None:
        """The score is the board's own, counted afresh; nothing the search believes is trusted."""
        if board.score > self._to_beat:
            self.best, self._to_beat, self._changed_at = board, board.score, self._windows

    def _plan_allowance(self) -> None:
        self._planned_for = self._mismatches
        if (unlocks := self._strategy.unlocks) is not None:
            self._allowance = [bisect.bisect_right(unlocks, index) for index in self._indexes]
        else:
            exact, boost = len(self._quota), 10.0**self._widened
            cost, aim = _ENTRY_COST, self._mismatches
            if not exact:  # with too many mismatches to spend, the search turns greedy and sticks in the last corner
                cost, aim = 0, min(aim, schedule.within_reach(self._levels, aim, _WINDOW) + self._widened)
            self._allowance = schedule.allowance(self._levels, aim, exact, cost, boost)

    def _prepare(self) -> Search:
        """Shuffle the candidates and compile. Each widening loosens the rules."""
        strategy, puzzle = self._strategy, self.puzzle
        self._quota = strategy.quota(puzzle, self._strictness) if self._widened < 2 else []
        at_once = 1 if self._widened < 2 else 2 if self._widened < 6 else 4
        frame_breaks = self._widened > 2 or not schedule.has_easy_frame(puzzle)
        spent = strategy.colors if self._quota else ()
        self._levels = schedule.branching(puzzle, self._cells, at_once > 1, frame_breaks, spent)
        self._plan_allowance()
        per_cell = [at_once] * len(self._cells)
        rules = Rules(self._allowance, per_cell, frame_breaks, self._weights, self._quota, self._random.next())
        self._search = Search.from_plan(Plan.whole(puzzle, self._cells, rules), self._backend)
        self._changed_at = self._windows
        self._completed, self._judge = 0, Judge(self._search.nodes_per_depth)
        self._reopen(self._search)
        return self._search

    def _reopen(self, search: Search) -> None:
        """Start an attempt from a few placements drawn at random."""
        trail: list[int] = []
        while len(trail) < min(_OPENING, len(self._cells) // 8) and (options := search.options(trail)):
            trail.append(max(options, key=lambda code: self._weights[code] + self._random.below(_OPENING_NOISE)))
        search.resume_from(trail)
        self.attempts += 1

    def _review(self, search: Search) -> None:
        """At the end of a window, or of the tree."""
        per_depth, self._windows = search.nodes_per_depth, self._windows + 1
        if (deepest := search.deepest).placed > self._completed:
            self._completed = deepest.placed
            self._offer(fill_greedily(deepest, self._cells))
        if self._strategy.unlocks is not None:
            if search.exhausted or search.nodes % self._strategy.attempt_nodes == 0:
                self._search = None
        elif self._windows == _WARM_UP_WINDOWS:
            self._strictness, self._search = 1.0, None
        elif self._quota and (slack := self._slack_needed(search)):
            self._strictness, self._search = self._strictness - slack, None
        elif search.exhausted:
            self._widened, self._search = min(self._widened + 1, 30), None
        elif not self._quota and self._windows - self._changed_at > 2 + self._windows // 8:
            # The model is rough on puzzles unlike the official one, so when nothing improves, other widths get a turn.
            self._widened, self._search = (self._widened + 1) % 8, None
        elif self._windows % _WINDOWS_A_SHUFFLE == 0:
            self._search = None
        elif self._planned_for != self._mismatches:
            self._plan_allowance()
            self._judge = Judge(per_depth)
        elif not self._judge.keeps(per_depth):
            self._reopen(search)

    def _slack_needed(self, search: Search) -> float:
        """How much less to ask of a quota that lets too little through."""
        through, warming_up = sum(search.nodes_per_depth[len(self._quota) :]), self._windows < _WARM_UP_WINDOWS
        waited = search.exhausted or search.nodes >= (5 * _WINDOW if warming_up else self._strategy.patience)
        if through > search.nodes / 20 or not waited or self._strictness < _LEAST_STRICTNESS:
            return 0.0
        return 0.04 if warming_up or not through else 0.01


def worker_seed(seed: int, worker: int) -> int:
    """The first worker hunts with `seed` itself."""
    return seed if worker == 0 else Random(Random(seed).next() + worker).next()


def rescored(puzzle: Puzzle, cells: Sequence[int]) -> Board:
    """A reported board, checked from its cells alone: full, each piece once, a legal rim, and its clues in place."""
    board = Board(puzzle, cells)
    whole = sorted(code >> 2 for code in cells) == list(range(len(cells)))
    legal = all(conflict.kind != "rim" for conflict in board.conflicts)
    if not (whole and legal and all(cells[clue.cell] == clue.code for clue in puzzle.clues)):
        raise Eternity2Error("hunting.illegal")
    return board
