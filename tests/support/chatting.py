"""Reads the Chat view as its user would."""


def messages(window):
    return [window.chat.transcript.messages[turn.message.id] for turn in window.chat.state.turns]


def texts(window):
    return [turn.message.text for turn in window.chat.state.turns]


def answered(window, count=2):
    state = window.chat.state
    shown = len(state.turns) == count and all(each.isVisible() for each in messages(window))
    return shown and not state.busy
