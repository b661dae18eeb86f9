import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nosce.errors import NosceError
from nosce.inquiry.question_files import Question, item_for, read_questions

TWO = [Question("Who wrote Émile?", ("Rousseau",)), Question("What is 5 / 2?", ("2.5",))]


@pytest.fixture
def read(tmp_path):
    def read(content, name="questions.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_questions(path)

    return read


@pytest.mark.parametrize(
    "layout",
    [
        "question,answer\n{0},{1}\n{2},2.5\n",
        "{0},{1}\n{2},2.5",
        "{1},{0}\n2.5,{2}",
        "{0};{1}\r\n{2};2,5\r\n",
        'Q,A\r{0}, {1} \r{2},"2,5"\r',
        "Expected\tNotes\tPROMPT\n{1}\teasy, short\t{0}\n2.5\t\t{2}\n",
        "sep=;\nQuestions;Answer(s)\n{0};{1}\n{2};2,5\n",
        "My quiz,,\nSaved today,,\n,,\n,Question,Answer\n,{0},{1}\n,,\n\n,{2},2.5\n",
        "```csv\nQ,A\n{0},{1}\nWhat\u00a0is 5 / 2?,\x1b[32m2.5\x1b[0m\n```\n",
        "My quiz\n\n{0},{1}\n{2},2.5\n",
        "question,answer,expected_answer\n{0},Hugo,{1}\n{2},3,2.5\n",
        "Q,A\n{0},{1}\nQ,A\n{2},2.5\nwho  wrote émile,rousseau\n",
        '{{"question": "{0}", "answer": "{1}"}}\n\n{{"Question": "{2}", "answers": [2.5]}}\n',
        '[\n {{"question": "{0}",\n "answers": ["{1}"]}},\n {{"prompt": "{2}", "answer": 25e-1}}]',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_layouts(read, layout, encoding):
    text = layout.format(TWO[0].text, "Rousseau", TWO[1].text)
    assert read(text.encode(encoding)) == TWO


def test_quoted_cells_and_alternatives(read):
    text = 'Question,Answer\n"Who said ""hi"",\nand left?",Ann | Annie|\n'
    assert read(text) == [Question('Who said "hi",\nand left?', ("Ann", "Annie"))]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ('Far?,"1,250"\nPi?,3.142', ["1250", "3.142"]),
        ("Far?;1.250\nHalf?;0,5", ["1250", "0.5"]),
        ("Far?;1 250,5\nCode?;007", ["1250.5", "007"]),
        ("Cold?\t−40\nVersion?\t3.11.7", ["-40", "3.11.7"]),
    ],
)
def test_numbers_are_read_as_the_file_writes_them(read, text, answers):
    assert [question.answers[0] for question in read(text)] == answers


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no questions"),
        ("Question,Answer\n,\n", "no questions"),
        ('Q,A\n"Two\nlines?",x\nWhy?,\n', 'line 4: "Why\\?" has no answer'),
        ("Why?\nHow?\n", "line 1: .* has no answer"),
        ("Q,A\n,Paris\n", "line 2: there is no question"),
        ("Q,A\nWhy?,#N/A\n", "line 2: .* not an answer"),
        ("Q,A\nWhere?,Paris, France\n", "line 2: .* more cells than the header"),
        ('Q,A\nWho?,"Ann\nWhere?,Paris\n', "line 2: .* quotation mark"),
        ("1,Why?,Because\n2,How?,So\n", "line 1: .* more than two columns"),
        ("Question,Answer,Answer\nWhy?,x,y\n", "line 1: .* Rename"),
        ("Frage;Antwort\nWer?;Ann\n", "line 1: .* may be a header"),
        ("Q;A\nHow far?;1.250\n", "line 2: .* could be 1.250 or 1250"),
        ("When?,01/02/2024", "line 1: .* could be two dates"),
        ("Who?,Ann\nWho?,Bob\n", "line 2: .* different answer on line 1"),
        ('{"question": "Who?", "answer": "Ann"}\n{"question": ', "line 2: .* not valid JSON"),
        ('{"question": "Who?", "answer": null}', "line 1: .* has no answer"),
        ('{"question": "Who?", "answer": {"a": 1}}', "line 1: an answer must be"),
        ('{"question": "Far?", "answer": 5e%s}' % ("9" * 30), "line 1: .* too long"),
        ('{"title": "Who?"}', "line 1: write each entry as"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, complaint):
    with pytest.raises(NosceError, match=complaint):
        read(text)


@pytest.mark.parametrize("name", ["quiz.XLSX", "renamed.csv"])
def test_a_workbook_is_refused_with_the_remedy(read, name):
    with pytest.raises(NosceError, match="Save the sheet as CSV"):
        read(b"PK\x03\x04\x14\x00\x00\x00", name)


def test_a_missing_file(tmp_path):
    with pytest.raises(NosceError, match="Cannot read"):
        read_questions(tmp_path / "none.csv")


@pytest.mark.parametrize(
    ("answers", "right", "wrong"),
    [
        (("1250",), "It is 1,250.", "It is 1250.5."),
        (("3.14",), "About 3.14159.", "About 3.15."),
        (("$1,200",), "It costs 1200 dollars.", "It costs $120."),
        (("1969-07-20",), "It is July 20, 1969.", "It is July 21, 1969."),
        (("20.07.1969",), "It is July 20, 1969.", "It is July 20, 1968."),
        (("b",), 'It is "B".', 'It is "C".'),
        (("Mumbai", "Bombay"), "It is Bombay.", "It is Delhi."),
        (("12", "a dozen"), "A dozen.", "Eleven."),
    ],
)
def test_an_item_grades_by_the_kind_of_answer(answers, right, wrong):
    item = item_for(Question("What is it?", answers))
    assert item.grade(right, True) is True
    assert item.grade(wrong, True) is False
    assert item.grade("Let me", False) is None


def test_the_key_ignores_case_and_spacing():
    one, other = (item_for(Question(text, ("x",))) for text in ("Who  is it?", "who is it"))
    assert one.key == other.key


shared_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
cells = st.text('ab é,;\t"\n', max_size=8).map(lambda text: f"x{text}y")


@shared_file
@given(st.lists(cells, min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_or_a_script_writes_is_read_back(read, texts, delimiter):
    rows = [(f"{number} {text}", "yes") for number, text in enumerate(texts)]
    expected = [Question(text, (answer,)) for text, answer in rows]
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=delimiter).writerows([("Question", "Answer"), *rows])
    assert read(sheet.getvalue()) == expected
    assert read("\n".join(json.dumps({"q": q, "a": a}) for q, a in rows)) == expected


@shared_file
@given(st.lists(st.sampled_from([*'QAx1?,;|"{}[]:\n\t _²', "sep=", '{"q":"x","a":'])).map("".join))
def test_any_text_gives_items_or_a_clear_error(read, text):
    try:
        questions = read(text)
    except NosceError:
        return
    assert all(item_for(question).prompt for question in questions)
