"""Chooses the depth at which each candidate table is thinned (see `layout`), from where the search spends its nodes.

Gates change the speed of a search, never its nodes. Costs below are in units of the time that one node takes.
"""

from ..plan import Plan, TableKey

FIRST_WINDOW, LAST_WINDOW = 500_000, 32_000_000  # nodes between two choices; the window doubles each time
_COST_OF_THINNING_AN_ENTRY = 0.7
_COST_OF_REPLAYING_A_LEVEL = 0.5
_COST_OF_SKIPPING_AN_ENTRY = 0.15  # what a used piece costs the search each time its list is read
_SHARE_THAT_MAY_MISMATCH = 0.2  # at most nodes of a hunt, the allowance is used up


class Gates:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.chosen: dict[TableKey, int] = {}
        self._entries = {key: sum(map(len, table.values())) for key, table in plan.tables.items()}
        self._shares: dict[TableKey, dict[int, float]] = {key: {} for key in plan.tables}  # of visits that read it
        for depth, level in enumerate(plan.levels):
            for lookup in level.lookups:
                self._shares[lookup.table][depth] = _SHARE_THAT_MAY_MISMATCH if lookup.broken else 1
        self._recent = [0] * len(plan.levels)
        self._window = FIRST_WINDOW

    def allowance(self, budget: int) -> int:
        """How many thinnings take as long as `budget` nodes. Should a gate get busy, this ends the call."""
        dearest = max((self._cost(key, gate) for key, gate in self.chosen.items()), default=1)
        return int(budget / dearest) + 8

    def observe(self, counts: list[int]) -> None:
        """Take in the nodes per depth of one call."""
        self._recent = [a + b for a, b in zip(self._recent, counts, strict=True)]
        # Over the whole window, since a hunt passes its best gate in bursts.
        too_busy = sum(self._recent[gate - 1] for gate in set(self.chosen.values())) > self.allowance(self._window) / 3
        if too_busy or sum(self._recent) >= self._window:
            self.chosen = {key: gate for key in self._entries if (gate := self._best_gate(key))}
            self._recent = [count // 4 for count in self._recent]
            self._window = min(2 * self._window, LAST_WINDOW)

    def _cost(self, key: TableKey, gate: int) -> float:
        return _COST_OF_THINNING_AN_ENTRY * self._entries[key] + _COST_OF_REPLAYING_A_LEVEL * gate + 30

    def _best_gate(self, key: TableKey) -> int:
        levels, shares = self.plan.levels, self._shares[key]
        list_length = self._entries[key] / max(1, len(self.plan.tables[key]))
        reads, best, best_gain = 0.0, 0, 0.005 * sum(self._recent)
        for gate in range(len(levels) - 1, 0, -1):
            passes = self._recent[gate - 1]
            reads += passes * shares.get(gate, 0)
            saved = reads * list_length * gate / len(levels) * _COST_OF_SKIPPING_AN_ENTRY
            if saved > best_gain and (gain := saved - (passes + 1) * self._cost(key, gate)) > best_gain:
                best, best_gain = gate, gain
        return best
