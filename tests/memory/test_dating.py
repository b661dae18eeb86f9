from datetime import UTC, datetime, timedelta

import pytest

from nosce.memory import Memories, store


def later(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat(timespec="seconds")


@pytest.mark.parametrize("ahead", [0.2, 30, 730])
def test_what_was_said_under_a_fast_clock_keeps_its_place(record, memories, monkeypatch, ahead):
    first = memories.add("I live in Oslo", time=later(-3))
    with monkeypatch.context() as patch:
        patch.setattr(store, "now", lambda: later(ahead))
        memories.add("I live in Bergen")
    memories.add("I live in Tromsø")
    told = Memories(record).browse(oldest_first=True)
    assert [each.text.split()[-1] for each in told] == ["Oslo", "Bergen", "Tromsø"]
    times = [datetime.fromisoformat(each.time) for each in told]
    assert times == sorted(times)
    assert times[-1] < datetime.fromisoformat(later(1))
    assert told[0] == first


@pytest.mark.parametrize("behind", [200, 9000])
def test_a_slow_clock_moves_no_date(memories, monkeypatch, behind):
    told = [memories.add(f"Week {week}", time=later(-7 * week)) for week in range(40, 0, -1)]
    monkeypatch.setattr(store, "now", lambda: later(-behind))
    new = memories.add("Today")
    assert memories.browse(oldest_first=True) == [*told, new]
