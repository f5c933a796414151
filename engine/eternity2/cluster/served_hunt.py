"""A hunt as a campaign for workers on other machines."""

import functools
import time

from ..model.board import Board
from ..model.records import published_boards
from ..run.campaign import Lease
from ..run.store.accounts import Sender
from ..run.store.stored_hunt import StoredHunt
from ..run.tasks import Outcome
from .contributors import add_contribution
from .limits import FASTEST_NODES_A_SECOND


class ServedHunt(StoredHunt):
    """Takes boards only under a lease, rescores them, and credits their finders."""

    def lease_to(self, sender: Sender) -> Lease | None:
        if not self.status().jobs_leased:
            self._clock = time.monotonic()  # the hunt's time does not run while nobody works
        return self.lease(sender.worker)

    def release_from(self, sender: Sender, key: int) -> bool:
        return self.release(key, sender.worker)

    def report_from(self, sender: Sender, key: int, outcome: Outcome) -> bool:
        """Takes an outcome of an attempt that was leased to the sender, even if the lease has lapsed since."""
        reported = self._rescored(outcome)
        found = [one for one in reported if not _is_published(one.board)]
        with self._transaction() as (transaction, pool):
            attempt = self._attempt(transaction, key, sender.worker)
            if attempt is None:
                return False
            for board in filter(_is_published, (one.board for one in reported)):
                pool.add_given(board, self.tally.seconds)
            kept = self._keep(pool, found, attempt, sender.contributor)
            claimed = _bounded(outcome, transaction.now - attempt.leased_at + 1) if sender.is_guest else outcome
            nodes = self._advance(transaction, attempt, claimed)
            score = max((one.board.score for one in found), default=None)
            add_contribution(
                transaction.connection, sender, jobs=int(outcome.last), nodes=nodes, boards=kept, score=score
            )
        return outcome.last or not self.finished


def _bounded(outcome: Outcome, seconds: float) -> Outcome:
    """Bounds a guest's claim by the time that it has had, since the nodes done steer the later attempts."""
    nodes = min(outcome.nodes, int(FASTEST_NODES_A_SECOND * seconds))
    nodes_per_depth = outcome.nodes_per_depth if sum(outcome.nodes_per_depth) <= nodes else ()
    return outcome._replace(nodes=nodes, seconds=min(outcome.seconds, seconds), nodes_per_depth=nodes_per_depth)


def _is_published(board: Board) -> bool:
    """Says whether this is one of the record boards, which anyone can copy."""
    return board.cells in _record_cells()


@functools.cache
def _record_cells() -> frozenset[tuple[int, ...]]:
    return frozenset(board.cells for board in published_boards())
