"""Reads a user's own questions and answers, from JSON Lines or a spreadsheet's CSV."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import NamedTuple

from nosce.errors import NosceError
from nosce.inquiry.checkers import Checker, number_answer, text_answer
from nosce.inquiry.checkers.answers import letter_answer
from nosce.inquiry.checkers.dates import date_answer
from nosce.inquiry.checkers.statements import plain
from nosce.inquiry.tasks.base import WORKED, Item
from nosce.text import dates
from nosce.text.words import terms, words
from nosce.textfiles import read_text

# Each heading with its rank: where a table has both "Answer" and "Output", the first is meant.
_QUESTION_HEADINGS = {"question": 0, "prompt": 1, "q": 1} | dict.fromkeys(
    ("query", "problem", "input", "front"), 2
)
_ANSWER_HEADINGS = (
    dict.fromkeys(("expected answer", "correct answer", "right answer", "accepted answer"), 0)
    | dict.fromkeys(("expected", "expected output"), 0)
    | {"answer": 1, "a": 2}
    | dict.fromkeys(("solution", "target", "output", "response", "back"), 3)
)
# A zip archive (.xlsx, .ods, .numbers), and the container of the older .xls.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_END = "\uffff"
_DELIMITERS = "\t;,"
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")


@dataclass(frozen=True)
class Question:
    """A question, and the answers of which a right reply gives any one."""

    text: str
    answers: tuple[str, ...]


class _Fault(Exception):
    """What is wrong at one place in a file, and how to put it right."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class _Entry(NamedTuple):
    line: int
    text: str
    answers: list[str]


def read_questions(path: Path) -> list[Question]:
    """The file's questions in order, each once. Raises NosceError rather than guess or skip."""
    if _is_workbook(path):
        raise NosceError(f"{path} is a workbook. Save the sheet as CSV, and give that file.")
    text = unicodedata.normalize("NFC", read_text(path))
    # A model's reply is often saved with its code fence. The lines stay, to keep their numbers.
    text = re.sub(r"(?s)\A(\s*)```\w*(\n.*)```\s*\Z", r"\1\2", text)
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    try:
        if is_json or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
            questions = _distinct(_from_json(text))
        else:
            questions = _distinct(_from_table(text))
    except _Fault as fault:
        raise NosceError(f"{path}, {fault}") from None
    if not questions:
        raise NosceError(f"{path} has no questions. Put a question and its answer on each line.")
    return questions


def item_for(question: Question) -> Item:
    """The question as a trial's item."""
    checker = _AnyOf(tuple(_checkers(question)))
    return Item(question.text, " or ".join(question.answers), _key(question.text), WORKED, checker)


@dataclass(frozen=True)
class _AnyOf:
    checkers: tuple[Checker, ...]

    def grade(self, reply: str, finished: bool) -> bool | None:
        grades = {checker.grade(reply, finished) for checker in self.checkers}
        return True if True in grades else None if None in grades else False


def _is_workbook(path: Path) -> bool:
    # Whatever keeps the file from being opened, read_text reports it.
    with suppress(OSError), path.open("rb") as file:
        return file.read(4) in _WORKBOOK_SIGNATURES
    return False


def _checkers(question: Question) -> Iterator[Checker]:
    texts = []
    for answer in question.answers:
        if number := _as_number(re.sub(r"^[$€£] ?| ?[%€]$", "", answer), "."):
            # 3.14159 is right where the file says 3.14. One decimal place is seldom a rounding.
            places = len(number.partition(".")[2])
            tolerance = float(f"0.{'0' * places}49999") if places > 1 else 0.0
            yield number_answer(number, question=question.text, tolerance=tolerance)
        elif re.fullmatch("[A-Za-z]", answer):
            yield letter_answer(answer, question=question.text)
        else:
            texts.append(answer)
            yield from (date_answer(day, question=question.text) for day in _dates(answer))
    if texts:
        yield text_answer(texts, question=question.text)


def _dates(answer: str) -> set[date]:
    """Each date that the whole answer could be, with the day or the month first."""
    found = set()
    for year, month, day in dates.read(answer):
        if year and 1000 <= year < 3000:
            with suppress(ValueError):
                found.add(date(year, month, day))
    return found


def _clean(text: str) -> str:
    return _INVISIBLE.sub("", text).replace("\u00a0", " ").strip()


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).rstrip("?. ")


def _distinct(entries: Iterable[_Entry]) -> list[Question]:
    questions: dict[str, Question] = {}
    lines: dict[str, int] = {}
    for line, text, given in entries:
        text = _clean(text)
        cleaned = (" ".join(_clean(each).split()) for each in given)
        answers = tuple(dict.fromkeys(filter(None, cleaned)))
        if not text:
            raise _Fault(line, "there is no question. Add one, or remove the row.")
        if not answers:
            raise _Fault(line, f"{_quoted(text)} has no answer. Add one, or remove the row.")
        for answer in answers:
            if _SPREADSHEET_ERROR.fullmatch(answer) or not words(plain(answer)):
                raise _Fault(line, f"{_quoted(answer)} is not an answer. Give words or a number.")
            if len(_dates(answer)) > 1:
                raise _Fault(line, f'"{answer}" could be two dates. Write the month in words.')
        first = questions.setdefault(key := _key(text), Question(text, answers))
        lines.setdefault(key, line)
        if set(map(str.casefold, first.answers)) != set(map(str.casefold, answers)):
            raise _Fault(
                line,
                f"{_quoted(text)} has a different answer on line {lines[key]}. "
                "Keep one of them, listing every answer that is right.",
            )
    return list(questions.values())


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def _heading(cell: str) -> str:
    if "?" in cell or len(cell) > 60:
        return ""
    cell = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(.*\)", "", cell))
    name = terms(cell)
    return name.removesuffix(" text").removesuffix("s")


def _best(cells: Sequence[str], headings: dict[str, int]) -> list[int]:
    """The positions of the cells that rank best among the headings."""
    ranks = {
        n: headings[name] for n, cell in enumerate(cells) if (name := _heading(cell)) in headings
    }
    return [position for position, rank in ranks.items() if rank == min(ranks.values())]


def _from_json(text: str) -> Iterator[_Entry]:
    """Objects one after another, or in one array, however they are laid out."""
    decoder = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal)
    between = re.compile(r"[\s,\[\]]*")
    line, start, position = 1, 0, 0
    while (gap := between.match(text, position)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            fields, position = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "Nested too deeply")
            raise _Fault(line, f"this entry is not valid JSON ({cause}). Correct it.") from None
        except InvalidOperation:
            raise _Fault(line, "a number in this entry is too long. Put it in quotes.") from None
        names = list(fields) if isinstance(fields, dict) else []
        asked = [fields[names[n]] for n in _best(names, _QUESTION_HEADINGS)]
        if len(asked) != 1 or not isinstance(asked[0], str):
            raise _Fault(line, 'write each entry as {"question": "...", "answer": "..."}.')
        answers = []
        for value in (fields[names[n]] for n in _best(names, _ANSWER_HEADINGS)):
            for each in value if isinstance(value, list) else [value]:
                answers += _json_answers(each, line)
        yield _Entry(line, asked[0].strip(), answers)


def _json_answers(value: object, line: int) -> list[str]:
    match value:
        case None:
            return []
        case bool():
            return ["true", "yes"] if value else ["false", "no"]
        case Decimal() if abs(value.adjusted()) < 100:
            return [f"{value:f}"]
        case str():
            return [_number(value.strip(), ".", line)]
    raise _Fault(line, "an answer must be a text, a number of ordinary size, or a list of those.")


def _rows(text: str, delimiter: str) -> list[_Row]:
    """The rows that are not empty, and then one more: ``[_END]``, if all was well."""
    # An unclosed quotation mark swallows the lines after it, and this last one with them.
    lines = io.StringIO(f"{text}\n{_END}")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                rows.append(_Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        rows.append(_Row(line, [""]))
    return rows


def _header(rows: Sequence[_Row]) -> int | None:
    for position, row in enumerate(rows[:30]):
        if _best(row.cells, _QUESTION_HEADINGS) and _best(row.cells, _ANSWER_HEADINGS):
            return position
    return None


def _delimiter(text: str) -> str:
    """The one that shows a header, or else splits the most rows in two."""

    def merit(delimiter: str) -> tuple[bool, int, int]:
        rows = _rows(text[:50_000], delimiter)[:-1]
        widths = [sum(map(bool, row.cells)) for row in rows]
        ended = sum(row.cells[0].endswith("?") for row in rows)
        return _header(rows) is not None, widths.count(2) + ended, sum(n > 1 for n in widths)

    return max(_DELIMITERS, key=merit)


def _columns(rows: list[_Row]) -> tuple[list[_Row], int, int]:
    """The rows of data, and the columns of the questions and of the answers."""
    if (position := _header(rows)) is not None:
        header = rows[position]
        asked = _best(header.cells, _QUESTION_HEADINGS)
        given = _best(header.cells, _ANSWER_HEADINGS)
        for columns in (asked, given):
            if len(columns) > 1:
                names = " and ".join(_quoted(header.cells[column]) for column in columns)
                raise _Fault(header.line, f"the columns {names} compete. Rename all but one.")
        for row in rows[position + 1 :]:
            if any(row.cells[len(header.cells) :]):
                raise _Fault(
                    row.line,
                    "this row has more cells than the header. Put quotation marks around a cell "
                    "that holds the separator, and | between alternative answers.",
                )
        data = [row for row in rows[position + 1 :] if row.cells != header.cells]
        return data, asked[0], given[0]
    filled = [[n for n, cell in enumerate(row.cells) if cell] for row in rows]
    # Title rows have one cell, which is not a question.
    while len(rows) > 1 and len(filled[0]) == 1 and "?" not in rows[0].cells[filled[0][0]]:
        rows, filled = rows[1:], filled[1:]
    used = sorted({column for columns in filled for column in columns})
    if len(used) > 2:
        line = max(zip(rows, filled, strict=True), key=lambda pair: len(pair[1]))[0].line
        raise _Fault(
            line,
            "there are more than two columns. Add a first row that names one Question and one "
            "Answer, and put quotation marks around a cell that holds the separator.",
        )
    first, second = used if len(used) == 2 else (used[0], used[0] + 1)
    marks = [["?" in row.cell(column) for row in rows] for column in (first, second)]
    if sum(marks[1]) > sum(marks[0]):
        first, second = second, first
    top, *rest = max(marks, key=sum)
    named = _best(rows[0].cells, _QUESTION_HEADINGS | _ANSWER_HEADINGS)
    label = len(rows[0].cell(first).split()) < 3 and not re.search("[0-9]", "".join(rows[0].cells))
    if rest and not top and label and (any(rest) or named):
        raise _Fault(
            rows[0].line,
            "this row may be a header, but its names are unknown. "
            "Make the first row name the columns Question and Answer.",
        )
    return rows, first, second


def _from_table(text: str) -> Iterator[_Entry]:
    if declared := re.match(r'(?i)"?sep=([^\n"])[^\n]*', text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text)
    *rows, last = _rows(text, delimiter)
    if last.cells != [_END]:
        raise _Fault(last.line, "a cell runs on to the end. Close its quotation mark.")
    if not rows:
        return
    rows, asked, given = _columns(rows)
    alternatives = [[each.strip() for each in row.cell(given).split("|")] for row in rows]
    mark = _decimal_mark([each for answers in alternatives for each in answers], delimiter)
    for row, answers in zip(rows, alternatives, strict=True):
        yield _Entry(row.line, row.cell(asked), [_number(each, mark, row.line) for each in answers])


def _as_number(text: str, mark: str) -> str | None:
    """The number in plain digits, if the text is one when ``mark`` is the decimal mark."""
    group = rf"[{'.' if mark == ',' else ','} '’\u00a0\u202f]"
    found = re.fullmatch(
        rf"(?:([-−])|\+)?([1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|0|[1-9][0-9]*|(?=[.][0-9]))"
        rf"(?:[{mark}]([0-9]+))?",
        text,
    )
    if not found:
        return None
    whole = re.sub(r"\D", "", found[2]) or "0"
    return f"{'-' * bool(found[1])}{whole}{'.' * bool(found[3])}{found[3] or ''}"


def _decimal_mark(answers: Sequence[str], delimiter: str) -> str | None:
    """The mark that the file's other numbers show, or else the one that goes with commas."""
    shown = {
        mark
        for answer in answers
        for mark, other in (".,", ",.")
        if _as_number(answer, mark) and not _as_number(answer, other)
    }
    if len(shown) == 1:
        return shown.pop()
    return "." if delimiter == "," and not shown else None


def _number(answer: str, mark: str | None, line: int) -> str:
    """A number in plain digits, and any other answer as it is."""
    values = {each: value for each in ".," if (value := _as_number(answer, each))}
    if mark and mark in values:
        return values[mark]
    if len(set(values.values())) > 1:
        options = " or ".join(values.values())
        raise _Fault(
            line,
            f'"{answer}" could be {options}. Leave out the thousands separator, '
            "or add a fourth decimal place.",
        )
    return next(iter(values.values()), answer)
