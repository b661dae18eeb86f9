"""A user's messages, and a scripted model that guesses about subjects and thinks."""

import itertools

_DAYS = itertools.count()

BEES = """# Bees

Bees have six legs. The queen lays about
2,000 eggs a day. Some believe that bees have nine eyes.
"""
THOUGHTS = [
    "Rivers carve deep valleys through ancient stone.",
    "Glaciers once covered the northern plains entirely.",
    "Owls hunt mice in the silence of winter nights.",
    "Copper turns green after years in the rain.",
    "Violins need dry air and careful tuning.",
    "Bread rises because yeast gives off a gas.",
]


def wrote(mind, *texts, chat=None, hour=19):
    """Each in a chat of its own unless one is given, and a day after the one before."""
    messages = []
    for text in texts:
        day = next(_DAYS)
        time = f"{2000 + day // 300}-{1 + day // 25 % 12:02}-{1 + day % 25:02}T{hour:02}:00:00"
        chat_id = (chat or mind.chats.create(None)).id
        labels = {"source": "chat", "chat_id": chat_id, "role": "user", "time": time}
        messages.append(mind.memories.add(text, "message", **labels))
    return messages


def guesser(thoughts=THOUGHTS, blank=" 6 ", claim=" Bees have 8 legs."):
    """It says Yes to everything, as the starter does."""
    stream = itertools.cycle(thoughts)

    def reply(request):
        grammar = request.grammar or ""
        if "# thought" in grammar:
            return " " + next(stream)
        if "# aim" in grammar:
            return f" explain {next(stream).lower()}"
        return blank if "# blank" in grammar else claim if "# claim" in grammar else "Yes"

    return reply


def held(mind, subject="user"):
    return {each.belief.hypothesis.text: each for each in mind.findings(subject).listed()}
