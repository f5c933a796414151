"""The site's assets. Every name holds a hash of the content, so that hosts may cache them for ever."""

import hashlib
import io
import json
import re
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

import eternity2
from eternity2.model.text import LANGUAGES, load_catalogue, site_root

from . import runtime
from .runtime import Files, read_tree

_NATIVE_ONLY = re.compile(r"eternity2/(cli|jobs|cluster|_site)/|app/builder/|(pages|research)/\w+/(context|compute).py")


def digest(files: Files) -> str:
    summary = hashlib.sha256()
    for name, data in sorted(files.items()):
        summary.update(name.encode() + b"\0" + hashlib.sha256(data).digest())
    return summary.hexdigest()[:12]


class Assets:
    """Collects files under `assets/`, and tells their paths from the root of the site."""

    def __init__(self) -> None:
        self.files: Files = {}

    def add(self, name: str, data: bytes) -> str:
        stem, _, suffix = name.rpartition(".")
        path = f"assets/{stem}.{digest({name: data})}.{suffix}"
        self.files[path] = data
        return path

    def add_folder(self, name: str, files: Files) -> str:
        """For files that refer to each other by name."""
        folder = f"assets/{name}.{digest(files)}/"
        self.files |= {folder + path: data for path, data in files.items()}
        return folder

    def add_application(self) -> str:
        """Everything that runs in the browser. Returns the folder of its scripts, stylesheet and `config.js`."""
        root = site_root()
        packages = {name: read_tree(runtime.wheel_group(name)) for name in runtime.PINS["pip"]["groups"]}
        config = {
            "pyodide": self.add_folder("pyodide", read_tree(runtime.npm_package("pyodide"))),
            "pyscript": self.add_folder("pyscript", read_tree(runtime.npm_package("pyscript"))),
            "pyscriptConfig": tomllib.loads((root / "pyscript.toml").read_text(encoding="utf-8")),
            "packages": {
                name: self.add(f"{name}.zip", _zipped(files.items()))
                for name, files in (packages | {"site": _site_sources()}).items()
            },
            "catalogues": {
                language: self.add(f"{language}.json", json.dumps(load_catalogue(language).strings).encode())
                for language in LANGUAGES
            },
        }
        styles = (
            read_tree(root / "app/css") | read_tree(root, "pages/*/page.css") | read_tree(root, "research/*/page.css")
        )
        files = read_tree(root / "app/js") | {"site.css": b"\n".join(styles.values())}
        return self.add_folder("app", files | {"config.js": f"export default {json.dumps(config)};\n".encode()})


def _site_sources() -> Files:
    engine = Path(eternity2.__file__).parent
    files = read_tree(engine.parent, "eternity2/**/*.py") | read_tree(engine.parent, "eternity2/**/data/*")
    files |= read_tree(site_root(), "app/**/*.py") | read_tree(site_root(), "pages/**/*.py")
    files |= read_tree(site_root(), "research/**/*.py")
    return {n: data for n, data in files.items() if not _NATIVE_ONLY.match(n)}


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """With fixed dates, so that the same content keeps the same name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
