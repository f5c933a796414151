"""The count that every step must print."""

from typing import Any

from eternity2 import Search, generate

CHECKED = True


def compute() -> dict[str, Any]:
    search = Search(generate(7, 7, colors=7, seed=4).puzzle)
    search.run(count=True)
    return {"nodes": search.nodes, "solutions": search.solution_count}
