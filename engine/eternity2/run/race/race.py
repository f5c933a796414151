"""Runs a race from its start to its saved table."""

import itertools
import json
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from ...formats.decoding import printable
from ...formats.limits import MAX_BYTES
from ...formats.reader import is_built_in
from ...formats.sources import puzzle_from
from ...formats.writer import write
from ...model.best_known import best_known_score
from ...model.checks import check_limit, items_of, whole_number
from ...model.puzzle import Puzzle
from ...model.rim import check_rules_are_met
from ...model.text import Eternity2Error, Message
from ..files.board_files import suffix_of
from ..files.drafts import check_writable, make_folder, write_whole
from ..hunt import hunt
from ..inputs import FilePath, count_from, file_bytes, path_from
from ..interruption import interruption
from ..notes import OnNote, warn
from .entrants import Run, SolverFunction, best_printed, command_run, command_words, function_run
from .process import Ending
from .results import Heat, RaceResult, RaceRun, RunStatus

_MOST_SEEDS = 10_000
_MOST_SECONDS = 7 * 86400
_RESULT_FILES = ("race.csv", "race.svg", "race.json")


def race(
    puzzles: Puzzle | FilePath | Iterable[Puzzle | FilePath],
    solver: str | SolverFunction,
    *,
    seeds: int = 3,
    seconds: float = 10,
    seed: int = 1,
    clues: str = "all",
    to: str | None = None,
    out_dir: FilePath | None = None,
    force: bool = False,
    progress: Callable[[RaceResult], object] | None = None,
    on_note: OnNote = warn,
) -> RaceResult:
    """Runs a solver and our hunt in turns, on each puzzle and seed, as the command `race` does.

    `solver` is a command with `{puzzle}`, `{seed}` and `{seconds}` in it, or a function of those three. The function
    returns a board or yields better and better ones. `progress` gets the result so far before each run and at the end.
    """
    count = count_from("seeds", seeds, _MOST_SEEDS)
    first_seed = whole_number("seed", seed)
    seconds = check_limit("seconds", seconds)
    if not 0 < seconds <= _MOST_SECONDS:
        raise Eternity2Error("race.seconds", most=_MOST_SECONDS, found=seconds)
    if not callable(solver):
        command_words(str(solver))
    sources = [puzzles] if isinstance(puzzles, Puzzle | str | os.PathLike) else list(items_of("puzzles", puzzles))
    folder = path_from("out_dir", out_dir)
    result = RaceResult(seconds, [])
    with tempfile.TemporaryDirectory(prefix="eternity2-") as scratch, interruption() as interrupted:
        entries = []
        for number, source in enumerate(sources, 1):
            whole = puzzle_from(source, on_note)
            puzzle = whole.with_clues(clues)
            check_rules_are_met(puzzle)
            own_file = source if puzzle == whole else None
            run = _entrant(solver, puzzle, own_file, to, Path(scratch, f"puzzle{number}"), on_note)
            result.puzzles.append(Heat(_label(source, puzzle), puzzle.max_score, best_known_score(puzzle)))
            entries.append((result.puzzles[-1], puzzle, run))
        if folder:
            _check_free(folder, force)

        def go_on() -> bool:
            result.interrupted = result.interrupted or interrupted.is_set()
            return not result.interrupted

        try:
            for (heat, puzzle, run), each_seed in itertools.product(entries, range(first_seed, first_seed + count)):
                if not go_on() or (progress and progress(result) is False):
                    break
                _run_both(heat, puzzle, run, each_seed, result, go_on)
        finally:  # neither Ctrl-C nor an error may lose the runs that have ended
            if any(heat.solver for heat in result.puzzles):
                if progress:
                    progress(result)
                if folder:
                    _save(result, folder)
    return result


def _run_both(heat: Heat, puzzle: Puzzle, run: Run, seed: int, result: RaceResult, go_on: Callable[[], bool]) -> None:
    """Runs the solver and then the hunt, so that neither slows the other. A run that Ctrl-C cut short is dropped."""
    theirs = _judged(run(seed, result.seconds, go_on), puzzle, seed)
    if not go_on():
        return
    heat.solver.append(theirs)
    started = time.monotonic()
    ours = hunt(puzzle, seed=seed, seconds=result.seconds, workers=1, on_note=lambda *_: None)
    result.interrupted = ours.interrupted
    if go_on():
        heat.hunt.append(RaceRun(seed, "ok", time.monotonic() - started, ours.board))


def _judged(ending: Ending, puzzle: Puzzle, seed: int) -> RaceRun:
    """Rescores what a solver printed. A legal board counts even if the solver then crashed or had to be stopped."""
    board, verdict = best_printed(ending.printed, puzzle) or (None, None)
    problems: dict[RunStatus, str] = {}
    if ending.exit_code is None:
        problems["late"] = str(Message("race.late"))
    elif ending.exit_code:
        key = "race.crashed" if ending.complaint else "race.crashed_silently"
        problems["crashed"] = str(Message(key, code=ending.exit_code, said=printable(ending.complaint)))
    if verdict is None:
        problems["no board"] = str(Message("race.no_board"))
    elif not verdict.legal:
        faults = [str(one.message) for one in verdict.findings if one.level == "bad" or one.id == "astray"]
        problems["illegal"] = str(Message("race.illegal", faults=" ".join(faults)))
        board = None
    return RaceRun(seed, next(iter(problems), "ok"), ending.seconds, board, " ".join(problems.values()))


def _label(source: Puzzle | FilePath, puzzle: Puzzle) -> str:
    name = os.fspath(source) if _is_file(source) and not isinstance(source, Puzzle) else puzzle.name
    return printable(name) or f"{puzzle.width}x{puzzle.height}"


def _is_file(source: object) -> bool:
    is_name = isinstance(source, str) and is_built_in(source)
    return isinstance(source, str | os.PathLike) and not is_name and os.path.isfile(source)  # noqa: PTH113


def _entrant(
    solver: str | SolverFunction, puzzle: Puzzle, source: object, to: str | None, stem: Path, note: OnNote
) -> Run:
    """Hands the puzzle over in a file whose name is ours, so that no name of the user's can be taken for a command."""
    if callable(solver):
        return function_run(solver, puzzle, stem)
    if to is None and isinstance(source, str | os.PathLike) and _is_file(source):
        data = file_bytes(source, MAX_BYTES)
        suffix = re.sub("[^A-Za-z0-9]", "", Path(source).suffix)[:10] or "txt"
    else:
        format = (to or ("puzzle-json" if write(puzzle, "e2pieces").losses else "e2pieces")).lower()
        export = write(puzzle, format)
        for loss in export.losses:
            note("lost", loss)
        data = (export.text.rstrip("\n") + "\n").encode()
        suffix = suffix_of(format)
    file = stem.with_suffix(f".{suffix}")
    file.write_bytes(data)
    return command_run(solver, file)


def _check_free(folder: Path, force: bool) -> None:
    make_folder(folder)
    for name in _RESULT_FILES:
        if (folder / name).exists() and not force:
            raise Eternity2Error("race.earlier", path=str(folder / name))
        check_writable(folder / name)


def _save(result: RaceResult, folder: Path) -> None:
    texts = result.to_csv(), result.to_svg(), json.dumps(result.to_json())
    for name, text in zip(_RESULT_FILES, texts, strict=True):
        write_whole(folder / name, text.encode())
