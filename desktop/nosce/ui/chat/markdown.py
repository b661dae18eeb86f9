"""Markdown as the HTML that Qt can draw. Nothing in it can be clicked or loaded."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from nosce.ui.theme import Colours

PIECE_CHARACTERS = 2000
_HEAD_LINES = {"fence": 1, "table_open": 2}


def to_html(source: str, theme: Colours) -> str:
    return str(_parser().render(source, {"theme": theme})).rstrip()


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
        td.code {{ background-color: {theme.side}; padding: 10px 12px; }}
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
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"])
    # Left on, these would drop text: "<a@b.c>" its brackets, and "[1]: source" the whole line.
    parser.disable(["autolink", "reference"])
    for name in ("fence", "code_block"):
        parser.add_render_rule(name, _code)
    for name in ("link_open", "link_close", "image"):
        parser.add_render_rule(name, _address)
    return parser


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
