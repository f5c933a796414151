"""What hunting one puzzle has given: its best boards, checked, and how far each hunt has gone."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qs

from app.history_entry import address_of
from app.storage import Stored
from eternity2 import Board, Puzzle
from eternity2.formats.packed import fingerprint, pack_board, unpack_board
from eternity2.hunting.series import AttemptSeries
from eternity2.model.board import rescored
from eternity2.model.records import published_boards
from eternity2.run.hunt_campaign import AttemptInHand, HuntCampaign, ReportedBoard
from eternity2.run.tally import Tally

from .find import FOUND, GIVEN, IMPROVED, ORIGINS, Find

VERSION = 4  # version 1 had only `cells`, the best board; version 2 had no yields; version 3 had no origins
MOST_BOARDS = 12  # of the visitor's own that are kept for a puzzle, and as many of other origins
_MOST_REMOVED = 24  # boards whose removal can be undone
_MOST_HUNTS = 6  # whose progress is kept for a puzzle; each takes a board's room in the browser's storage
_LACKING_IN_VERSION_2 = {  # so that such a hunt counts its yields from now on
    "origin": {},
    "families": [],
    "counted_nodes": 0,
    "core_seconds": 0,
    "nodes_per_depth": [],
    "starvation": None,
}
_rescored = functools.lru_cache(6 * MOST_BOARDS)(rescored)  # a running hunt reads its save again and again


@dataclass
class Pool:
    puzzle: Puzzle
    finds: list[Find] = field(default_factory=list)  # the visitor's own from the best, and then the others
    hunts: dict[str, Tally] = field(default_factory=dict)  # by their settings, from the oldest
    address: str = ""  # of the latest hunt
    removed: list[Find] = field(default_factory=list)  # from the earliest. No other tab brings them back

    @property
    def own_finds(self) -> list[Find]:
        return [find for find in self.finds if find.is_own]

    @property
    def least(self) -> int:
        """The score that a hunt's board needs to get in."""
        own = self.own_finds
        return own[-1].board.score + 1 if len(own) == MOST_BOARDS else 0

    def find_of(self, board: Board) -> Find | None:
        return next((find for find in self.finds if find.board.edges == board.edges), None)

    def add(self, finds: Iterable[Find]) -> None:
        """Adds the boards that are new and good enough. A board keeps the origin with which it came first."""
        distinct = {find.board.edges: find for find in reversed([*self.finds, *finds])}
        for find in self.removed:
            distinct.pop(find.board.edges, None)
        ranked = sorted(
            distinct.values(), key=lambda find: (-find.board.score, find not in self.finds, find.board.cells)
        )
        own = [find for find in ranked if find.is_own]
        others = [find for find in ranked if not find.is_own]
        self.finds = own[:MOST_BOARDS] + others[:MOST_BOARDS]

    def remove(self, find: Find) -> None:
        self.removed = [*self.removed, find][-_MOST_REMOVED:]
        self.add([])

    def bring_back(self) -> Find | None:
        """Undoes the last removal, and returns that board."""
        find = self.removed.pop() if self.removed else None
        self.add([find] if find else [])
        return find

    def note(self, settings: str, tally: Tally) -> None:
        """Records how far the hunt with these settings has gone, and makes it the latest."""
        self.hunts.pop(settings, None)
        self.hunts = dict([*self.hunts.items(), (settings, tally)][-_MOST_HUNTS:])

    def merge(self, saved: "Pool") -> None:
        """Takes in what is stored, which has the last word on what has been removed."""
        self.removed = saved.removed.copy()
        self.add(saved.finds)
        further = {key: tally for key, tally in saved.hunts.items() if tally.nodes > self.hunts.get(key, Tally()).nodes}
        self.hunts = dict(list((further | self.hunts | further).items())[-_MOST_HUNTS:])
        self.address = self.address or saved.address

    def catch_up(self) -> None:
        if stored := self.stored.load():
            self.merge(stored)

    def keep(self, saved: float | None = None) -> None:
        """Merges the pool with the stored one, since another tab may be hunting too, and saves the result."""
        if stored := self.stored.load():
            self.merge(stored)
        if self.finds and not (stored == self and self.address):
            self.save(saved)

    @property
    def stored(self) -> "Stored[Pool]":
        return stored_pool(fingerprint(self.puzzle), self.puzzle)

    def save(self, saved: float | None = None) -> None:
        self.stored.save(saved, **self.to_json())

    def to_json(self) -> dict[str, Any]:
        own = pack_board(Board(self.puzzle))
        return {
            "own": own,
            "finds": [[find.board.cells, *find[1:]] for find in self.finds],
            "removed": [[find.board.cells, *find[1:]] for find in self.removed],
            "hunts": {key: tally.to_json() for key, tally in self.hunts.items()},
            "address": self.address or address_of({"own": own}),
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any], known: Puzzle | None = None) -> "Pool":
        puzzle = known or unpack_board(fields["own"]).puzzle
        address = str(fields.get("address", ""))
        listed = [[fields["cells"], "", ""]] if fields.get("version") == 1 else fields["finds"]
        lacking = _LACKING_IN_VERSION_2 if fields.get("version", 2) == 2 else {}
        hunts = {key: _tally(puzzle, lacking | saved) for key, saved in fields.get("hunts", {}).items()}
        removed = [_find(puzzle, *saved) for saved in fields.get("removed", [])]
        pool = cls(puzzle, [], hunts, address if address.startswith(("?", "#")) else "", removed)
        pool.finds = [_find(puzzle, *saved) for saved in listed]
        if "removed" not in fields:
            pool.finds = _with_given_marked(pool)
            pool.add([])
        return pool


def _find(puzzle: Puzzle, cells: Sequence[int], seed: str, method: str, origin: str = FOUND) -> Find:
    if origin not in ORIGINS:
        raise ValueError(origin)
    return Find(_rescored(puzzle, tuple(cells)), str(seed), str(method), origin)


def _with_given_marked(pool: Pool) -> list[Find]:
    """Marks, in a save from before origins, the published boards and the one that its latest hunt started from."""
    given = {unpack_board(packed).edges for packed in parse_qs(pool.address[1:]).get("own", [])}
    if pool.puzzle.grid.size == 256:
        given |= {board.edges for board in published_boards()}
    return [find._replace(origin=GIVEN) if find.board.edges in given else find for find in pool.finds]


def _tally(puzzle: Puzzle, saved: dict[str, Any]) -> Tally:
    tally = Tally.from_json(saved)
    return replace(tally, score=_rescored(puzzle, tuple(tally.cells)).score)


def stored_pool(name: str, known: Puzzle | None = None) -> Stored[Pool]:
    """Returns the stored pool of the puzzle with this fingerprint. Version 1 needs that puzzle as `known`."""

    def parse(fields: dict[str, Any]) -> Pool:
        pool = Pool.from_json(fields, known)
        if fingerprint(pool.puzzle) != name or not (pool.finds or pool.removed):
            raise ValueError(name)
        return pool

    return Stored(f"hunt:{name}", VERSION, parse)


class PoolCampaign(HuntCampaign):
    """A hunt that fills a pool. It goes on from `tally`, so that no attempt is made twice."""

    def __init__(self, series: AttemptSeries, pool: Pool, tally: Tally | None, seed: str, method: str) -> None:
        super().__init__(series)
        self._pool = pool
        self._hunt = (seed, method)
        self.tally = tally or replace(self.tally, seconds=0)
        first = series.first_board
        pool.add([Find(first, origin=GIVEN) if series.is_from_a_board else Find(first, *self._hunt)])
        started_from = pool.find_of(first)
        self._repaired_origin = FOUND if started_from and started_from.is_own else IMPROVED

    def _wanted_from(self) -> int:
        return min(super()._wanted_from(), self._pool.least)

    def _take_boards(self, attempt: AttemptInHand, reported: Sequence[ReportedBoard]) -> None:
        """Adds the boards to the pool. A repair's are the visitor's own only if the hunt's first board was."""
        origin = FOUND if attempt.strategy else self._repaired_origin
        if reported:
            self._pool.add([Find(board, *self._hunt, origin) for board, _ in reported])
        super()._take_boards(attempt, reported)
