"""Chooses the depth at which each candidate table is thinned (see `layout`), from where the search spends its nodes.

Gates change the speed of a search, never its nodes. Costs below are in units of the time that one node takes.
"""

from ..plan import Plan, TableKey

FIRST_WINDOW, LAST_WINDOW = 500_000, 32_000_000  # nodes between two choices; the window doubles each time
_COST_OF_THINNING_AN_ENTRY = 0.7
_COST_OF_REPLAYING_A_LEVEL = 0.5
_COST_OF_SKIPPING_AN_ENTRY = 0.15  # what a used piece costs the search each time its list is read


class Gates:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.chosen: dict[TableKey, int] = {}
        self._entries = {key: sum(map(len, table.values())) for key, table in plan.tables.items()}
        self._recent = [0] * len(plan.levels)
        self._window = FIRST_WINDOW

    def allowance(self, budget: int) -> int:
        """How many thinnings `budget` nodes can afford. Should a gate get busy, this ends the call."""
        dearest = max((self._cost(key, gate) for key, gate in self.chosen.items()), default=1)
        return int(budget / dearest / 3) + 8

    def observe(self, counts: list[int], budget: int) -> None:
        """Take in the nodes per depth of one call."""
        self._recent = [a + b for a, b in zip(self._recent, counts, strict=True)]
        too_busy = sum(counts[gate - 1] for gate in set(self.chosen.values())) > self.allowance(budget)
        if too_busy or sum(self._recent) >= self._window:
            self.chosen = {key: gate for key in self._entries if (gate := self._best_gate(key))}
            self._recent = [0] * len(counts)
            self._window = min(2 * self._window, LAST_WINDOW)

    def _cost(self, key: TableKey, gate: int) -> float:
        return _COST_OF_THINNING_AN_ENTRY * self._entries[key] + _COST_OF_REPLAYING_A_LEVEL * gate + 30

    def _best_gate(self, key: TableKey) -> int:
        levels = self.plan.levels
        list_length = self._entries[key] / max(1, len(self.plan.tables[key]))
        reads, best, best_gain = 0, 0, 0.005 * sum(self._recent)
        for gate in range(len(levels) - 1, 0, -1):
            passes = self._recent[gate - 1]
            if levels[gate].table == key:
                reads += passes
            saved = reads * list_length * gate / len(levels) * _COST_OF_SKIPPING_AN_ENTRY
            if saved > best_gain and (gain := saved - (passes + 1) * self._cost(key, gate)) > best_gain:
                best, best_gain = gate, gain
        return best
