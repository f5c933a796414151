"""An anytime search for a high score, on one core."""

import bisect
import math
import time

from ..model.board import Board
from ..model.puzzle import Puzzle
from ..model.rng import Random
from ..model.text import Eternity2Error
from ..play.refill import fill_greedily
from ..search.plan import Plan
from ..search.rules import Rules
from ..search.search import Search
from . import schedule
from .strategy import Strategy, choose_strategy

_ATTEMPTS_A_SHUFFLE = 1000


class Hunt:
    """`best` is a full board from the start, with a legal rim and its clues in place, and only gets better.

    The hunt is a series of *attempts*, each a search with freshly shuffled candidates. Some openings leave far better
    pieces than others, so an attempt goes on for as long as it gets deep more often than most did.
    """

    def __init__(
        self, puzzle: Puzzle, seed: int = 0, *, preset: str | Strategy = "auto", backend: str = "compiled"
    ) -> None:
        self.puzzle = puzzle
        self._strategy = strategy = choose_strategy(puzzle, preset) if isinstance(preset, str) else preset
        self._backend, self._random = backend, Random(seed)
        free = strategy.free(puzzle)
        self._indexes, self._cells = [index for index, _ in free], [cell for _, cell in free]
        self._per_cell = [1 + (index >= strategy.doubles_from) for index in self._indexes]
        self._levels = schedule.branching(puzzle, self._cells, self._per_cell, strategy.colors)
        self._strictness = strategy.strictness
        self._widened = 0  # how many times the tree has proved too small or too hard
        self._found = self._windows = 0
        self._search: Search | None = None
        self.best = fill_greedily(Plan.whole(puzzle, self._cells).start, self._cells)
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
        for name, limit in (("max_nodes", max_nodes), ("seconds", seconds)):
            if limit is not None and not limit >= 0:
                raise Eternity2Error("model.negative", name=name, found=limit)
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
        before, window = search.nodes, self._strategy.window
        search.limit_mismatches([min(most, self._mismatches) for most in self._allowance])
        status = search.run(int(min(max_nodes, window - before % window)), seconds)
        self.nodes += search.nodes - before
        if status == "solved":
            self._offer(search.board)
        if search.exhausted or (search.nodes > before and search.nodes % window == 0):
            self._review(search)

    @property
    def _mismatches(self) -> int:
        return max(0, self.puzzle.max_score - self._to_beat - 1)

    def _offer(self, board: Board) -> None:
        """The score is the board's own, counted afresh; nothing the search believes is trusted."""
        if board.score > self._to_beat:
            self.best, self._to_beat = board, board.score

    def _plan_allowance(self) -> None:
        self._planned_for = self._mismatches
        if (unlocks := self._strategy.unlocks) is not None:
            self._allowance = [bisect.bisect_right(unlocks, index) for index in self._indexes]
        else:
            exact = len(self._quota)
            cost = self._strategy.entry_cost if exact else 0
            self._allowance = schedule.allowance(self._levels, self._mismatches, exact, cost, 10.0**self._widened)

    def _prepare(self) -> Search:
        self._quota = self._strategy.quota(self.puzzle, self._strictness) if self._widened < 2 else []
        self._plan_allowance()
        weights = self._strategy.weights(self.puzzle)
        rules = Rules(self._allowance, self._per_cell, self._widened > 2, weights, self._quota, self._random.next())
        self._search = Search.from_plan(Plan.whole(self.puzzle, self._cells, rules), self._backend)
        self._completed = self._deep_nodes = 0
        self._reopen(self._search)
        return self._search

    def _reopen(self, search: Search) -> None:
        """Start an attempt from a first row drawn at random, heavy pieces first."""
        weights, trail = self._strategy.weights(self.puzzle), list[int]()
        while len(trail) < min(self.puzzle.width, len(self._cells) // 8) and (options := search.options(trail)):
            trail.append(max(self._random.shuffled(options), key=lambda code: weights[code >> 2] > 0))
        search.resume_from(trail)
        self._age = 0
        self.attempts += 1

    def _review(self, search: Search) -> None:
        per_depth = search.nodes_per_depth
        if (deepest := len(per_depth) - per_depth.count(0)) > self._completed:
            self._completed = deepest
            self._offer(fill_greedily(search.deepest, self._cells))
        if search.exhausted:
            self._widened, self._search = min(self._widened + 1, 100), None
            return
        if self._planned_for != self._mismatches:
            self._plan_allowance()
        if not self._worth_going_on(per_depth):
            self._reopen(search)

    def _worth_going_on(self, per_depth: list[int]) -> bool:
        landmark = per_depth[len(per_depth) * MARK // 256]
        found, self._deep_nodes = landmark - self._deep_nodes, landmark
        self._found += found
        self._windows += 1
        self._recent = found if not self._age else DECAY * self._recent + (1 - DECAY) * found
        self._age += 1
        return self._recent > KEEP * self._found / self._windows


KEEP, MARK, DECAY = 1, 176, 0.7
