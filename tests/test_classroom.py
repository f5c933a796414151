"""A class: a puzzle for each name in a list, of a fair difficulty, and the marking of what comes back."""

import csv
import io
import json
import math
import zipfile
from unittest import mock

import pytest

import eternity2 as e2
from eternity2.grading import answers
from eternity2.grading.names import NameIndex, file_stem
from eternity2.grading.roster import read_roster
from eternity2.model.rules import Rules
from eternity2.play.difficulty import nodes_to_solve, parse_range
from eternity2.play.pack import pack
from eternity2.run.files.puzzle_batch import class_batch, save_batch
from pages.print.recipes import colors_of, difficulty_of

NAMES = ["Ada Lovelace", "Émile Borel", "Sofía Kovalévskaya"]
LISTS = {
    "plain": "Ada Lovelace\nÉmile Borel\n\nSofía Kovalévskaya\n",
    "numbered": "Class 3B\n1. Ada Lovelace\n2. Émile Borel\n3. Sofía Kovalévskaya",
    "title apart": "Mathematics\n\nAda Lovelace\nÉmile Borel\nSofía Kovalévskaya",
    "heading": "STUDENT NAME\r\nAda Lovelace\r\nÉmile Borel\r\nSofía Kovalévskaya\r\n",
    "no header": "1,Ada,Lovelace,a@x.org\n2,Émile,Borel,e@x.org\n3,Sofía,Kovalévskaya,s@x.org",
    "French": "Liste de la 3e B;;\n;;\nNom;Prénom;Note\nLovelace;Ada;1,5\nBorel;Émile;2,5\n;;\nKovalévskaya;Sofía;",
    "Spanish": "Apellido(s)\tNombre\nLovelace\tAda\nBorel\tÉmile\nKovalévskaya\tSofía",
    "Moodle": '"First name",Surname,"ID number"\nAda,Lovelace,7\nÉmile,Borel,8\nSofía,Kovalévskaya,9',
    "Canvas": 'Student,ID\n Points Possible,\nAda Lovelace,1\nÉmile Borel,2\nSofía Kovalévskaya,3\n"Student, Test",4',
    "Excel": "sep=;\nid;name\n1;Ada Lovelace\n2;Émile Borel\n3;Sofía Kovalévskaya",
}


def roster(text, encoding="utf-8"):
    return read_roster(text.encode(encoding), lambda *_: None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("kind", LISTS)
def test_a_class_list_reads_however_it_was_saved(kind, encoding):
    assert roster(LISTS[kind], encoding) == NAMES


def test_a_name_is_not_taken_for_a_heading_or_cut_at_its_comma():
    assert roster("Ada,Lovelace\nChristian,Goldbach\nJames,Last") == [
        "Ada Lovelace",
        "Christian Goldbach",
        "James Last",
    ]
    assert roster("Name\nLovelace, Ada\nBorel, Émile") == ["Lovelace Ada", "Borel Émile"]


def test_namesakes_are_told_apart_by_their_number():
    assert roster("Name,ID\nLi Wei,17\nli wei,18\nAda,19") == ["Li Wei 17", "li wei 18", "Ada"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ada\nBob\nADA", "lines 1, 3"),
        ("Name\n", "no name"),
        ("Name,ID\nAda,1\n,2", "Line 3"),
        ("PK\x03\x04", "as CSV"),
        ("Ada,Lovelace,London\nEmile,Borel,Paris", "columns 1, 2, 3"),
        ("Name\n" + "x" * 500, "Line 2"),
        ('Name\n"Ada\nBob\nCy', "end of data"),
        ("Name\n" + "\n".join(f"S{n}" for n in range(5001)), "5,000"),
    ],
    ids=range(8),
)
def test_a_list_that_is_ambiguous_or_wrong_names_the_cause(text, cause):
    with pytest.raises(e2.Eternity2Error, match=cause):
        roster(text)


def test_a_name_stays_text_in_a_file_name():
    assert [file_stem(name) for name in ("../../etc/passwd", "-rf $(x) O'Neil", "李 伟")] == [
        "etc-passwd",
        "rf-x-O-Neil",
        "李-伟",
    ]


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("Ada Lovelace_1234_assignsubmission_file_/Emile-Borel.json", "Ada-Lovelace"),
        ("lovelaceada_LATE_12_34_emile-borel.txt", "Ada-Lovelace"),
        ("BOREL, Emile - answer.txt", "Émile-Borel"),
        ("week 2/borel.txt", "Émile-Borel"),
        ("Ada Lovelace Byron/a.txt", "Ada-Lovelace-Byron"),
        ("answer.txt", None),
    ],
)
def test_a_path_is_paired_with_the_first_name_in_it(path, owner):
    index = NameIndex(["Ada-Lovelace", "Ada-Lovelace-Byron", "Émile-Borel"])
    assert index.owners(path.split("/")) == ({owner} if owner else set())


@pytest.fixture
def solutions(tmp_path):
    """Sets a class in `tmp_path/class`, and gives each student's solution by their first name."""
    students = [*NAMES, "Alan Turing", "Grace Hopper", "Emmy Noether", "=Kurt Gödel"]
    batch = list(class_batch(lambda seed: e2.generate(5, 5, 6, seed), 1, students))
    list(save_batch(batch, tmp_path / "class", format="puzzle-json", solutions=True, force=False, note=print))
    return {name.partition("-")[0]: made.solution for name, made in batch}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("format", ["json", "edges", "grid", "e2pieces"])
def test_a_class_is_ranked_and_its_copies_are_named(format, solutions, tmp_path):
    def text(board):
        return e2.write(board, format).text

    grace = solutions["Grace"]
    files = {
        "Ada Lovelace_1_assignsubmission_file_/answer.txt": text(solutions["Ada"]),
        "borelemile_2_22_Ada-Lovelace.txt": text(solutions["Ada"]),
        "Kovalevskaya Sofia.txt": text(solutions["Sofía"].with_cells({12: -1})),
        "s0042.txt": text(solutions["Alan"]),
        "../../grace hopper.txt": text(grace.with_cells({0: grace.cells[0] ^ 2})),
        "__MACOSX/._s0042.txt": "\0",
    }
    before = set(tmp_path.parent.rglob("*"))
    grades = e2.grade(zipped(tmp_path / "answers.zip", files), tmp_path / "class")
    rows = {row.student.partition("-")[0]: row for row in grades}

    assert set(tmp_path.parent.rglob("*")) - before == {tmp_path / "answers.zip"}
    assert {name: row.rank for name, row in rows.items()} == {
        "Ada": 1,
        "Alan": 1,
        "Sofía": 3,
        "Émile": None,
        "Grace": None,
    }
    assert [row.rank for row in grades] == [1, 1, 3, None, None]
    assert list(grades.missing) == ["Emmy-Noether", "Kurt-Gödel"]
    assert (rows["Émile"].legal, rows["Émile"].solves) == (False, "Ada-Lovelace")
    assert rows["Émile"].problems == ["It solves the puzzle of Ada-Lovelace."]
    assert (rows["Émile"].same_as, rows["Ada"].same_as, rows["Alan"].same_as) == (
        [rows["Ada"].file],
        [rows["Émile"].file],
        [],
    )
    assert rows["Ada"].puzzle_file == str(tmp_path / "class" / "Ada-Lovelace.json")
    assert (rows["Ada"].conflicts, rows["Grace"].legal) == (0, False)
    assert rows["Grace"].conflicts >= 4


def test_an_unnamed_copy_earns_nobody_a_mark(solutions, tmp_path):
    board = e2.write(solutions["Ada"], "json").text
    named, copy = e2.grade(zipped(tmp_path / "a.zip", {"ada.json": board, "x.json": board}), tmp_path / "class")
    assert (named.rank, copy.rank, copy.student, copy.solves, copy.same_as) == (
        1,
        None,
        None,
        "Ada-Lovelace",
        [named.file],
    )


def test_a_zip_has_limits(tmp_path):
    def errors(files, method=zipfile.ZIP_DEFLATED):
        return " ".join(row.error for row in e2.grade(zipped(tmp_path / "a.zip", files, method)))

    assert "1 MB" in errors({"a.txt": "0" * 30_000_000})
    assert "unusual compression" in errors({"a.txt": "0"}, zipfile.ZIP_BZIP2)
    assert "within a zip" in errors({"a.zip": "PK"})
    with mock.patch.object(answers, "MOST_ZIP_FILES", 2):
        assert "2 files at most" in errors(dict.fromkeys("abc", "0"))
    with mock.patch.object(answers, "MOST_UNZIPPED_BYTES", 10**6):
        assert "unpack to 1 MB" in errors(dict.fromkeys("ab", "0" * 600_000))
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes()[:100])
    assert "damaged" in e2.grade(tmp_path / "a.zip")[0].error


def test_the_commands_set_and_mark_a_class(cli, tmp_path):
    folder = tmp_path / "class"
    recipe = "generate", "--size", "5x5", "--colors", 6, "--clues", 2, "--nodes", "200..9000", "--out-dir", folder
    cli(*recipe, "--solutions", "--roster", "-", stdin=LISTS["French"])
    cli(*recipe, "--roster", "-", stdin="Name\nAbel\n" + LISTS["plain"])  # a latecomer changes no other puzzle
    puzzle = e2.load_puzzle(folder / "Émile-Borel.json")
    assert (puzzle.name, len(puzzle.clues)) == ("Émile Borel", 2)
    assert 200 <= cli.json("solve", folder / "Émile-Borel.json", "--path", "row-major")["nodes"] <= 9000

    marking = "check", *sorted(folder.glob("*.solution.json")), "--puzzle", folder, "--strict"
    assert "Missing (1): Abel" in cli(*marking).stdout
    marks = json.loads(cli(*marking, "--json").stdout)
    assert ([row["rank"] for row in marks["files"]], marks["missing"]) == ([1, 1, 1], ["Abel"])
    *_, absent = csv.DictReader(io.StringIO(cli(*marking, "--csv").stdout))
    assert (absent["student"], absent["error"]) == ("Abel", "No answer.")


def test_nodes_keep_just_the_seeds_within_the_range(cli, tmp_path):
    within = [seed for seed in range(30) if 70 <= nodes_to_solve(e2.generate(5, 5, 7, seed).puzzle, 10**6) <= 3000]
    printed = cli(
        "generate", "--size", "5x5", "--colors", 7, "--nodes", "70..3,000", "--count", 4, "--out-dir", tmp_path
    )
    assert [int(line[-9:-5]) for line in printed.stdout.splitlines()] == within[:4]
    assert e2.generate(5, 5, 7, within[1] + 1, nodes=(70, 3000)).seed == within[2]
    assert nodes_to_solve(e2.named_puzzle("official"), 1000) == math.inf


@pytest.mark.parametrize("rules", ["", "halves", "rimless,no-turning"])
def test_clues_pin_pieces_of_the_same_puzzle(rules):
    plain, pinned = (e2.generate(4, 4, 6, 3, rules=rules, clues=clues) for clues in (0, 5))
    assert (pinned.puzzle.pieces, len(pinned.puzzle.clues)) == (plain.puzzle.pieces, 5)
    assert all(plain.solution.cells[clue.cell] == clue.code for clue in pinned.puzzle.clues)


@pytest.mark.parametrize(
    ("size", "options", "cause"),
    [
        (3, {"nodes": (10**6, 10**7)}, "usually take about"),
        (16, {"nodes": (0, 10**5)}, "usually take more"),
        (4, {"nodes": (9, 1)}, "smaller first"),
        (4, {"clues": 16}, "0 to 15"),
    ],
)
def test_a_difficulty_out_of_reach_is_refused(size, options, cause):
    with pytest.raises(e2.Eternity2Error, match=cause):
        e2.generate(size, size, size + 2, **options)


def test_a_range_is_read_as_people_write_it():
    assert {parse_range(text) for text in ("1000..50000", "1,000 - 5e4", "1_000...50 000")} == {(1000, 50_000)}
    assert parse_range("..7") == (0, 7)
    for text in ("5", "5..", "a..b", "1.5..2"):
        with pytest.raises(e2.Eternity2Error, match=r"LOW\.\.HIGH"):
            parse_range(text)


@pytest.mark.parametrize("rules", ["none", "halves,rimless", "no-turning,rimless"])
@pytest.mark.parametrize("side", [3, 4, 5, 6])
def test_a_printed_pack_gets_harder_with_its_level(rules, side):
    rules = Rules(rules)
    levels = [difficulty_of(rules, side, level) for level in ("easy", "medium", "hard")]
    packs = [[board.puzzle for board in pack(side, colors_of(rules, side), 2, 1, rules, level)] for level in levels]
    easy, medium, hard = ([nodes_to_solve(one.with_clues("none"), 10**7) for one in puzzles] for puzzles in packs)
    assert max(easy) < min(medium) <= max(medium) < min(hard)
    assert [len(puzzles[0].clues) for puzzles in packs] == [side - 1, 1, 0]
