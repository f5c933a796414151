"""Every key is in every language with the same values, and the code uses exactly the keys that exist."""

import re
import shutil
import subprocess
import sys

import pytest
from babel import Locale
from babel.numbers import format_decimal

from app.builder.prose import typeset
from app.folders import SITE_ROOT
from eternity2.model.text import LANGUAGES, Catalogue, load_catalogue

ENGLISH = load_catalogue("en").strings
FILE_SUFFIXES = ("py", "js", "mzn", "json", "toml", "txt", "html", "css", "svg", "png", "md", "csv", "zip", "xml", "db")


def stem(key):
    return re.sub(r"\.(one|other)$", "", key)


def is_file_name(text):
    return text.rpartition(".")[2] in FILE_SUFFIXES


def literals(*folders):
    """Quoted strings that look like keys, whole or as a prefix to which something is added."""
    root, namespaces = SITE_ROOT, {key.partition(".")[0] for key in ENGLISH}
    files = [root / "index.html"] if "app" in folders else []
    for folder in folders:
        files += [file for suffix in ("py", "html", "md") for file in (root / folder).rglob(f"*.{suffix}")]
    text = "\n".join(
        file.read_text(encoding="utf-8") for file in files if file != root / "engine/eternity2/__init__.py"
    )
    found = {key for key in re.findall(r"""["']([a-z_]+\.[\w.-]*)(?=["'{])""", text) if key.split(".")[0] in namespaces}
    whole = {key for key in found if not key.endswith(".")}
    pages = [page.parent.name for page in root.glob("pages/*/page.toml")]
    implied = {f"{page}.{key}" for page in pages for key in ("title", "description", "nav")}
    return whole, implied, tuple(found - whole)


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_translations_have_the_same_keys_and_values(language):
    strings = load_catalogue(language).strings
    assert sorted(strings) == sorted(ENGLISH)
    names = re.compile(r"\{(\w+)").findall
    assert [key for key in ENGLISH if set(names(strings[key])) != set(names(ENGLISH[key]))] == []


def test_no_french_line_can_start_with_punctuation():
    strings = load_catalogue("fr").strings
    assert [key for key, text in strings.items() if typeset(text, "fr").count(" ") != text.count(" ")] == []


def test_no_key_is_missing_or_unused():
    whole, implied, prefixes = literals("engine", "app", "pages", "research")
    keys = set(map(stem, ENGLISH)) | set(ENGLISH)
    assert sorted(key for key in whole - keys if not is_file_name(key)) == []
    used = whole | implied
    assert sorted(key for key in ENGLISH if not ({key, stem(key)} & used or key.startswith(prefixes))) == []


def namespaces_in(folder):
    return {file.stem for file in (SITE_ROOT / folder / "en").glob("*.toml")}


def test_the_engine_holds_the_strings_that_it_uses_and_no_others():
    whole, _, prefixes = literals("engine")
    used = {key.partition(".")[0] for key in (*whole, *prefixes) if not is_file_name(key)}
    assert used == namespaces_in("engine/eternity2/messages")
    assert not used & namespaces_in("i18n")


def test_the_engine_loads_its_strings_without_the_site(tmp_path):
    shutil.copytree(SITE_ROOT / "engine/eternity2", tmp_path / "eternity2")
    script = "from eternity2.model.text import load_catalogue; print(*load_catalogue('fr').strings)"
    keys = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    assert {key.partition(".")[0] for key in keys} == namespaces_in("engine/eternity2/messages")


def test_numbers_and_plurals_follow_the_language():
    en, fr, es = map(load_catalogue, LANGUAGES)
    assert [t.number(1234567.5, 1) for t in (en, fr)] == ["1,234,567.5", "1\u202f234\u202f567,5"]
    assert es.number(12345.678, 2) == "12.345,68"
    assert en("watch.status.exhausted", count=0).endswith("0 solutions.")
    assert fr("watch.status.exhausted", count=0).endswith("0 solution.")
    assert fr.scientific(47.135, 2) == "1,36\u00a0×\u00a010⁴⁷"


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_the_pages_keep_of_babel_gives_what_babel_gives(language):
    t = Catalogue(language, {"form.one": "one", "form.other": "other"})
    for count in (*range(1200), 10**6, 10**6 + 1, 2**64):
        assert (t("form", count=count) == "one") == (Locale(language).plural_form(count) == "one")
        assert t.number(count) == format_decimal(count, locale=language)
        assert t.number(-count - 0.25, 2) == format_decimal(-count - 0.25, locale=language) or count > 2**50
