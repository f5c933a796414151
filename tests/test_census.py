"""Block counts, against the table published on the Eternity II mailing list (message 11879)."""

import pytest

import eternity2 as e2

OFFICIAL = e2.named_puzzle("official")


@pytest.mark.parametrize(
    ("block", "where", "counts"),
    [
        ("2x2", "corner", {"none": 1312, "starter": 1307, "all": 1291}),
        ("2x2", "side", {"none": 73_003, "starter": 72_365, "all": 69_531}),
        ("2x2", "inner", {"none": 4_059_952, "starter": 3_980_912, "all": 3_649_320}),
        ("3x3", "corner", {"none": 2_633_221, "starter": 2_582_369, "all": 3084}),
        ("3x3", "A14", {"all": 3782}),
        ("3x3", "N14", {"all": 2897}),
        ("3x3", "N1", {"all": 3195}),
        ("3x3", "H7", {"starter": 142_693_238, "all": 118_073_954}),
    ],
)
def test_published_counts(block, where, counts):
    assert {clues: e2.census(OFFICIAL.with_clues(clues), block, where) for clues in counts} == counts


def test_a_clue_beside_the_block_is_only_withheld():
    assert e2.census(OFFICIAL.with_clues("starter"), "2x2", "I9") == 3_980_912


def test_whole_board_and_single_cells():
    assert e2.census(e2.named_puzzle("sample"), "5x5") == 4
    assert (e2.census(OFFICIAL, "1x1", "I8"), e2.census(OFFICIAL, "1x1", "inner")) == (1, 4 * 191)


@pytest.mark.parametrize(
    ("block", "where"), [("0x2", "corner"), ("17x2", "corner"), ("2x2", "P16"), ("2x2", "edge"), ("15x15", "inner")]
)
def test_bad_blocks_are_refused(block, where):
    with pytest.raises(e2.Eternity2Error, match=f"{block}|{where}"):
        e2.census(OFFICIAL, block, where)


def test_command(cli):
    table = cli.json("census", "--clues", "none")["blocks"]
    assert [row["count"] for row in table] == [1312, 73_003, 4_059_952, 2_633_221]
    assert cli("census", "--block", "3x3", "--at", "N1").stdout.split()[-1] == "3,195"
    assert cli.json("census", "--block", "1x1", "--at", "I8")["complete"]
