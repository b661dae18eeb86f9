"""Markdown as the HTML that Qt can draw. Nothing in it can be clicked or loaded."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

from nosce.ui.theme import LIGHT, Colours

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

PIECE_CHARACTERS = 2000
_PRODUCT = re.compile(r"(?<=[\d)])\*\*?(?=[\d(])")
_INDENT = re.compile(r"(?<=\n)[ \t]+")
_CODE = ("fence", "code_block")
_HEAD_LINES = {"fence": 1, "table_open": 2}


def to_html(source: str, theme: Colours) -> str:
    return str(_parser().render(source, {"theme": theme})).rstrip()


def warm_up() -> None:
    """Load what the first reply would otherwise stall the window for. Any thread may call it."""
    _parser.__wrapped__().render("```python\npass\n```", {"theme": LIGHT})


def code_blocks(source: str) -> list[str]:
    return [token.content for token in _parser().parse(source) if token.type in _CODE]


def style_sheet(theme: Colours, monospace: str) -> str:
    return f"""
        p, ul, ol {{ margin-top: 0; margin-bottom: 8px; }}
        p, li {{ line-height: 125%; }}
        ul, ol {{ -qt-list-indent: 1; }}
        h1, h2 {{ font-size: large; }}
        h3, h4, h5, h6 {{ font-size: medium; }}
        h1, h2, h3, h4, h5, h6 {{ font-weight: 600; margin-top: 10px; margin-bottom: 6px; }}
        code, pre {{ font-family: "{monospace}"; }}
        code {{ background-color: {theme.hover}; }}
        pre {{ white-space: pre-wrap; margin: 0; }}
        blockquote {{ color: {theme.muted}; margin-left: 16px; }}
        table {{ border-collapse: collapse; margin-top: 4px; margin-bottom: 10px; }}
        th, td {{ border: 1px solid {theme.line}; padding: 5px 10px; }}
        th {{ background-color: {theme.side}; font-weight: 600; text-align: left; }}
        td.code {{ background-color: {theme.side}; padding: 10px 38px 10px 12px; }}
    """


def split(source: str) -> tuple[str, str]:
    """A first piece that no further text can change, and the rest. The piece may be empty.

    A long code block or table is closed at the cut, and opened again at the start of the rest.
    """
    if len(source) <= PIECE_CHARACTERS:
        return "", source
    # The last line is left out: while it is half written, it may look like another block.
    lines = source[: 4 * PIECE_CHARACTERS].replace("\r", " ").split("\n")[:-1]
    tokens = _parser().parse("\n".join(lines) + "\n")
    starts = [t.map[0] for t in tokens if t.map and t.level == (t.type == "list_item_open")]
    cut, closing, opening = max(starts, default=0), "", ""
    if not cut and tokens and tokens[0].map and sum(map(len, lines)) > PIECE_CHARACTERS:
        (first, end), head = tokens[0].map, _HEAD_LINES.get(tokens[0].type)
        if head and end - first > head + 3:
            cut, closing = end - 2, tokens[0].markup
            opening = "\n".join(lines[first : first + head]) + "\n"
    position = sum(len(line) + 1 for line in lines[:cut])
    return source[:position] + closing, opening + source[position:]


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"])
    # Left on, these would drop text: "<a@b.c>" its brackets, and "[1]: source" the whole line.
    parser.disable(["autolink", "reference"])
    parser.core.ruler.before("inline", "indents", _keep_indents)
    parser.inline.ruler.before("emphasis", "products", _keep_product)
    for name in _CODE:
        parser.add_render_rule(name, _code)
    for name in ("link_open", "link_close", "image"):
        parser.add_render_rule(name, _address)
    return parser


def _keep_indents(state: StateCore) -> None:
    """Small models often write code with no fence round it."""
    for token in state.tokens:
        if token.type == "inline":
            token.content = _INDENT.sub(
                lambda gap: "\xa0" * len(gap[0].expandtabs(4)), token.content
            )


def _keep_product(state: StateInline, silent: bool) -> bool:
    """As emphasis, 2*3*4 would read as 234."""
    if stars := _PRODUCT.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else stars[0]
        state.pos = stars.end()
    return stars is not None


def _address(_: object, tokens: Sequence[Token], at: int, __: object, env: dict[str, Any]) -> str:
    token = tokens[at]
    if token.type == "link_open":
        env["address"] = str(token.attrs["href"])
        return ""
    if token.type == "image":
        return escape(f"[image: {token.content}] ({token.attrs['src']})")
    return f' <span style="color: {env["theme"].muted}">({escape(env["address"])})</span>'


def _code(_: object, tokens: Sequence[Token], at: int, __: object, env: dict[str, Any]) -> str:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    code, language = tokens[at].content, tokens[at].info.strip().partition(" ")[0]
    try:
        formatter = HtmlFormatter(nowrap=True, noclasses=True, style=env["theme"].code_style)
        body = highlight(code, get_lexer_by_name(language), formatter)
    except ClassNotFound:
        body = escape(code)
    return f'<table width="100%"><tr><td class="code"><pre>{body.rstrip()}</pre></td></tr></table>'
