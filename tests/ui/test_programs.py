"""Serving other programs, and a model on another computer."""

import socket

import openai
import pytest

from nosce.mind import Mind
from nosce.ui.models.connecting import ConnectDialog
from support.chatting import answered


def test_the_switch_starts_and_stops_the_api(open_window, mind, until, click):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        mind.change_settings(serve_port=spare.getsockname()[1])
        window = open_window(mind)
        window.show_view("settings")
        card, serving = window.settings.programs, window.serving
        assert not serving.url
        click(card.serve)
        until(lambda: "Cannot listen on port" in card.problem.text())
    click(card.serve)
    until(lambda: not serving.problem)
    click(card.serve)
    until(lambda: card.address.text())
    with openai.OpenAI(base_url=serving.url, api_key=serving.key, max_retries=0) as client:
        done = client.chat.completions.create(
            model="any", messages=[{"role": "user", "content": "Hello"}]
        )
        assert done.choices[0].message.content == "I would rather not say."
        click(card.renew)
        until(lambda: serving.key != client.api_key)
        with pytest.raises(openai.AuthenticationError):
            client.models.list()
        click(card.serve)
        until(lambda: not serving.url)
        with pytest.raises(openai.APIConnectionError):
            client.models.list()


def test_the_window_says_that_prompts_leave(
    llama_server, open_window, home, encoder, until, click, say
):
    window = open_window(Mind(home, encoder=encoder))
    dialog, llama_server.key = ConnectDialog(window.session, window), "sesame"
    dialog.open()
    dialog.address.setText(llama_server.address)
    click(dialog.go)
    until(dialog.go.isEnabled)
    assert window.session.model is None
    dialog.key.setText("sesame")
    click(dialog.go)
    until(lambda: window.session.phase == "ready")
    window.show_view("chat")
    say(window, "What is the capital of Peru?")
    until(lambda: answered(window))
    assert window.chat.state.turns[-1].reply.text == "It is Lima."
    leaving = window.chat.model_bar.leaving
    assert leaving.isVisible()
    assert f"recalled notes, leave this computer for {llama_server.address}" in leaving.text()
