from time import perf_counter

from eternity2 import generate

puzzle = generate(7, 7, colors=7, seed=4).puzzle
width, size = puzzle.width, len(puzzle.pieces)
turns = [[p[-r:] + p[:-r] for r in range(4)] for p in puzzle.pieces]


def search(board: list[tuple[int, ...]], free: set[int]) -> int:
    cell, nodes = len(board), 0
    above = board[cell - width][2] if cell >= width else 0
    beside = board[cell - 1][1] if cell % width else 0
    rim = (cell % width == width - 1, cell >= size - width)
    for piece in sorted(free):
        for up, right, down, left in turns[piece]:
            if up == above and left == beside and (right == 0, down == 0) == rim:
                nodes += 1 + search([*board, (up, right, down, left)], free - {piece})
    return nodes


start = perf_counter()
print(search([], set(range(size))), "nodes")
print(f"{perf_counter() - start:.3f} s")
