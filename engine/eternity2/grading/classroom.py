"""Marks a class in which each student has a puzzle of their own."""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..formats.document import Document
from ..model.audit import audit
from ..model.board import Board, turned_views
from ..model.text import Eternity2Error, Message, listed
from .answers import Answer
from .class_puzzles import Assignment, likely_sources
from .names import NameIndex
from .report import document_report, failure_report
from .rows import Grades, row_of

_TELLING_SHARE = 0.5  # of a board that must be filled, for two alike to be more than chance
_MOST_SAME = 50  # files that one row names; a whole class may hand in the same


@dataclass
class _Marked:
    """An answer, with its puzzle if that is known."""

    report: dict[str, Any]
    assignment: Assignment | None
    board: Board | None  # as it was meant, so of another's puzzle if it solves that


class Classroom:
    """Pairs answers with puzzles by the names in their paths, and marks them."""

    def __init__(self, assignments: Mapping[str, Assignment], clues: str | None, overrides: Mapping[str, str]) -> None:
        self._assignments = assignments
        self._clues = clues
        self._overrides = {"as": "board", **overrides}
        self._names = NameIndex(assignments)
        self._one_of_each_size = list({one.puzzle.grid: one for one in assignments.values()}.values())

    def grades(self, answers: Sequence[Answer]) -> Grades:
        owners = [self._names.owners(answer.parts) for answer in answers]
        named = {student for students in owners if len(students) == 1 for student in students}
        marks = [self._mark(answer, students, named) for answer, students in zip(answers, owners, strict=True)]
        for mark in marks:
            student, file = mark.assignment[:2] if mark.assignment else (None, None)
            mark.report |= {"student": student, "puzzle_file": file, "rank": None, "same_as": []}
        _rank(marks)
        _find_the_same(marks)
        rows = Grades(
            row_of(mark.report) for mark in sorted(marks, key=lambda mark: mark.report["rank"] or len(marks) + 1)
        )
        answered = {mark.report["student"] for mark in marks}
        rows.missing = {one.student: one.file for one in self._assignments.values() if one.student not in answered}
        return rows

    def _mark(self, answer: Answer, students: set[str], named: set[str]) -> _Marked:
        if len(students) == 1:
            return self._mark_against(answer, self._assignments[min(students)])
        source = self._source_of(answer)
        if source and source.student not in named and (source.student in students or not students):
            marked = self._mark_against(answer, source)
            marked.report["assumptions"].append(str(Message("grading.by_pieces", student=source.student)))
            return marked
        if isinstance(answer.content, Eternity2Error):
            return _Marked(failure_report(answer.label, answer.content), None, None)
        cause = (
            Message("grading.several_names", names=listed(sorted(students))) if students else Message("grading.no_name")
        )
        if not source:
            return _Marked({"file": answer.label, "error": str(cause)}, None, None)
        solves = Message("grading.solves_other", student=source.student)
        report = {"file": answer.label, "error": f"{cause} {solves}", "solves": source.student}
        return _Marked(report, None, self._board(answer, source))

    def _mark_against(self, answer: Answer, own: Assignment) -> _Marked:
        board = None
        try:
            document = self._read(answer, own)
            report = document_report(answer.label, document, own.puzzle, self._clues)
            board = document.board
        except Eternity2Error as error:
            report = failure_report(answer.label, error)
        is_plainly_own = report.get("legal") and board and self._is_meant_for(board, own)
        source = None if is_plainly_own else self._source_of(answer, board)
        if source and source.shapes != own.shapes:
            solves = str(Message("grading.solves_other", student=source.student))
            # Its faults against the student's own pieces all follow from that one.
            report |= {"legal": False, "solves": source.student, "problems": [solves]}
            board = self._board(answer, source)
        return _Marked(report, own, board)

    def _source_of(self, answer: Answer, known: Board | None = None) -> Assignment | None:
        """Finds the puzzle of which an answer is the best legal board. `known` is a reading of it, if there is one."""
        first_readings = [known] if known else [self._board(answer, one) for one in self._one_of_each_size]
        best = None
        best_score = -1
        for reading in filter(None, first_readings):
            for candidate in likely_sources(reading, self._assignments):
                board = self._board(answer, candidate)
                if board and board.score > best_score and self._is_meant_for(board, candidate):
                    best = candidate
                    best_score = board.score
        return best

    def _is_meant_for(self, board: Board, assignment: Assignment) -> bool:
        """Says whether a board is of these pieces, and fits too well for that to be chance."""
        mismatches = sum(conflict.kind == "mismatch" for conflict in board.conflicts)
        is_telling = board.placed >= _TELLING_SHARE * len(board.cells) and board.score > mismatches
        return is_telling and audit(board, assignment.puzzle).verified

    def _read(self, answer: Answer, assignment: Assignment) -> Document:
        return answer.document(self._overrides, assignment.puzzle)

    def _board(self, answer: Answer, assignment: Assignment) -> Board | None:
        with suppress(Eternity2Error):
            return self._read(answer, assignment).board
        return None


def _rank(marks: Sequence[_Marked]) -> None:
    """Ranks each student's best legal board, by the points that it lacks. Equals share a rank."""

    def points_lacking(report: dict[str, Any]) -> int:
        return int(report["max_score"] - report["score"])

    best: dict[str, dict[str, Any]] = {}
    for report in sorted((mark.report for mark in marks if mark.report.get("legal")), key=points_lacking):
        best.setdefault(report["student"], report)
    lacks = list(map(points_lacking, best.values()))
    for report in best.values():
        report["rank"] = 1 + bisect.bisect_left(lacks, points_lacking(report))


def _find_the_same(marks: Sequence[_Marked]) -> None:
    """Notes on each answer those of other students that are the same board, however written or turned."""
    alike: dict[Hashable, list[dict[str, Any]]] = defaultdict(list)
    for mark in marks:
        if mark.board and mark.board.placed >= _TELLING_SHARE * len(mark.board.cells):
            alike[min(turned_views(mark.board.puzzle, mark.board.edges))].append(mark.report)
    for reports in alike.values():
        for report in reports:
            report["same_as"] = list(itertools.islice(_files_of_others(report, reports), _MOST_SAME))


def _files_of_others(own: dict[str, Any], reports: Sequence[dict[str, Any]]) -> Iterator[str]:
    for report in reports:
        if report is not own and (report["student"] != own["student"] or own["student"] is None):
            yield report["file"]
