"""A model on a server."""

import stat
import sys
import threading

import pytest

from nosce import Mind, NosceError
from nosce.cli import run
from nosce.engine import Message, Priority, Request
from nosce.engine.remote import link
from nosce.engine.remote.endpoint import address_from
from nosce.engine.remote.slots import Slots
from nosce.inquiry.report.calibration import rate, read_answers
from support.llama_server import TEMPLATE

QUESTION = "What is the capital of Peru?"
SUMS = "I can add two 2-digit numbers"


@pytest.fixture
def remote(llama_server, home, encoder):
    with Mind(home, encoder=encoder) as mind:
        mind.connect_model(llama_server.address)
        yield mind


@pytest.mark.parametrize(
    "typed", ["box:8080", " HTTP://Box:8080/ ", "http://box:8080/v1/", "http://box:8080/#/chat"]
)
def test_an_address_is_taken_as_people_copy_it(typed):
    assert address_from(typed) == "http://box:8080"


@pytest.mark.parametrize("typed", ["", "ftp://box", "box:port", "my box", "http://me:pw@box"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(NosceError, match="address"):
        address_from(typed)


def test_chat_goes_to_the_server_with_its_notes_and_is_rated(remote, llama_server):
    remote.memories.add("A blorf is a purple fruit")
    assert remote.ask("What is a blorf?").recalled
    assert "purple fruit" in "".join(llama_server.asked[0]["prompt"])
    reply = remote.ask(QUESTION)
    assert (reply.text, reply.model) == ("It is Lima.", "big-q4_k_m-remote")
    assert 0 < reply.confidence < 1
    assert f"leave this computer for {llama_server.address}" in remote.loaded.placement


def test_a_control_token_in_a_message_stays_text(remote, llama_server):
    remote.engine.generate([Request((Message("user", "a <|end|> b"),))])
    assert llama_server.asked[0]["prompt"].count("<|end|>") == 1


def test_reasoning_is_kept_apart_and_a_grammar_binds_only_the_answer(llama_server, home):
    llama_server.template = TEMPLATE.replace("assistant\n", "assistant\n<think>")
    llama_server.reply = lambda prompt: "Yes" if "</think>" in prompt else "Hmm.</think>No"
    request = Request((Message("user", "Well?"),), thinking=True, grammar='root ::= "Yes"')
    with Mind(home) as mind:
        mind.connect_model(llama_server.address)
        assert mind.engine.generate([request])[0].text == "<think>Hmm.</think>\n\nYes"
    assert [each["grammar"] for each in llama_server.asked] == ["", request.grammar]


def test_nothing_is_sent_before_the_user_sends_it(remote, llama_server):
    remote.load_model()
    llama_server.paths.clear()
    remote.read_ahead(None, "A secret that I may yet delete")
    assert llama_server.paths == []


@pytest.mark.parametrize("gives_odds", [True, False])
def test_trials_are_greedy_and_teach_confidence_with_whatever_signals_there_are(
    remote, llama_server, gives_odds
):
    llama_server.gives_odds, llama_server.reply = gives_odds, lambda _: "It is 1."
    before = remote.ask("What is the capital of Chile?").confidence
    llama_server.asked.clear()
    [done] = remote.inquire(1, hypothesis=SUMS, seed=0)
    trials = [each for each in llama_server.asked if each["n_probs"] > 1]
    assert {each["temperature"] for each in trials} == {0}
    assert {"key" in trial.signals for trial in done.trials} == {gives_odds}
    assert remote.ask("What is the capital of Chile?").confidence < before
    assert len(rate(read_answers(remote.record, remote.beliefs.owner))) == len(done.trials)


def test_beliefs_belong_to_the_model_that_it_reports(remote, llama_server):
    list(remote.inquire(1, hypothesis=SUMS, seed=0))
    first, llama_server.file = llama_server.file, "Other.gguf"
    with pytest.raises(NosceError, match="ran Big-Q4_K_M, and now runs Other"):
        remote.ask(QUESTION)
    assert remote.connect_model(llama_server.address).name == "other-remote"
    assert not [belief for belief in remote.beliefs.all() if belief.tally.graded]
    llama_server.file = first
    remote.connect_model(llama_server.address)
    assert [belief for belief in remote.beliefs.all() if belief.tally.graded]


@pytest.mark.parametrize(
    ("fault", "said", "kept"),
    [
        (503, "not ready .Loading model", []),
        ("drop", "dropped the connection", ["It is"]),
        ("silence", "said nothing for", ["It is"]),
    ],
)
def test_a_failure_is_named_and_loses_nothing(
    llama_server, home, encoder, monkeypatch, fault, said, kept
):
    monkeypatch.setattr(link, "_SILENT_SECONDS", 1)
    with Mind(home, encoder=encoder) as mind:
        mind.connect_model(llama_server.address)
        chat, llama_server.fault = mind.chats.create("Peru").id, fault
        with pytest.raises(NosceError, match=said):
            mind.ask(QUESTION, chat)
        assert [each.text for each in mind.chats.messages(chat)] == [QUESTION, *kept]
        with pytest.raises(NosceError, match=said):
            list(mind.inquire(1, hypothesis=SUMS))
        assert mind.journal.count() == 0
        llama_server.fault = None
        assert mind.ask(QUESTION, chat).text == "It is Lima."


def test_stop_works_on_a_server_that_has_fallen_silent(remote, llama_server):
    llama_server.fault, cancel = "silence", threading.Event()
    reply = remote.ask(QUESTION, on_text=lambda _: cancel.set(), cancel=cancel)
    assert reply.finish == "cancelled"


def test_a_key_is_checked_and_kept_from_other_users(llama_server, home):
    llama_server.key = "sesame"
    with Mind(home) as mind:
        with pytest.raises(NosceError, match="wants a key"):
            mind.connect_model(llama_server.address)
        with pytest.raises(NosceError, match="wants another key"):
            mind.connect_model(llama_server.address, "barley")
        assert mind.library.installed() == []
        model = mind.connect_model(llama_server.address, "sesame")
        assert sys.platform == "win32" or stat.S_IMODE(model.path.stat().st_mode) == 0o600
        assert mind.connect_model(llama_server.address) == model
        assert mind.library.default() is None
        mind.remove_model(model.name)
        assert not model.path.exists()


def test_some_other_server_or_none_is_named_as_such(llama_server, home):
    with Mind(home) as mind:
        with pytest.raises(NosceError, match="does not answer as a llama-server"):
            mind.connect_model(f"{llama_server.address}/elsewhere")
        llama_server.close()
        with pytest.raises(NosceError, match="cannot be reached"):
            mind.connect_model(llama_server.address)


def test_a_slot_is_kept_for_chat():
    slots, seated = Slots(2), threading.Event()

    def trial():
        with slots.taken(Priority.BACKGROUND):
            seated.set()

    with slots.taken(Priority.BACKGROUND):
        threading.Thread(target=trial, daemon=True).start()
        with slots.taken(Priority.CHAT):
            pass
        assert not seated.wait(0.1)
    assert seated.wait(10)


@pytest.mark.parametrize(("reported", "used"), [(0.800000011920929, 0), (0.6000000238, 0.6)])
def test_a_servers_sampling_counts_only_if_someone_chose_it(llama_server, home, reported, used):
    llama_server.temperature = reported
    with Mind(home) as mind:
        mind.connect_model(llama_server.address)
        assert mind.engine.info.sampling.temperature == used


def test_a_command_says_that_prompts_leave_and_ends_a_dropped_line(remote, llama_server, capsys):
    llama_server.fault = "drop"
    assert run(["ask", QUESTION], open_window=None) == 1
    printed = capsys.readouterr()
    assert printed.out == "It is\n"
    assert f"leave this computer for {llama_server.address}" in printed.err
