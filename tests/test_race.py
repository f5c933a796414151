"""Benchmarks: the named puzzles and their best boards, `race`, and the seeds of an exact search."""

import csv
import json
import os
import shlex
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest

import eternity2 as e2
from eternity2.model.best_known import benchmark_boards, best_known_score, our_boards
from eternity2.run.race.entrants import best_printed

PYTHON = shlex.quote(sys.executable)
SMALL = e2.generate(4, 4, 5, 1)
SOLVED = e2.write(SMALL.solution, "grid").text


def test_the_named_benchmarks_are_the_published_files(benchmark_files):
    files = sorted(benchmark_files.glob("*x*.txt"))
    for file in files:
        theirs = e2.load_puzzle(file)
        assert e2.named_puzzle(f"{file.stem[:4]}-{theirs.width}x{theirs.height}").same_set(theirs)
    assert len(files) == 20


def test_owen_s_open_puzzle_is_the_contest_s_and_not_that_of_set_1():
    open_one = e2.named_puzzle("owen-10x10-set2")
    assert open_one.same_set(e2.named_puzzle("meta-10x10"))
    assert not open_one.same_set(e2.named_puzzle("owen-10x10"))
    assert best_known_score(open_one) == our_boards()["meta-10x10"].board.score < 180


def test_each_best_known_board_is_legal_and_has_a_name():
    assert {"meta-16x16", "owen-20x20"} <= our_boards().keys()
    for name, ours in our_boards().items():
        (row,) = e2.grade(f"ours-{name}", name)
        assert (row.legal, row.score) == (True, ours.board.score)
        assert row.score <= best_known_score(e2.named_puzzle(name))
    assert len(benchmark_boards()) == len(our_boards())
    official = e2.named_puzzle("official")
    assert [best_known_score(official.with_clues(clues)) for clues in ("none", "starter", "all")] == [470, 470, 466]
    assert best_known_score(SMALL.puzzle) is None


@pytest.mark.slow
def test_the_other_named_puzzles_are_solved_as_their_best_known_score_says():
    hard = {"official", "owen-10x10-set2", *our_boards()}
    for name in set(e2.PUZZLE_NAMES) - hard:
        assert e2.solve(name, max_nodes=10**10).score == best_known_score(e2.named_puzzle(name)), name


def one_run(solver, seconds=0.2):
    (heat,) = e2.race(SMALL.puzzle, solver, seeds=1, seconds=seconds).puzzles
    assert heat.hunt[0].score > 0
    return heat.solver[0]


def script(code):
    return f"{PYTHON} -I -S -c {shlex.quote(code)} {{puzzle}}"


@pytest.mark.parametrize("format", ["grid", "edges", "json", "e2pieces", "url"])
def test_the_best_board_is_found_among_a_solver_s_chatter(format):
    worse = SMALL.solution.with_cells({5: -1})
    first, second = (e2.write(board, format).text.strip() for board in (worse, SMALL.solution))
    board, verdict = best_printed(f"starting\n{first}\n\nbetter:\n{second}\nscore 9999\nbye\n".encode(), SMALL.puzzle)
    assert (board.score, verdict.legal) == (24, True)


@pytest.mark.parametrize(
    ("code", "status", "score"),
    [
        (f"print({SOLVED!r})", "ok", 24),
        (f"print({SOLVED!r}); raise SystemExit('out of memory')", "crashed", 24),
        ("print('score: 24')", "no board", None),
        (f"print({e2.write(e2.generate(4, 4, 5, 2).solution, 'edges').text!r})", "illegal", None),
    ],
    ids=range(4),
)
def test_every_board_is_rescored(code, status, score):
    run = one_run(script(code), seconds=60)
    assert (run.status, run.score) == (status, score)


def test_a_solver_that_floods_its_output_is_stopped():
    run = one_run(script("while True: print('x' * 1000)"))
    assert (run.status, run.score) == ("late", None)


@pytest.mark.skipif(os.name == "nt", reason="it forks")
def test_a_solver_that_hangs_is_killed_with_its_children(tmp_path):
    code = (
        "import os, signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
        f"if not os.fork(): os.setsid(); open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\n"
        f"else: print({SOLVED!r}, flush=True)\n"
        "time.sleep(300)"
    )
    run = one_run(script(code), seconds=2)
    child = int((tmp_path / "pid").read_text())
    assert (run.status, run.score) == ("late", 24)
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


def test_a_function_may_return_yield_crash_or_hang():
    def improving(puzzle, seed, seconds):
        print("a log line")
        yield SMALL.solution.with_cells({5: -1})
        yield list(SMALL.solution.cells)
        time.sleep(300)

    assert one_run(lambda puzzle, seed, seconds: e2.solve(puzzle), 60).score == 24
    late = one_run(improving, 2)
    assert (late.status, late.score) == ("late", 24)
    silent = one_run(lambda *_: os._exit(3), 60)
    assert (silent.status, silent.problem.partition(" It printed")[0]) == ("crashed", "It ended with code 3.")
    assert "ZeroDivisionError" in one_run(lambda *_: 1 / 0, 60).problem


@pytest.mark.parametrize(
    ("solver", "cause"),
    [
        ("solver", "needs {puzzle}"),
        ("a {puzzle} > b", "without a shell"),
        ("'a {puzzle}", "split"),
        ("./none {puzzle}", "started"),
    ],
)
def test_a_command_that_cannot_work_is_refused(solver, cause):
    with pytest.raises(e2.Eternity2Error, match=cause):
        one_run(solver)


@pytest.mark.skipif(os.name == "nt", reason="it needs sh")
def test_the_command_writes_a_table_and_a_chart_and_a_name_stays_text(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=a; touch hacked <b> {seed}.txt"
    (tmp_path / name).write_text(e2.write(SMALL.puzzle, "e2pieces").text)
    solver = "sh -c " + shlex.quote(f"{PYTHON} -m eternity2 solve {{puzzle}} --seed {{seed}} --seconds {{seconds}}")
    command = "race", name, "clue1", "--solver", solver, "--seeds", 1, "--seconds", 60, "--out-dir", "out"
    table = cli(*command).stdout.splitlines()

    assert table[2].split() == ["clue1", *["60"] * 6]
    rows = list(csv.DictReader((tmp_path / "out/race.csv").read_text().splitlines()))
    assert [(row["puzzle"], row["solver"], row["score"]) for row in rows[:2]] == [
        (f"'{name}", side, "24") for side in ("solver", "hunt")
    ]
    assert name in "".join(ElementTree.parse(tmp_path / "out/race.svg").getroot().itertext())
    assert json.loads((tmp_path / "out/race.json").read_text())["puzzles"][1]["best_known"] == 60
    assert not (tmp_path / "hacked").exists()
    assert "earlier race" in cli(*command, code=2).stderr


def test_a_second_solver_is_refused_rather_than_raced_in_place_of_the_first(cli):
    assert "one --solver" in cli("race", "clue1", "--solver", "a {puzzle}", "--solver", "b {puzzle}", code=2).stderr


@pytest.mark.parametrize("options", [{"path": "row-major"}, {"job_nodes": 500}])
def test_seeds_begin_an_exact_search_in_different_parts(options):
    boards = [e2.solve("owen-10x10-set2", seed=seed, max_nodes=20_000, **options).board for seed in range(6)]
    assert len({board.cells[:6] for board in boards}) == 6
    assert not any(board.conflicts for board in boards)


def test_a_seeded_checkpoint_resumes_and_gives_the_puzzle_s_own_numbers(tmp_path):
    puzzle = e2.generate(5, 5, 6, 4, clues=1).puzzle
    notes = []
    run = {"checkpoint": tmp_path / "a.db", "on_note": lambda _, note: notes.append(str(note))}
    e2.solve(puzzle, seed=7, max_nodes=10, **run)
    result = e2.solve(puzzle, seed=8, **run)
    assert result.board.solved
    assert [found.board for found in e2.boards(run["checkpoint"])][:1] == [result.board]
    assert any("begun with seed 7" in note for note in notes)
    assert e2.solve(puzzle, count=True, **run).solutions == e2.solve(puzzle, count=True).solutions
