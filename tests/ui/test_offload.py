from dataclasses import replace


def test_a_fall_back_in_mid_session_is_shown_and_can_be_undone(window, engine, home, click, until):
    window.show_view("Settings")
    row, sound = window.settings.offload, engine.info
    assert (row.words.text(), row.retry.isVisible()) == ("The model runs on the CPU.", False)

    (home / "gpu").mkdir()
    (home / "gpu" / "model.json").touch()
    engine.info = replace(sound, shortfall="The GPU failed: It melted.", fell_back=True)
    until(lambda: "GPU failure" in window.status.model.text())
    assert "It melted." in row.words.text()
    assert "It melted." in window.status.model.toolTip()

    engine.info = replace(sound, layers_offloaded=3, device="Test GPU")
    click(row.retry)
    until(lambda: engine.closed and "Test GPU runs 3 of 3 layers" in row.words.text())
    until(lambda: not (home / "gpu" / "model.json").exists())
    assert not row.retry.isVisible()


def test_switching_thinking_shows_the_beliefs_of_that_mode(window, monkeypatch, until):
    monkeypatch.setattr("nosce.answering.reasoning.can_think", lambda _: True)
    session, plain = window.session, window.session.beliefs.owner
    session.change_settings({"thinking": True})
    until(lambda: session.beliefs.owner != plain)
    assert session.beliefs.owner == session.mind.beliefs.owner
