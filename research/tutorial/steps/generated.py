from time import perf_counter
from typing import Any

from eternity2 import generate

puzzle = generate(7, 7, colors=7, seed=4).puzzle
width, size = puzzle.width, len(puzzle.pieces)
colors = range(max(map(max, puzzle.pieces)) + 1)

program: dict[str, Any] = {"used": [False] * size}
for kind in range(4):
    program[f"fits{kind}"] = [[[] for _ in colors] for _ in colors]
for piece, p in enumerate(puzzle.pieces):
    for r in range(4):
        up, right, down, left = p[-r:] + p[:-r]
        kind = (right == 0) + 2 * (down == 0)
        program[f"fits{kind}"][up][left].append((piece, right, down))

for cell in range(size):
    kind = (cell % width == width - 1) + 2 * (cell >= size - width)
    above = f"down{cell - width}" if cell >= width else "0"
    onward = f" + cell{cell + 1}(right)" if cell + 1 < size else ""
    source = f"""
def cell{cell}(left):
    global down{cell}
    nodes = 0
    for piece, right, down in fits{kind}[{above}][left]:
        if not used[piece]:
            used[piece] = True
            down{cell} = down
            nodes += 1{onward}
            used[piece] = False
    return nodes
"""
    exec(source, program)

start = perf_counter()
print(program["cell0"](0), "nodes")
print(f"{perf_counter() - start:.3f} s")
