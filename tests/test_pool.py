"""A stored hunt keeps its best boards, knows which were given to it, and lets nothing stop it."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from eternity2 import Eternity2Error, Hunt, Strategy, boards, generate, hunt, named_puzzle, records
from eternity2.cluster.served_hunt import ServedHunt
from eternity2.hunting.series import AttemptSeries
from eternity2.model.audit import audit
from eternity2.model.records import published_boards
from eternity2.run.hunt_campaign import HuntCampaign
from eternity2.run.store import database
from eternity2.run.store.accounts import Sender
from eternity2.run.store.boards import read_boards
from eternity2.run.store.database import Store
from eternity2.run.store.stored_hunt import StoredHunt
from eternity2.run.tasks import Outcome, TaskRunner

TWELVE, BEAM = generate(12, 12, 12, 1).puzzle, Strategy(width=5, attempt_nodes=1)
STARTER, RECORD = named_puzzle("official").with_clues("starter"), records()["blackwood-470"].board
ANN, EVE = Sender.owner("ann/1"), Sender.guest("friends", "eve/1")


def work(campaign, tasks):
    runner = TaskRunner(campaign.problem)
    for _ in range(tasks):
        lease = campaign.lease()
        for outcome in runner.outcomes(lease.task):
            campaign.report(lease.key, outcome)


def board_of(campaign, lease):
    (cells,) = [board for outcome in TaskRunner(campaign.problem).outcomes(lease.task) for board in outcome.boards]
    return cells


def for_attempts(count, puzzle, checkpoint, **options):
    """Hunts until the checkpoint has seen so many attempts begin."""
    return hunt(puzzle, checkpoint=checkpoint, progress=lambda result: result.attempts < count, **options)


def test_a_campaign_s_attempts_are_those_of_the_library_s_hunt():
    stepped, campaign = Hunt(TWELVE, 5, for_seconds=0.02), HuntCampaign(AttemptSeries(TWELVE, 5, for_seconds=0.02))
    work(campaign, 6)
    while stepped.run(max_nodes=campaign.tally.nodes + 1 - stepped.nodes):
        pass
    assert (stepped.best, stepped.attempts) == (campaign.best, 7)


def test_by_default_the_pool_keeps_the_best_boards_up_to_its_cap():
    series = AttemptSeries(TWELVE, 1, strategy=BEAM)
    everything, capped = StoredHunt(Store(None), series), StoredHunt(Store(None), series, most_boards=5)
    work(everything, 20)
    work(capped, 20)
    found = read_boards(everything.store)
    assert len({one.board for one in found}) == len({one.seed for one in found}) == 20
    assert [one.board for one in read_boards(capped.store)] == [one.board for one in found[:5]]
    assert capped.status().boards == 5


def test_a_given_board_is_listed_as_given_and_hides_no_find(cli, tmp_path):
    path = tmp_path / "b.db"
    done = cli("hunt", "official", "--checkpoint", path, "--from", "blackwood-470", "--seconds", 0)
    assert "470 of 480, as given" in done.stdout
    assert for_attempts(5, STARTER, path, strategy=BEAM).given
    for_attempts(len(boards(path)) + 6, STARTER, path, start=RECORD)  # repairs stir it, and find nothing of their own
    given, *finds = boards(path)
    assert (given.board.cells, given.given, given.seed) == (RECORD.cells, True, None)
    assert len(finds) >= 4 and all(one.strategy and not one.given for one in finds)
    assert cli("boards", path, "--min-score", 470).stdout.splitlines()[0].endswith("UTC, given")


def test_save_from_is_remembered_until_it_is_changed(tmp_path):
    path = tmp_path / "b.db"
    hunt(TWELVE, checkpoint=path, save_from=TWELVE.max_score, seconds=0)
    attempts = for_attempts(3, TWELVE, path, strategy=BEAM).attempts
    assert boards(path) == []
    for_attempts(attempts + 3, TWELVE, path, strategy=BEAM, save_from=0)
    assert len(boards(path)) >= 2


def test_a_served_hunt_rescores_and_counts_a_repeated_report_once():
    served = ServedHunt(Store(None), AttemptSeries(TWELVE, 1, strategy=BEAM))
    cells = board_of(served, lease := served.lease_to(ANN))
    for forged in (cells[:-1], (cells[1], *cells[1:]), cells[::-1]):
        with pytest.raises(Eternity2Error):
            served.report_from(ANN, lease.key, Outcome(9, boards=(cells, forged)))
    assert (served.status().nodes, served.status().boards) == (0, 0)
    reports = (Outcome(9, boards=(cells,), last=last) for last in (False, False, True, True))
    assert [served.report_from(ANN, lease.key, outcome) for outcome in reports] == [True, True, True, False]
    assert (served.status().nodes, served.status().boards, served.best.cells) == (9, 1, cells)


def test_the_five_clue_board_of_the_first_release_is_still_no_find():
    former = published_boards()[len(records())]
    assert (former.score, audit(former).clues) == (464, 5)
    served = ServedHunt(Store(None), AttemptSeries(STARTER, 1, strategy=BEAM))
    assert served.report_from(EVE, served.lease_to(EVE).key, Outcome(9, boards=(former.cells,)))
    assert [(one.board.cells, one.given) for one in read_boards(served.store)] == [(former.cells, True)]


def test_a_served_hunt_takes_boards_only_under_a_lease_and_gives_no_credit_for_a_record():
    served = ServedHunt(Store(None), AttemptSeries(STARTER, 1, strategy=BEAM))
    lease, published = served.lease_to(ANN), Outcome(9, boards=(RECORD.cells,))
    assert [served.report_from(EVE, key, published) for key in (lease.key, 12345)] == [False, False]
    assert read_boards(served.store) == []
    assert served.report_from(EVE, served.lease_to(EVE).key, published)
    served.release_from(ANN, lease.key)  # a late board still counts
    assert served.report_from(ANN, lease.key, Outcome(9, boards=(cells := board_of(served, lease),)))
    assert [(one.board.cells, one.given, one.finder) for one in read_boards(served.store)] == [
        (RECORD.cells, True, ""),
        (cells, False, "ann"),
    ]
    assert served.best.cells == cells


def test_a_lapsed_lease_is_not_an_attempt_done(monkeypatch):
    served = ServedHunt(Store(None), AttemptSeries(TWELVE, 1, strategy=BEAM))
    lease = served.lease_to(ANN)
    monkeypatch.setattr(database, "time", SimpleNamespace(time=lambda: time.time() + 3600))
    seen = [served.status()]
    for last in (False, True):
        served.report_from(ANN, lease.key, Outcome(9, last=last))
        seen.append(served.status())
    assert [(status.jobs_leased, status.jobs_done) for status in seen] == [(0, 0), (1, 0), (0, 1)]


def test_the_noise_grows_by_work_done_and_not_by_leases_or_boasts():
    served = ServedHunt(Store(None), AttemptSeries(STARTER, 1, for_seconds=600))
    leases = [served.lease_to(EVE) for _ in range(330)]
    assert leases[-1].task.attempt.method.noise == leases[150].task.attempt.method.noise
    served.report_from(EVE, leases[-1].key, Outcome(10**15))
    after_the_boast = served.lease_to(ANN)
    served.report_from(ANN, after_the_boast.key, Outcome(10**12))
    assert served.lease_to(ANN).task.attempt.method.noise > after_the_boast.task.attempt.method.noise


def test_a_reader_needs_no_lock_that_a_writer_holds(tmp_path):
    with closing(Store(path := tmp_path / "hunt.db")) as store:
        work(StoredHunt(store, AttemptSeries(TWELVE, 1, strategy=BEAM)), 3)
        with store.transaction():
            assert len(boards(path)) == 3


def test_a_writer_needs_no_lock_that_a_reader_holds(tmp_path):
    with closing(Store(path := tmp_path / "hunt.db")) as store, closing(sqlite3.connect(path)) as reader:
        campaign = StoredHunt(store, AttemptSeries(TWELVE, 1, strategy=BEAM))
        reader.execute("BEGIN").execute("SELECT * FROM board").fetchall()
        work(campaign, 3)
        assert campaign.status().boards == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
@pytest.mark.parametrize("killed", [False, True])
def test_a_read_only_checkpoint_is_listed(tmp_path, killed):
    (folder := tmp_path / "archive").mkdir()
    with closing(Store(tmp_path / "live.db")) as store:
        work(StoredHunt(store, AttemptSeries(TWELVE, 1, strategy=BEAM)), 3)
        if not killed:
            store.close()
        for file in (*tmp_path.glob("live.db"), *tmp_path.glob("live.db-wal")):
            (folder / file.name).write_bytes(file.read_bytes())
            (folder / file.name).chmod(0o444)
    folder.chmod(0o555)
    before = sorted(folder.iterdir())
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []  # root may write anywhere
    command = [*as_a_user, sys.executable, "-m", "eternity2", "boards", folder / "live.db", "--to", "edges"]
    assert len(subprocess.run(command, capture_output=True, check=True).stdout.split()) == 3
    assert sorted(folder.iterdir()) == before
