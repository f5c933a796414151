"""Frames a second while a piece is dragged across the 16x16, and the time of a drop: python -m benchmarks.drag"""

import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from app.builder.site import build
from e2e.harness import Visitor, cell_point, launch, serving
from eternity2 import records

COUNT_FRAMES = "window.frames_ = []; (function f(t) { frames_.push(performance.now()); requestAnimationFrame(f) })()"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, serving(Path(folder)) as url:
        build(Path(folder))
        visitor = Visitor(launch(playwright).new_context(service_workers="block"), url)
        half = records()["riotte-464"].board.with_cells(dict.fromkeys(range(112), -1))
        page = visitor.open(f"/playground/solve/?level=official&position={half.board_edges}")
        page.mouse.move(*cell_point(page, 16, 16, 200))
        targets = [cell_point(page, 16, 16, cell) for cell in (17, 238, 30, 225, 50)]
        page.mouse.down()
        page.evaluate(COUNT_FRAMES)
        for target in targets:
            page.mouse.move(*target, steps=60)
        frames = page.evaluate("frames_")
        started = time.perf_counter()
        page.mouse.up()
        drop = time.perf_counter() - started
        print(f"{1000 * (len(frames) - 1) / (frames[-1] - frames[0]):.1f} frames/s; the drop took {1000 * drop:.0f} ms")


if __name__ == "__main__":
    main()
