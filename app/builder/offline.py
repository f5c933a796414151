"""Writes the service worker, which names every file of its build by hash."""

import base64
import hashlib
import json
from pathlib import Path

from .bundles import digest
from .runtime import Files

_NOT_CACHED = ("sitemap.xml", "robots.txt", "assets/social.")


def service_worker(files: Files) -> bytes:
    hashes = {
        name.removesuffix("index.html"): "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()
        for name, data in files.items()
        if not name.startswith(_NOT_CACHED)
    }
    head = f"const BUILD = {json.dumps(digest(files))};\nconst FILES = {json.dumps(hashes)};\n"
    return head.encode() + (Path(__file__).parent.parent / "service-worker.js").read_bytes()
