"""`eternity2 hunt`, and the file that keeps its best board."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..model.board import Board
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from . import output
from .options import Clues, Json, PuzzleArgument, Scheduler, Seconds, Seed, check_run, needs_cluster, note, open_puzzle

_MOST_BYTES = 1_000_000


def hunt(
    source: PuzzleArgument,
    clues: Clues = "all",
    seconds: Seconds = None,
    seed: Seed = 0,
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Processes; by default one a core.")] = None,
    scheduler: Scheduler = None,
    preset: Annotated[str, typer.Option(metavar="auto|blackwood-470", help="The schedule to hunt with.")] = "auto",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the best board here, as JSON.")] = None,
    as_json: Json = False,
) -> None:
    """Hunt for a full board with a high score, until a perfect one, the time limit or Ctrl-C."""
    from ..jobs import hunt_pool

    check_run(seconds, workers, scheduler)
    puzzle, workers = open_puzzle(source, clues), workers or hunt_pool.usable_cores()
    file = BestFile(out, puzzle) if out else None
    with ExitStack() as stack:
        tasks = None
        if scheduler is not None:
            with needs_cluster():
                from ..cluster import dask_hunt, dask_tasks
            tasks = stack.enter_context(dask_tasks.connect(scheduler))
        tally = hunt_pool.Tally(puzzle, file.offer if file else lambda _: None)
        interrupted, show = stack.enter_context(output.interruption()), stack.enter_context(output.progress())

        def go_on() -> bool:
            show(f"best {tally.best.score}/{puzzle.max_score}, {output.pace(tally.nodes, tally.seconds)}")
            return not interrupted.is_set() and (seconds is None or tally.seconds < seconds)

        try:
            if tasks is None:
                hunt_pool.run(tally, seed, preset, workers, go_on)
            else:
                dask_hunt.run(tally, seed, preset, tasks, go_on)
        finally:  # a full disk or the death of every worker must not lose the board
            if tally.history:
                elapsed, board = tally.seconds, tally.best
                workers = workers if tasks is None else tasks.most_threads
                if as_json:
                    result: dict[str, object] = {"score": board.score, "max_score": puzzle.max_score}
                    result |= {"nodes": tally.nodes, "seconds": elapsed, "attempts": tally.attempts, "workers": workers}
                    output.print_json(result | {"history": tally.history} | output.board_json(board))
                else:
                    print(f"Score {board.score} of {puzzle.max_score}: {output.pace(tally.nodes, elapsed)}")
                    output.print_board(board)
    if file and file.score > tally.best.score:
        note("kept", f"{out} already holds a better board, with score {file.score}")
    if interrupted.is_set():
        raise typer.Exit(output.INTERRUPTED)


class BestFile:
    """A board file that only gets better, and is whole at every instant."""

    def __init__(self, path: Path, puzzle: Puzzle) -> None:
        self._name, self._puzzle = str(path), puzzle
        self._path = Path(os.path.realpath(path))
        with self._draft() as draft:
            self.score = self._saved_score()
            if self._path.exists():
                self._path.open("a").close()  # renaming alone would override a read-only file
            draft.touch()

    def offer(self, board: Board) -> None:
        with self._draft() as draft:
            self.score = self._saved_score()  # another hunt may share the file
            if board.score > self.score:
                with draft.open("w", encoding="utf-8") as file:
                    file.write(_board_text(board))
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self._path)
                self.score = board.score

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        draft = self._path.parent / f".hunt-{os.getpid()}.tmp"
        try:
            try:
                yield draft
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise Eternity2Error("hunt.out.unwritable", path=self._name, cause=error.strerror) from error

    def _saved_score(self) -> int:
        """-1 for no file or an empty one. A board with other clues is another record, so it counts as foreign."""
        from ..hunt.hunt import rescored

        if not self._path.exists():
            return -1
        foreign = Eternity2Error("hunt.out.foreign", path=self._name)
        if not self._path.is_file() or self._path.stat().st_size > _MOST_BYTES:
            raise foreign
        if not (content := self._path.read_bytes()):
            return -1
        try:
            saved = json.loads(content)
            board = rescored(self._puzzle, saved["board"])
        except (ValueError, TypeError, KeyError, RecursionError):
            raise foreign from None
        ours = json.loads(_board_text(board))
        if any(key in saved and saved[key] != ours.get(key, []) for key in ("width", "score", "board_edges", "hints")):
            raise foreign
        return board.score


def _board_text(board: Board) -> str:
    from ..formats.writer import write

    return write(board, "json").text
