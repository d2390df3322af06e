"""Every page works from Chromium 76 and Safari 15.0, and an older browser is told that it is too old."""

import re
from pathlib import Path

import pytest

import dixit_cards
from tests.support.old_browsers import OLDEST, PAGE_SUFFIXES, data, first_version, too_new

PACKAGE = Path(dixit_cards.__file__).parent
PAGE_FILES = sorted(path for path in PACKAGE.rglob("*") if path.suffix in PAGE_SUFFIXES)


def keys_sent_to(page_file):
    """The keys of the documents that are written beside the page's folder `static`."""
    home = next(folder.parent for folder in page_file.parents if folder.name == "static")
    return {key for source in home.glob("*.py") for key in re.findall(r'"(\w+)":', source.read_text("utf-8"))}


@pytest.mark.parametrize("path", PAGE_FILES, ids=lambda path: path.relative_to(PACKAGE).as_posix())
def test_a_page_file_uses_nothing_too_new(path):
    assert too_new(path, keys_sent_to(path)) == []


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".js", "a?.b"),
        (".js", "a ??= 1"),
        (".js", "/(?<=a)b/"),
        (".js", "list.replaceChildren()"),
        (".js", "names.at(-1)"),
        (".js", "text.replaceAll('a', 'b')"),
        (".js", "structuredClone(a)"),
        (".js", "Object.hasOwn(a, 'b')"),
        (".js", "AbortSignal.timeout(1)"),
        (".js", "crypto.randomUUID()"),
        (".js", "make('dialog')"),
        (".js", "page.querySelector(':is(a, b)')"),
        (".html", "<dialog id='a'></dialog>"),
        (".html", "<main inert></main>"),
        (".css", "a { display: flex; gap: 1em }"),
        (".css", "a { display: flex; justify-content: end }"),
        (".css", "a { inset: 0 }"),
        (".css", "a { aspect-ratio: 2 / 3 }"),
        (".css", "a { appearance: none }"),
        (".css", "a { overflow: clip }"),
        (".css", "a { --wide: min(1px, 2%) }"),
        (".css", "a { width: calc(1px + clamp(1px, 2%, 3px)) }"),
        (".css", "@media (min-width: 1px) { a { height: 100dvh } }"),
        (".css", "@media (width < 1px) { a { top: 0 } }"),
        (".css", "@layer base;"),
        (".css", ":is(a, b) { top: 0 }"),
        (".css", "a:not(.b, .c) { top: 0 }"),
        (".css", "a { b { top: 0 } }"),
    ],
)
def test_the_check_finds(tmp_path, suffix, source):
    path = tmp_path / f"sample{suffix}"
    path.write_text(source)
    assert len(too_new(path)) == 1


@pytest.mark.parametrize(
    "page", [path for path in PAGE_FILES if path.suffix == ".html"], ids=lambda path: path.parts[-3]
)
def test_a_page_first_checks_the_browser(page):
    first_script = re.search("<script[^>]*>", page.read_text("utf-8"))[0]
    assert re.fullmatch('<script src="(web/)?static/shared/too-old.js">', first_script)


def test_the_features_that_a_browser_is_checked_for_came_with_the_oldest_versions():
    builtins = data()["javascript"]["builtins"]
    probes = {"allSettled": builtins["Promise"]["allSettled"], "BigInt64Array": builtins["BigInt64Array"]}
    script = (PACKAGE / "web/static/shared/too-old.js").read_text("utf-8")
    assert all(f'"{name}" in' in script for name in probes)
    assert {name: max(first_version(probe, name) for probe in probes.values()) for name in OLDEST} == OLDEST
