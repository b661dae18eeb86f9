import json
import re
from dataclasses import asdict
from html.parser import HTMLParser

import pytest

from nosce.cli import run
from nosce.engine import ModelInfo
from nosce.errors import NosceError
from nosce.inquiry.report import page
from nosce.inquiry.report.page import write_report
from nosce.paths import asset_text
from nosce.selfmodel import Claim, Hypothesis
from nosce.selfmodel.facts import facts_about
from nosce.ui import theme
from support.history import History, on, owner_of, scored, trial
from support.records import contents

MARKUP = """"'></title></svg><script>alert(1)</script><img src=x onerror=y>{{ 7 * 7 }} &amp; 猫"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_has_every_figure_and_leaves_the_record_alone(study, history, record, tmp_path):
    history.fill(40)
    History(record, owner_of("b")).fill(40, skill=0.3)
    before = contents(record)
    written = write_report(study, history.owner, tmp_path)
    read = Page(written.path)
    sections = [
        study.difficulty(history.owner),
        study.predictions(history.owner),
        study.calibration(history.owner),
        study.comparison(*study.models()[::-1]),
    ]
    figures = [figure for section in sections for figure in section.figures]
    assert read.tags.count("svg") == sum(figure.chart is not None for figure in figures) > 10
    assert all(each.finding in read.text and each.method in read.text for each in figures)
    ids = {value for name, value in read.attributes if name == "id"}
    assert {f"iteration-{number}" for number in range(1, 41)} <= ids
    assert {value[1:] for name, value in read.attributes if name == "href"} <= ids
    assert not re.search(r"https?:|url\(|@import", written.path.read_text(encoding="utf-8"))
    assert contents(record) == before


def test_text_from_a_model_or_a_user_stays_text(study, record, tmp_path):
    info = ModelInfo(MARKUP, "llama", 10**6, "Q8_0", 4096, 3, 0, "CPU")
    for owner in (owner_of("a"), owner_of("b"), f"subject:topic:{MARKUP.casefold()}"):
        history = History(record, owner)
        history.beliefs.hold_facts(facts_about(info))
        trials = [trial(True, prompt=MARKUP, reply=MARKUP, expected=MARKUP) for _ in range(8)]
        history.add(on("addition", 0, condition=MARKUP, manner=MARKUP), trials, origin="user")
        history.add(Hypothesis(MARKUP, Claim.CAN, {}, "self-judged"), [])
    written = write_report(study, None, tmp_path / "page.html")
    read = Page(written.path)
    assert not {"script", "img"} & set(read.tags)
    assert "onerror" not in dict(read.attributes)
    assert read.text.count(MARKUP) > 48
    assert written.personal == 3
    assert "Before you share" in read.text


def test_old_trials_are_left_out_unless_asked_for(study, history, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "WITH_TRIALS", 1)
    for reply in ("An old reply", "A new reply"):
        history.add(on("addition", 0), [trial(True, reply=reply)])
    text = Page(write_report(study, None, tmp_path).path).text
    assert ("An old reply" in text, "A new reply" in text) == (False, True)
    assert "--all-trials" in text
    assert "An old reply" in Page(write_report(study, None, tmp_path, all_trials=True).path).text


def test_a_bad_path_is_explained_and_nothing_is_lost(study, record, tmp_path):
    with pytest.raises(NosceError, match="No such file"):
        write_report(study, None, tmp_path / "missing" / "page.html")
    with pytest.raises(NosceError, match="not one of Nosce's reports"):
        write_report(study, None, record.path)
    assert record.value("PRAGMA integrity_check") == "ok"


def test_the_page_has_the_windows_colours():
    light, dark = re.findall(r":root \{(.*?)\}", asset_text("resources/report/page.css"), re.DOTALL)
    for block, colours in ((light, theme.LIGHT), (dark, theme.DARK)):
        named = dict(re.findall(r"--(\w+): (#\w+)", block))
        assert named
        assert named.items() <= asdict(colours).items()


def test_the_command_works_on_an_empty_home_and_without_a_model(
    history, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("NOSCE_MODELS", str(tmp_path / "none"))
    monkeypatch.chdir(tmp_path)
    assert run(["report"], open_window=None) == 0
    out, err = capsys.readouterr()
    assert (out, "nosce inquire" in err) == (f"{tmp_path / 'nosce-report.html'}\n", True)
    assert Page(tmp_path / "nosce-report.html").text.count("nosce inquire") == 6
    history.add(on("addition", 0), scored(8, 0))
    assert run(["report", "mine.html", "--json"], open_window=None) == 0
    assert json.loads(capsys.readouterr().out)["iterations"] == 1
    assert "I can add two 1-digit numbers: right on 8 of 8." in Page(tmp_path / "mine.html").text
