"""Gathers what bears on a message, and fits it into one request."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from nosce.answering import Fitted, build_request, chat_system, fit, reasoning_budget, share
from nosce.answering.prompt import Layout
from nosce.chat.asking import Asking
from nosce.chat.files import Shown
from nosce.chat.files.gathering import FileGatherer
from nosce.chat.history import History
from nosce.chat.identity import Grounds, SelfPortrait, grounds_for, self_portrait
from nosce.chat.notes import (
    Lookup,
    Note,
    Standing,
    gather_notes,
    is_answered,
    queries_for,
    standing,
)
from nosce.chat.profile import Entry
from nosce.chat.reading import Reader, Reading, is_a_scene, read_in_chat
from nosce.chat.reply import Reply
from nosce.chat.store import Chats
from nosce.engine import Engine, Message, PromptTooLong, Request, Sampling
from nosce.memory import Memories, Memory, Recall
from nosce.memory.relevance import SURE
from nosce.selfmodel import Beliefs
from nosce.settings import Settings

# Greedy decoding would only say the same again.
_REGENERATE_TEMPERATURE = 0.7
# A private chat's old turns go several at a time, so that its cached prefix holds for a while.
_DROP_TOGETHER = 6
# A shorter chat is read again in a moment.
_LONG_PROMPT = 2000
_NO_ROOM_TO_GO_ON = "This reply is too long to go on. Raise the context size in Settings."
_NO_ROOM_FOR_ALL = "The messages leave no room for a reply in a context of {:,} tokens."


@dataclass(frozen=True)
class Prompt:
    """``grounds`` is set for a message about the model. ``portrait`` is as on a ``Reply``.

    ``profile`` is the entries in the system message, and ``instructions`` are the user's.
    """

    request: Request
    notes: Sequence[Note]
    notice: str | None
    grounds: Grounds | None
    portrait: tuple[str, ...]
    profile: Sequence[Entry] = ()
    instructions: Sequence[str] = ()
    files: Shown = field(default_factory=Shown)

    @property
    def told(self) -> list[str]:
        """All that it holds from which a question about the user could be answered."""
        turns = [turn.content for turn in self.request.messages[1:-1]]
        known = [*(note.text for note in self.notes if note.memory), *self.instructions]
        return [*known, *(entry.text for entry in self.profile), *turns, self.files.text]

    @property
    def standing(self) -> tuple[Memory, ...]:
        """The memories that are in it only as the profile's sources."""
        noted = {note.memory for note in self.notes}
        return tuple(dict.fromkeys(e.source for e in self.profile if e.source not in noted))

    @property
    def recalled(self) -> tuple[Memory, ...]:
        files = (file.document for file in self.files.files if file.stored)
        noted = dict.fromkeys(note.memory for note in self.notes if note.memory)
        return (*files, *noted, *self.standing)


@dataclass(frozen=True)
class Composer:
    engine: Engine
    chats: Chats
    recall: Recall
    memories: Memories
    beliefs: Beliefs
    settings: Settings
    reader: Reader

    def read(self, asking: Asking) -> Reading:
        if asking.plain:
            return Reading()
        parts = (asking.history.whole, self._instructions(asking), self.reader)
        reading = read_in_chat(asking.text, *parts)
        # With a file, "What is my rent?" and "Can you read this?" are about that.
        if asking.files and reading.about and reading.does == "asks":
            return Reading("fact" if reading.kind == "detail" else "unsure")
        return reading

    def opening(self, asking: Asking) -> Sequence[Message]:
        """What a chat's next prompt starts with, if the whole of it still fits."""
        history = asking.history
        head = self._head(asking, self._entries(asking))
        system = self._system(asking, self._portrait(history), head)
        bare = build_request("", max_tokens=self.settings.max_reply_tokens, system=system)
        files = Shown(FileGatherer(asking, bare, self.engine, self.reader).earlier())
        turns = files.into(history.messages, history.turns())
        return [Message("system", system), *history.opening(), *turns]

    def prompt(self, asking: Asking, reading: Reading) -> Prompt:
        entries = self._entries(asking)
        head = self._head(asking, entries)
        try:
            return self._prompt(asking, reading, entries, head)
        except PromptTooLong:
            if not head.entries:
                raise
        return self._prompt(asking, reading, [], Standing(left_out=len(head.entries)))

    def _prompt(
        self, asking: Asking, reading: Reading, entries: Sequence[Entry], head: Standing
    ) -> Prompt:
        itself = SelfPortrait() if asking.bare else self._portrait(asking.history)
        # Confidence rests on trials, which get no portrait, and one costs a small model right
        # answers. Later in a chat it stays, since a change would have the whole chat read again.
        if reading.factual and not (itself.told or asking.history.whole):
            itself = SelfPortrait()
        grounded = reading.about == "self" and not asking.bare
        grounds = self._grounds(asking, reading, itself) if grounded else None
        lookup = self._lookup(asking, reading)
        shown = [] if asking.bare else gather_notes(lookup, entries, head.late)
        if asking.history.files and reading.kind != "clock":  # Those may have what memory lacks.
            shown = [note for note in shown if note.memory]
        notes = sorted(shown, key=lambda note: note.rank)
        del notes[share(self.engine, [note.text for note in notes]) :]
        system = self._system(asking, itself, head)
        wishes = [e for e in entries if e.wish and e.standing == "held"]
        # Beside a message that asks for nothing, a small model replies to them instead.
        if grounds or reading.does in ("casts", "states"):
            wishes = []
        turn = grounds.question.turn if grounds else asking.text
        layout = _layout(reading, notes)

        def ask(question: str, turns: Sequence[Message], lines: Sequence[str] = ()) -> Request:
            return build_request(
                question,
                max_tokens=self.settings.max_reply_tokens,
                history=turns,
                notes=[note.text for note in shown if note.memory and note.text in lines],
                remarks=[note.text for note in shown if not note.memory and note.text in lines],
                portrait=itself.portrait,
                sampling=self._sampling(asking),
                system=system,
                layout=layout,
                wishes=[entry.text for entry in wishes],
            )

        begun, files = asking.begun.own_words if asking.begun else "", Shown()
        manner: dict[str, Any] = {"prefill": begun}
        thinking = self.settings.thinking
        if guest := asking.guest:
            most = guest.max_tokens or self.settings.max_reply_tokens
            manner |= {"max_tokens": most, "stop": guest.stop, "grammar": guest.grammar}
            thinking = thinking if guest.thinking is None else guest.thinking
        if thinking and self.engine.info.thinks and not begun:
            manner |= {"thinking": True, "thinking_budget": reasoning_budget(self.engine)}
        if asking.files or asking.history.files:
            bare = replace(ask(turn, []), **manner)
            gatherer = FileGatherer(asking, bare, self.engine, self.reader)
            files = gatherer.gather(reading, queries_for(lookup)[0])

        def fitting(history: History) -> tuple[History, Fitted]:
            def build(turns: Sequence[Message], lines: Sequence[str]) -> Request:
                request = ask(turn, [*history.opening(), *turns], lines)
                return replace(files.before(request), **manner)

            lines, step = [note.text for note in notes], _DROP_TOGETHER if asking.private else 1
            try:
                turns, held = files.into(history.messages, history.turns()), bool(files.earlier)
                first = held or asking.guest is not None
                return history, fit(self.engine, build, turns, lines, step, notes_first=first)
            except PromptTooLong as error:
                if history.summary:
                    return fitting(replace(history, summary=None))
                if begun:
                    raise PromptTooLong(_NO_ROOM_TO_GO_ON) from error
                if any(self._instructions(asking)):
                    raise PromptTooLong(f"{error} Your instructions count too.") from error
                raise

        history, fitted = fitting(asking.history)
        if fitted.turns < len(history.messages) and asking.guest:
            raise PromptTooLong(_NO_ROOM_FOR_ALL.format(self.engine.info.context))
        if fitted.turns < len(history.messages) and files.earlier:
            files = replace(files, earlier=())
            history, fitted = fitting(asking.history)
        if fitted.turns < len(history.messages) and not asking.private:
            parts = (self.engine, self.chats, asking.cancel, [e.source for e in head.entries])
            history, fitted = fitting(asking.history.folded(fitted.turns, ask, *parts))
        notices = files.notices
        notices += [f"This {name} takes the place of the earlier one." for name in asking.outdated]
        notices += _left_out(history, fitted.turns, len(notes) - fitted.notes, asking.private)
        if head.left_out:
            notices.append(f"{head.left_out} entries of your profile did not fit, unless recalled.")
        if not asking.bare and self.recall.problem:
            notices.append(self.recall.problem)
        elif lookup.searched and (behind := self.recall.behind):
            which = "1 memory is" if behind == 1 else f"{behind:,} memories are"
            notices.append(f"{which} not yet searchable by meaning, only by words.")
        # What it was told of itself is listed too, except for the portrait's unchanging part.
        selves = [memory for memory in itself.told if memory.source == "user"]
        selves += [e.source for e in wishes if e not in head.entries]
        if grounds:
            held = [belief.memory_id for belief in (*grounds.facts, *grounds.results)]
            selves = [*self.memories.many(held), *grounds.told, *selves]
        return Prompt(
            fitted.request,
            [
                *(note for note in shown if note in notes[: fitted.notes]),
                *(Note("", memory) for memory in selves),
            ],
            " ".join(notices) or None,
            grounds,
            itself.keys,
            head.entries,
            self._instructions(asking),
            files,
        )

    def _system(self, asking: Asking, itself: SelfPortrait, head: Standing) -> str:
        """A scene that starts in mid-chat does not change it, as the chat would be read again."""
        scene = is_a_scene(asking.text, asking.history.whole, asking.instructions, self.reader)
        instructions = self._instructions(asking)
        return chat_system(itself.portrait, *instructions, scene=scene, profile=head.lines)

    def _instructions(self, asking: Asking) -> tuple[str, str]:
        return "" if asking.bare else self.settings.instructions, asking.instructions

    def _last_reply(self, history: History) -> Reply | None:
        replies = (self.chats.reply(message) for message in reversed(history.messages))
        return next((reply for reply in replies if reply and reply.prompt), None)

    def _entries(self, asking: Asking) -> list[Entry]:
        """The profile, as it was before any messages that this one takes the place of."""
        entries, gone = [] if asking.bare else self.chats.profile.all(), self._replaced(asking)
        unsaid = {entry.id for entry in entries if entry.source.id in gone}
        return [
            replace(entry, standing="held", replaced_by=None)
            if entry.replaced_by in unsaid
            else entry
            for entry in entries
            if entry.id not in unsaid
        ]

    def _head(self, asking: Asking, entries: Sequence[Entry]) -> Standing:
        last, in_view = self._last_reply(asking.history), {m.id for m in asking.history.messages}
        return standing(
            entries, last.profile if last else None, in_view, partial(share, self.engine)
        )

    def _replaced(self, asking: Asking) -> set[str]:
        if not ((replaced := asking.replacing) and replaced.chat_id):
            return set()
        return {
            m.id for m in self.chats.messages(replaced.chat_id) if int(m.id) >= int(replaced.id)
        }

    def _portrait(self, history: History) -> SelfPortrait:
        last = self._last_reply(history)
        keep_to = last.portrait if last and len(last.prompt) > _LONG_PROMPT else None
        return self_portrait(self.beliefs, self.memories, self.reader, keep_to)

    def _grounds(self, asking: Asking, reading: Reading, itself: SelfPortrait) -> Grounds:
        hits = self.recall.relevant(asking.text, kinds=("self",), wait=False) if itself.told else []
        told = [hit.memory for hit in hits if hit.memory in itself.told]
        return grounds_for(asking.text, reading.kind, self.beliefs, self.reader, told)

    def _lookup(self, asking: Asking, reading: Reading) -> Lookup:
        exclude = self.beliefs.foreign_memories() | self._replaced(asking)
        exclude |= {file.document.id for file in (*asking.files, *asking.history.files)}
        if asking.history.summary:
            exclude.add(asking.history.summary.id)
        parts = (asking.text, reading, asking.history.messages, self.recall, self.memories)
        return Lookup(*parts, exclude=exclude, wait=False)

    def _sampling(self, asking: Asking) -> Sampling:
        sampling = replace(self.engine.info.sampling, **self.settings.own_sampling)
        if asking.guest:
            return replace(sampling, **asking.guest.sampling)
        if asking.again and not asking.begun:
            return replace(sampling, temperature=max(sampling.temperature, _REGENERATE_TEMPERATURE))
        return sampling


def _layout(reading: Reading, notes: Sequence[Note]) -> Layout:
    """A small model answers from notes that lead, so they do only where a memory is asked for."""
    if reading.recalls and is_answered(notes):
        return "own"
    return "first" if reading.factual and any(n.relevance >= SURE for n in notes) else "after"


def _left_out(history: History, turns: int, notes: int, private: bool) -> list[str]:
    notices = []
    dropped = len(history.messages) - turns
    if history.summary:
        notices.append(f"I read a summary in place of the first {len(history.older)} messages.")
        if history.unread:
            notices.append(f"It leaves out {history.unread} of them, which did not fit.")
    else:
        dropped += len(history.older)
    if dropped:
        notices.append(f"{dropped} earlier messages did not fit my context.")
    if notices and not private:
        notices.append("They can still be recalled.")
    if notes:
        notices.append(f"{notes} recalled memories did not fit.")
    return notices
