"""Nodes a second on the Watch page, beside a baseline: python -m benchmarks.watch BASELINE.py"""

import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from app.builder.site import build
from e2e.harness import Visitor, launch, serving
from eternity2.cli.bench import run_baseline

ROUNDS = 5
MEASURE = """async () => {
  const nodes = () => +document.querySelector('[data-testid=nodes]').dataset.value;
  const frame = () => new Promise(requestAnimationFrame);
  const first = nodes(), start = performance.now();
  let frames = 0;
  for (; performance.now() - start < 4000; frames++) await frame();
  const stop = performance.now(), seconds = (stop - start) / 1000, last = nodes();
  document.querySelector('[data-action=pause]').click();
  let changed = stop;
  for (let seen = last; performance.now() - stop < 600; await frame())
    if (nodes() != seen) [seen, changed] = [nodes(), performance.now()];
  return {rate: (last - first) / seconds, fps: frames / seconds, pause: changed - stop};
}"""


def main(baseline: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, serving(Path(folder)) as url:
        build(Path(folder))
        visitor = Visitor(launch(playwright).new_context(service_workers="block"), url)
        ratios = []
        for _ in range(ROUNDS):
            visitor.go("/playground/watch/?puzzle=official&clues=none&path=row-major&speed=max&run=1")
            visitor.wait_for("nodes", "> 1e8")
            ours = visitor.page.evaluate(MEASURE)
            theirs = run_baseline(baseline, "official", 500_000_000)["rate"]
            ratios.append(ours["rate"] / theirs)
            print(
                f"page {ours['rate'] / 1e6:.0f} million/s, baseline {theirs / 1e6:.0f};",
                f"{ours['fps']:.0f} frames/s; still {ours['pause']:.0f} ms after Pause",
            )
        print(f"median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
