import re

import pytest
from PySide6.QtWidgets import QApplication

from nosce.ui.chat.markdown import PIECE_CHARACTERS, split, to_html
from nosce.ui.chat.prose import MarkdownText, Marked
from nosce.ui.theme import LIGHT


def test_tables_and_code_are_drawn():
    html = to_html("| a | b |\n|---|---|\n| 1 | 2 |\n\n```python\nreturn 1 < 2\n```", LIGHT)
    assert "<td>2</td>" in html
    assert re.search(r'<span style="[^"]*color[^"]*">return</span>', html)


@pytest.mark.parametrize("source", ["2*3*4 = (1+1)*12", "2**3**2", "def f(s):\n    return s"])
def test_products_and_unfenced_code_are_left_as_written(qtbot, source):
    shown = MarkdownText()
    qtbot.addWidget(shown)
    shown.grow_to(source)
    assert shown.pieces[0].toPlainText() == source


@pytest.mark.parametrize(
    "source",
    [
        "[a link](https://example.com/x)",
        "![a picture](https://example.com/x)",
        "<https://example.com/x>",
        '<a href="https://example.com/x">a</a>',
        "[1]: https://example.com/x",
        '```"><img src=x>\n<img src="https://example.com/x">\n```',
    ],
)
def test_addresses_are_shown_and_never_live(source):
    html = to_html(source, LIGHT)
    assert "https://example.com/x" in html
    assert not re.search("<(a|img) ", html)


@pytest.mark.parametrize(
    ("start", "line"),
    [("", "Sentence {0}.\n\n"), ("", "{0}. Item {0}\n"), ("```python\n", "x{0} = '# *{0}*'\n")],
)
def test_a_long_stream_is_redrawn_only_at_its_tail(qtbot, start, line):
    text = start + "".join(line.format(number) for number in range(1, 420))
    streamed, whole = MarkdownText(), MarkdownText()
    qtbot.addWidget(streamed)
    qtbot.addWidget(whole)
    for end in [*range(1, len(text), 397), len(text)]:
        streamed.grow_to(text[:end])
        qtbot.wait(1)
        assert len(streamed.pieces[-1].toPlainText()) < 1.5 * PIECE_CHARACTERS
    assert len(streamed.pieces) > 1
    whole.pieces[0].set_markdown(text)
    words = [word for piece in streamed.pieces for word in piece.toPlainText().split()]
    assert words == whole.pieces[0].toPlainText().split()


def test_a_long_table_keeps_its_head_and_every_row():
    head, rows = "| a | b |\n|---|---|\n", [f"| row {number} | x |\n" for number in range(200)]
    piece, rest = split(head + "".join(rows))
    assert piece.startswith(head)
    assert rest.startswith(head)
    assert piece.removeprefix(head) + rest.removeprefix(head) == "".join(rows)


def test_each_code_block_is_copied_whole(qtbot):
    blocks = ["print(1)", "\n".join(f"x{n} = {n}" for n in range(900)), "print(2)"]
    shown = MarkdownText()
    qtbot.addWidget(shown)
    shown.grow_to("\n\n| a |\n|---|\n| b |\n\n".join(f"```python\n{code}\n```" for code in blocks))
    qtbot.waitUntil(lambda: "print(2)" in shown.pieces[-1].toPlainText())
    copied = []
    for copier in [copier for piece in shown.pieces for copier in piece.copiers]:
        copier.click()
        copied.append(QApplication.clipboard().text())
    assert len(copied) > len(blocks)
    assert copied == [blocks[0], *[blocks[1]] * (len(copied) - 2), blocks[2]]


@pytest.mark.parametrize(
    ("text", "key", "drawn"),
    [
        ("Sure 🙂! It is **Paris**. Anything else?", "Paris", "Paris"),
        ("Sure! It is **Paris**. Anything else?", "It is **Paris**.", "It is Paris."),
        ("1. It has 1 moon.\n2. Mars has 2, and Venus not 1", "1", "1"),
        ("Paris is big.\n\n" * 500 + "So is Paris", "Paris", "Paris"),
    ],
    ids=["emoji", "emphasis", "numbering", "long"],
)
def test_a_claim_is_marked_where_it_is_drawn(qtbot, text, key, drawn):
    shown, start = MarkdownText(), text.rindex(key)
    qtbot.addWidget(shown)
    shown.grow_to(text)
    shown.mark([Marked(3, start, start + len(key), doubtful=True)])
    qtbot.waitUntil(lambda: bool(shown.pieces[-1].marks))
    [mark], piece = shown.pieces[-1].marks, shown.pieces[-1]
    assert mark.start == piece.toPlainText().rindex(drawn)
    fragments = [each.fragment() for each in piece.document().lastBlock()]
    lined = [each.text() for each in fragments if each.charFormat().underlineStyle().value]
    assert "".join(lined) == drawn
