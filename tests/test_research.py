import re

import pytest

from app.builder.pages import Article, find_pages
from eternity2.model.text import LANGUAGES, site_root
from research import results

ARTICLES = [page for page in find_pages() if isinstance(page, Article)]
TEXTS = [site_root() / article.folder / "{}.md" for article in ARTICLES]
TEXTS += [site_root() / "i18n/{}" / file.name for file in (site_root() / "i18n/en").glob("*.md")]


@pytest.mark.parametrize("pattern", TEXTS, ids=lambda pattern: "/".join(pattern.parts[-2:]))
def test_each_text_is_whole_in_each_language(pattern):
    """The same headings, figures, computed values and links; and about as long."""
    english, *others = (
        site_root().joinpath(str(pattern).format(language)).read_text("utf-8") for language in LANGUAGES
    )

    def skeleton(text):
        return re.findall(r"^#+ ", text, re.M), sorted(re.findall(r"\]\((/[^)#]*)", text)), text.count("{{")

    for text in others:
        assert skeleton(text) == skeleton(english)
        assert text != english
        assert len(text) > 0.85 * len(english)


def test_every_computed_topic_has_its_results():
    assert all(results.read(topic) for topic in results.topics())


@pytest.mark.slow
@pytest.mark.parametrize("topic", list(filter(results.is_checked, results.topics())))
def test_results_are_what_the_code_computes(topic):
    assert results.compute(topic) == results.read(topic)
