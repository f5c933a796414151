"""Small conveniences over the DOM. Text always goes in as text, never as markup."""

from typing import Any

import js
from pyodide.ffi import to_js


def options(**values: Any) -> Any:
    """A plain JavaScript object."""
    return to_js(values, dict_converter=js.Object.fromEntries)


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """`class_` gives `class`, and `data_x` gives `data-x`. None and False leave an attribute out."""
    node = js.document.createElement(tag)
    for name, value in attributes.items():
        if value is not None and value is not False:
            node.setAttribute(name.strip("_").replace("_", "-"), "" if value is True else str(value))
    node.append(*children)
    return node


def download(name: str, content: Any, media_type: str = "text/plain") -> None:
    """Offer text, or a Blob, as a file."""
    address = js.URL.createObjectURL(js.Blob.new(to_js([content]), options(type=media_type)))
    element("a", href=address, download=name).click()
    js.setTimeout(js.URL.revokeObjectURL, 60_000, address)
