"""The fill orders: their names are a contract, since they fix node counts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eternity2 import FILL_ORDERS, Eternity2Error, fill_order

FOUR_BY_THREE = {
    "row-major": "0 1 2 3 4 5 6 7 8 9 10 11",
    "bottom-up": "8 9 10 11 4 5 6 7 0 1 2 3",
    "snake": "0 1 2 3 7 6 5 4 8 9 10 11",
    "column-major": "0 4 8 1 5 9 2 6 10 3 7 11",
    "double-snake": "0 4 1 5 2 6 3 7 11 10 9 8",
    "spiral-in": "0 1 2 3 7 11 10 9 8 4 5 6",
    "spiral-out": "6 5 4 8 9 10 11 7 3 2 1 0",
    "border-first": "0 1 2 3 7 11 10 9 8 4 5 6",
    "diagonal": "0 1 4 2 5 8 3 6 9 7 10 11",
}


@pytest.mark.parametrize("name", FOUR_BY_THREE)
def test_named_orders(name: str) -> None:
    assert " ".join(map(str, fill_order(4, 3, name))) == FOUR_BY_THREE[name]


def test_border_first_leaves_the_spiral_after_the_rim() -> None:
    assert fill_order(4, 4, "border-first")[12:] == [5, 6, 9, 10]
    assert fill_order(4, 4, "spiral-in")[12:] == [5, 6, 10, 9]


@given(st.integers(2, 32), st.integers(2, 32), st.integers())
def test_every_order_visits_every_cell_once(width: int, height: int, seed: int) -> None:
    for name in FILL_ORDERS:
        assert sorted(fill_order(width, height, name, seed)) == list(range(width * height))


def test_the_random_order_follows_its_seed() -> None:
    assert fill_order(4, 4, "random", 1) == fill_order(4, 4, "random", 1) != fill_order(4, 4, "random", 2)


@pytest.mark.parametrize("path", [[5, 0, 11], "5,0,11", "[5, 0, 11]", "B2 a1; C4"])
def test_lists(path: str | list[int]) -> None:
    assert fill_order(4, 3, path) == [5, 0, 11]


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("zigzag", "search.order"),
        ("", "search.order"),
        ("0 1 A1", "search.order_repeats"),
        ([0, 12], "model.no_cell"),
        ([-1], "model.no_cell"),
    ],
)
def test_refusals(path: str | list[int], key: str) -> None:
    with pytest.raises(Eternity2Error) as caught:
        fill_order(4, 3, path)
    assert caught.value.message.key == key
