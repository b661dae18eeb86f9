from nosce.memory import seed


def test_a_home_is_seeded_once(memories):
    seed(memories)
    first, second, *rest = memories.browse(oldest_first=True)
    assert "Nosce" in first.text
    assert {(memory.kind, memory.source, memory.text[:2]) for memory in rest} == {
        ("self", "nosce", "I ")
    }
    assert memories.forget(first.id) == [memories.get(first.id)]
    assert memories.erase(second.id) == [second]
    seed(memories)
    assert memories.browse(oldest_first=True) == rest
