"""Time to a live page beside a bare PyScript page, time between pages, and bytes: python -m benchmarks.start"""

import gzip
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from app.builder.runtime import npm_package
from app.builder.site import build
from e2e.harness import Visitor, launch, serving

ROUNDS = 3
PAGES = {"bare": "bare/", "watch": "playground/watch/?speed=max&run=1", "viewer": "viewer/"}
TOUR = (
    "playground/",
    "playground/watch/",
    "playground/solve/",
    "playground/paths/",
    "playground/hunt/",
    "playground/print/",
    "viewer/",
    "convert/",
    "puzzle/",
    "algorithms/",
    "research/",
)
CLICK = """href => new Promise(done => {
  const start = performance.now(), root = document.documentElement;
  new MutationObserver((_, observer) => {
    if ('ready' in root.dataset) { observer.disconnect(); done(performance.now() - start); }
  }).observe(root, {attributes: true});
  const link = Object.assign(document.createElement('a'), {href});
  document.body.append(link); link.click(); link.remove();
})"""


def write_bare_page(folder: Path) -> None:
    """The same PyScript and Pyodide as they come, running one line."""
    for name in ("pyscript", "pyodide"):
        shutil.copytree(npm_package(name), folder / name)
    config = json.dumps({"interpreter": "./pyodide/pyodide.mjs"})
    (folder / "index.html").write_text(
        f"""<!doctype html><script type="module" src="pyscript/core.js"></script>
        <script type="py" config='{config}'>import js; js.document.documentElement.dataset.ready = ""</script>"""
    )


def time_to_live(visitor: Visitor, name: str) -> float:
    """Watch is live once its worker has placed pieces."""
    visitor.page.goto("about:blank")
    started = time.perf_counter()
    visitor.page.goto(visitor.url + PAGES[name])
    live = "+document.querySelector('[data-testid=nodes]').dataset.value" if name == "watch" else "1"
    visitor.page.wait_for_function(f"() => 'ready' in document.documentElement.dataset && {live}")
    return time.perf_counter() - started


def tour(visitor: Visitor) -> dict[str, list[float]]:
    """Milliseconds from a click to a live page, with a moment on each page as a person would take."""
    times: dict[str, list[float]] = {}
    for route in TOUR * (1 + ROUNDS):
        times.setdefault(route, []).append(visitor.page.evaluate(CLICK, visitor.url + route))
        visitor.page.wait_for_timeout(400)
    return times


def megabytes(files: list[Path]) -> str:
    data = [file.read_bytes() for file in files]
    return f"{sum(map(len, data)) / 1e6:.1f} MB, {sum(len(gzip.compress(d, 6)) for d in data) / 1e6:.1f} gzipped"


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright, serving(folder := Path(name)) as url:
        build(folder)
        print("offline:", megabytes([file for file in folder.rglob("*") if file.is_file()]))
        write_bare_page(folder / "bare")
        browser, times, asked = launch(playwright), {}, set()
        for page in [*PAGES] * ROUNDS:
            with browser.new_context() as context:
                asked.clear()
                context.on("request", lambda request: asked.add(urlsplit(request.url).path))
                times.setdefault(("first", page), []).append(time_to_live(Visitor(context, url), page))
                if len(times["first", page]) == 1:
                    print(f"{page}:", megabytes([file for path in asked if (file := folder / path[1:]).is_file()]))

        bare, ours = Visitor(browser.new_context(), url), Visitor(browser.new_context(), url)
        time_to_live(bare, "bare")
        started = time.perf_counter()
        ours.open("/").wait_for_selector("html[data-offline]")
        print(f"ready for offline use after {time.perf_counter() - started:.1f} s")
        ours.page.wait_for_timeout(5000)
        for route, (first, *again) in tour(ours).items():
            print(f"to {route}: {first:.0f} ms the first time, then {statistics.median(again):.0f}")
        for page in [*PAGES] * ROUNDS:
            ours.page.goto("about:blank")
            times.setdefault(("later", page), []).append(time_to_live(bare if page == "bare" else ours, page))
        for (visit, page), seconds in times.items():
            median = statistics.median(seconds)
            print(f"{visit} visit, {page}: {median:.2f} s, {median / statistics.median(times[visit, 'bare']):.2f}x")


if __name__ == "__main__":
    main()
