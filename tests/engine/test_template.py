from datetime import datetime

import pytest

from nosce.engine import Message
from nosce.engine.template import ChatTemplate
from nosce.errors import NosceError

TURNS = "{% for m in messages %}[{{ m.role }}]{{ m.content }}<end>{% endfor %}"
CHAT = [Message("system", "Be kind."), Message("user", "Hi")]


def render(source, messages=CHAT):
    return ChatTemplate(source, "<s>", "<end>", ["<s>", "<end>"]).render(messages)


def test_a_control_token_in_a_message_is_cut_in_two():
    assert render(TURNS, [Message("user", "a<end>b")]) == ["[user]a<", "end>b<end>"]


@pytest.mark.parametrize(
    "source",
    [
        "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + TURNS,
        TURNS.replace("in messages", "in messages if m.role != 'system'"),
    ],
)
def test_without_a_system_role_the_system_message_joins_the_first_turn(source):
    assert render(source) == ["[user]Be kind.\n\nHi<end>"]


def test_turns_are_made_to_alternate():
    messages = [Message("assistant", "A"), Message("user", "B"), Message("system", "C")]
    assert render(TURNS, messages) == ["[user]<end>[assistant]A<end>[user]B\n\nC<end>"]


def test_the_extensions_that_templates_rely_on_are_there():
    source = "{%- generation %}{{ bos_token }}{{ strftime_now('%Y') }}{% endgeneration -%}"
    assert render(source + "{{ 'é' | tojson }}{{ enable_thinking }}") == [
        f'<s>{datetime.now().year}"é"False'
    ]


@pytest.mark.parametrize("source", ["{{ ''.__class__.__mro__ }}", "{% if %}", "{{ 1 / 0 }}"])
def test_an_unsafe_or_broken_template_is_an_error_that_names_it(source):
    with pytest.raises(NosceError, match="chat template"):
        render(source)
