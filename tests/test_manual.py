"""The manual's links lead somewhere, and its commands are ones that Nosce takes."""

import re
import shlex
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from nosce.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    found = tokens(page)
    titles = (found[n + 1].content for n, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    inline = (child for each in tokens(page) for child in each.children or ())
    for address in filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline)):
        if not address.startswith("https:"):
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_every_link_leads_somewhere(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_every_page_and_picture_is_linked_to():
    linked = {path for page in PAGES for path, _ in links(page) if path != page}
    assert {path for path in (ROOT / "docs").rglob("*") if path.is_file()} <= linked


@each_page
def test_every_example_names_real_commands_and_options(page):
    blocks = (each.content for each in tokens(page) if each.info == "sh")
    for line in re.findall(r"(?m)^nosce .*", "".join(blocks)):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)[1:]
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, line
