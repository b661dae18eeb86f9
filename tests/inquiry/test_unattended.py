import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from nosce.inquiry import Limits, Waiting
from nosce.inquiry.pace import Pace
from nosce.record import LoopBusy, Turns

ADDING = "I can add two 3-digit numbers"


def reasons(mind, limits):
    """Why a run of one step waited. It is stopped at the first."""
    cancel, found = threading.Event(), []

    def on_event(event):
        if isinstance(event, Waiting):
            found.append(event.reason)
            cancel.set()

    assert bool(list(mind.inquire(1, limits=limits, on_event=on_event, cancel=cancel))) != bool(
        found
    )
    return found


@pytest.mark.parametrize(("plugged", "waits"), [(False, True), (True, False), (None, False)])
def test_it_pauses_on_battery(mind, monkeypatch, plugged, waits):
    monkeypatch.setattr(psutil, "sensors_battery", lambda: SimpleNamespace(power_plugged=plugged))
    assert reasons(mind, Limits(pause_on_battery=True)) == ["for mains power"] * waits
    assert not reasons(mind, None)


def test_it_waits_until_the_user_has_stopped_chatting_in_any_process(mind, home):
    assert not reasons(mind, Limits(idle_minutes=1))
    with Turns(home).chatting():
        pass
    assert reasons(mind, Limits(idle_minutes=1)) == ["until you have finished chatting"]
    assert not list(mind.inquire(minutes=0.001, limits=Limits(idle_minutes=1)))


def test_the_duty_cycle_rests_in_proportion_to_the_work(tmp_path):
    pace = Pace(Turns(tmp_path), Limits(duty=0.25), float("inf"), threading.Event(), print)
    with pace.turn():
        started = time.monotonic()
        time.sleep(0.05)
    with pace.turn():
        assert time.monotonic() - started >= 0.195


def test_a_run_that_someone_asked_for_goes_before_an_unattended_one(open_mind, home):
    cron, window = open_mind(), open_mind()
    window.turns.place = "in the window"
    unattended = window.inquire(2, limits=Limits())
    assert next(unattended).number == 1
    with pytest.raises(LoopBusy, match="in the window"):
        list(cron.inquire(1, limits=Limits()))
    assert [iteration.number for iteration in cron.inquire(1)] == [2]
    assert [iteration.number for iteration in unattended] == [3]


def test_while_you_were_away_has_what_changed_and_only_once(mind, engine):
    list(mind.inquire(1, hypothesis=ADDING))
    mind.memories.add("Bees have six legs.")
    list(mind.inquire(subject="topic:bees", hypothesis="Bees have 6 legs"))
    mind.away.watched(2)
    digest = mind.away.digest()
    assert [(c.subject, c.status) for c in digest.changes][-1] == ("topic:bees", "established")
    assert digest.summary.startswith("2 iterations settled")
    mind.away.mark_seen(digest.up_to)
    assert mind.away.digest().iterations == 0
    mind.memories.add("Bees have four legs.")
    list(mind.inquire(1, subject="topic:bees"))
    [change] = mind.away.digest().changes
    assert (change.overturned, change.status) == (True, "open")
    mind.away.watched(3)
    assert mind.away.digest().iterations == 0
