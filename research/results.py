"""Computed figures. A topic's `compute.py` has `compute() -> dict`, and its `results.json` is what that returned.

It also sets `CHECKED = True` if it is quick and deterministic; the tests then run it again and compare.
"""

import importlib
import json
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parent


def topics() -> list[str]:
    return [file.parent.name for file in sorted(_ROOT.glob("*/compute.py"))]


def is_checked(topic: str) -> bool:
    return bool(importlib.import_module(f"research.{topic}.compute").CHECKED)


def compute(topic: str) -> Any:
    """Floats are cut to six figures, so that results do not depend on a platform's last digit."""
    text = json.dumps(importlib.import_module(f"research.{topic}.compute").compute(), allow_nan=False)
    return json.loads(text, parse_float=lambda digits: float(f"{float(digits):.6g}"))


def read(topic: str) -> Any:
    return json.loads((_ROOT / topic / "results.json").read_text(encoding="utf-8"))


def write(topic: str, results: dict[str, Any]) -> None:
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in results.items())
    (_ROOT / topic / "results.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
