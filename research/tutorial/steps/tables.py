from collections import defaultdict
from time import perf_counter

from eternity2 import generate

puzzle = generate(7, 7, colors=7, seed=4).puzzle
width, size = puzzle.width, len(puzzle.pieces)

fits = defaultdict(list)
for piece, p in enumerate(puzzle.pieces):
    for r in range(4):
        up, right, down, left = p[-r:] + p[:-r]
        fits[up, left, right == 0, down == 0].append((piece, right, down))

used = [False] * size
above = [0] * (size + width)


def search(cell: int, left: int) -> int:
    nodes = 0
    key = above[cell], left, cell % width == width - 1, cell >= size - width
    for piece, right, down in fits[key]:
        if not used[piece]:
            used[piece] = True
            above[cell + width] = down
            nodes += 1 + search(cell + 1, right)
            used[piece] = False
    return nodes


start = perf_counter()
print(search(0, 0), "nodes")
print(f"{perf_counter() - start:.3f} s")
