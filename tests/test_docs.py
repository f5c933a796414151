import doctest

import eternity2
from eternity2.model.text import site_root

LIBRARY = site_root() / "docs/library.md"


def test_the_examples_run():
    examples = doctest.DocTestParser().get_doctest(LIBRARY.read_text("utf-8").replace("```", ""), {}, "library", "", 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted and not result.failed


def test_every_public_name_exists_and_is_documented():
    text = LIBRARY.read_text("utf-8")
    assert [name for name in eternity2.__all__ if not getattr(eternity2, name) or f"`{name}" not in text] == []
