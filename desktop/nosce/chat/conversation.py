"""Answers one message: recall, prompt, reply, rate, store."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nosce.answering import Fitted, Portrait, build_request, fit
from nosce.answering.tools import SKILLS
from nosce.chat import intent, rating
from nosce.chat.drafting import Drafter, Listener, Stream
from nosce.chat.history import History
from nosce.chat.identity import Stance, self_portrait, stance_for
from nosce.chat.notes import Note, recall_notes
from nosce.chat.reply import Badge, Ending, Reply
from nosce.chat.store import Chats
from nosce.chat.strategy import Plan, plan_for
from nosce.chat.unfinished import UnfinishedReplies
from nosce.engine import Engine, Message, PromptTooLong, Request, Sampling
from nosce.errors import Cancelled, NosceError
from nosce.memory import Memories, Memory, Recall
from nosce.selfmodel import Agenda, Beliefs, Confidence
from nosce.settings import Settings

# Greedy decoding would only say the same again.
_REGENERATE_TEMPERATURE = 0.7
# A private chat's old turns go several at a time, so that its cached prefix holds for a while.
_DROP_TOGETHER = 6
_LONGEST_MESSAGE = 1_000_000
_LONGEST_DRAFT = 2000
_DECLINED = "I am too likely to get this wrong, so I would rather not answer."


@dataclass(frozen=True)
class Asking:
    """One message. With ``replacing``, it takes the place of that message and all after it.

    ``instructions`` are this chat's own. Those for all chats are in the settings.
    """

    text: str
    chat_id: str | None
    history: History
    private: bool
    plain: bool
    replacing: Memory | None
    listener: Listener
    cancel: threading.Event | None
    again: bool = False
    instructions: str = ""


@dataclass(frozen=True)
class _Prompt:
    request: Request
    notes: Sequence[Note] = ()
    notice: str | None = None


@dataclass(frozen=True)
class Conversation:
    engine: Engine
    model: str
    chats: Chats
    recall: Recall
    memories: Memories
    beliefs: Beliefs
    confidence: Confidence
    agenda: Agenda
    settings: Settings
    wait_for_encoder: bool

    def answer(self, asking: Asking) -> Reply:
        text, stream = asking.text, Stream(asking.listener)
        stance, plan = Stance(False, text), Plan()
        if not asking.plain:
            plan = plan_for(text, self.beliefs, self.confidence, self.agenda)
            if not plan.call:
                stance = self._stance(asking)
        prompt = None if plan.call else self._prompt(asking, stance)
        if asking.private or asking.plain:
            return self._reply(asking, prompt, stance, plan, stream)[0]
        unfinished, owner = UnfinishedReplies(self.chats, self.memories), self.beliefs.owner
        unfinished.recover()
        question = self._store(asking, plan)
        recalled = rating.memories_of(prompt.notes) if prompt else ()
        try:
            with unfinished.tracing(question, self.model, owner, recalled) as trace:
                stream.keep = trace.add
                try:
                    reply, rated = self._reply(asking, prompt, stance, plan, stream)
                except (KeyboardInterrupt, NosceError) as error:
                    if stream.text:
                        stopped = isinstance(error, KeyboardInterrupt | Cancelled)
                        finish: Ending = "cancelled" if stopped else "interrupted"
                        partial = Reply(stream.text, "", finish, self.model, recalled)
                        self.chats.add_reply(question, partial, owner, None)
                    raise
                if plan.untested:
                    offer = f"I have not tested myself at {SKILLS[plan.untested[0]]}."
                    reply = replace(reply, offer=offer)
                if not reply.text:
                    return replace(reply, chat_id=question.chat_id)
                return self.chats.add_reply(question, reply, owner, rated.signals)
        finally:
            unfinished.recover()

    def _reply(
        self, asking: Asking, prompt: _Prompt | None, stance: Stance, plan: Plan, stream: Stream
    ) -> tuple[Reply, rating.Rating]:
        if prompt is None:
            reply, rated = self._by_tool(plan), rating.Rating()
        else:
            reply, rated = self._by_model(asking, prompt, stance, plan, stream)
        stream.show(reply.text)
        return reply, rated

    def opening(self, chat_id: str) -> Sequence[Message]:
        """What the chat's next prompt starts with, if the whole of it still fits."""
        history = History.of(self.chats, chat_id, None)
        turns, (portrait, _) = [*history.opening(), *history.turns()], self._portrait(history)
        return build_request("", max_tokens=0, history=turns, portrait=portrait).messages[:-1]

    def next_turn(self, chat_id: str, text: str) -> str:
        """How a message would be put to the model now, with its notes. Nothing is stored."""
        if not text.strip() or len(text) > _LONGEST_DRAFT:
            return ""
        history = History.of(self.chats, chat_id, None)
        asking = Asking(text, chat_id, history, True, False, None, Listener(), None)
        return self._prompt(asking, self._stance(asking)).request.messages[-1].content

    def _stance(self, asking: Asking) -> Stance:
        parts = (asking.history.whole, self.beliefs, self.memories, self.recall)
        return stance_for(asking.text, *parts, wait=self.wait_for_encoder)

    def _portrait(self, history: History) -> tuple[Portrait, Sequence[Memory]]:
        replies = (self.chats.reply(message) for message in reversed(history.messages))
        last_prompt = next((reply.prompt for reply in replies if reply and reply.prompt), "")
        return self_portrait(self.beliefs, self.memories, last_prompt)

    def _store(self, asking: Asking, plan: Plan) -> Memory:
        with self.chats.transaction():
            question = self.chats.add_question(asking.chat_id, asking.text, asking.replacing)
            if plan.untested:
                self.agenda.add(question.id, question.id, *plan.untested)
            if intent.is_correction(asking.text) and len(asking.history.messages) > 1:
                asked, answered = asking.history.messages[-2:]
                corrected = self.chats.reply(answered)
                if corrected and corrected.strategy != "tool" and not corrected.drawn_from:
                    if corrected.marked is None:
                        self.chats.mark(answered.id, False)
                    self.agenda.add(asked.id, question.id)
        asking.listener.on_stored(question)
        return question

    def _prompt(self, asking: Asking, stance: Stance) -> _Prompt:
        portrait = Portrait()
        own: Sequence[Memory] = ()
        if not asking.plain:
            portrait, own = self._portrait(asking.history)
        # Confidence rests on trials, which get no portrait, and one costs a small model right
        # answers. Later in a chat it stays, since a change would have the whole chat read again.
        if _is_factual(asking, stance) and not (portrait.conduct or asking.history.whole):
            portrait, own = Portrait(), ()
        notes = [] if asking.plain else self._notes(asking)

        def ask(question: str, turns: Sequence[Message], lines: Sequence[str] = ()) -> Request:
            return build_request(
                question,
                max_tokens=stance.max_tokens or self.settings.max_reply_tokens,
                history=turns,
                notes=lines,
                portrait=portrait,
                sampling=self._sampling(asking),
            )

        def fitting(history: History) -> tuple[History, Fitted]:
            def build(turns: Sequence[Message], lines: Sequence[str]) -> Request:
                return ask(stance.question, [*history.opening(), *turns], lines)

            lines, step = [note.text for note in notes], _DROP_TOGETHER if asking.private else 1
            try:
                return history, fit(self.engine, build, history.turns(), lines, step)
            except PromptTooLong:
                if history.summary is None:
                    raise
                return fitting(replace(history, summary=None))

        history, fitted = fitting(asking.history)
        if fitted.turns < len(history.messages) and not asking.private:
            history, fitted = fitting(
                asking.history.folded(fitted.turns, ask, self.engine, self.chats, asking.cancel)
            )
        notices = _left_out(history, fitted.turns, len(notes) - fitted.notes, asking.private)
        if not asking.plain and not self.recall.ready:
            notices.append(self.recall.problem or "Memory is warming up, so recall used keywords.")
        # What it was told of itself is listed too, except for the portrait's unchanging part.
        selves = [*stance.grounds, *(memory for memory in own if memory.source == "user")]
        return _Prompt(
            replace(fitted.request, thinking=self.settings.thinking),
            [*notes[: fitted.notes], *(Note("", memory) for memory in selves)],
            " ".join(notices) or None,
        )

    def _notes(self, asking: Asking) -> list[Note]:
        exclude = self.beliefs.foreign_memories()
        if (replaced := asking.replacing) and replaced.chat_id:
            later = self.chats.messages(replaced.chat_id)
            exclude |= {message.id for message in later if int(message.id) >= int(replaced.id)}
        if asking.history.summary:
            exclude.add(asking.history.summary.id)
        return recall_notes(
            asking.text,
            asking.history.messages,
            self.recall,
            self.memories,
            exclude=exclude,
            wait=self.wait_for_encoder,
        )

    def _sampling(self, asking: Asking) -> Sampling:
        settings, temperature = self.settings, self.settings.temperature
        if asking.again:
            temperature = max(temperature, _REGENERATE_TEMPERATURE)
        return Sampling(temperature, top_p=settings.top_p, repeat_penalty=settings.repeat_penalty)

    def _by_tool(self, plan: Plan) -> Reply:
        assert plan.call
        assert plan.belief
        reason = f"Computed exactly, not guessed. {plan.belief.statement}"
        return Reply(
            plan.reason + plan.call.sentence,
            prompt="",
            finish="stop",
            model=self.model,
            recalled=(self.memories.get(plan.belief.memory_id),),
            strategy="tool",
            badge=Badge(1.0, plan.call.sentence, reason, provisional=False),
        )

    def _by_model(
        self, asking: Asking, prompt: _Prompt, stance: Stance, plan: Plan, stream: Stream
    ) -> tuple[Reply, rating.Rating]:
        factual = _is_factual(asking, stance)
        declining = factual and self.settings.decline_when_unsure
        request = replace(prompt.request, logprobs=factual)
        drafter = Drafter(
            self.engine, stream, asking.cancel, stance.about_self or declining, plan.reason
        )
        draft = drafter.draft(request, stance, plan.strategy)
        done = draft.completion
        sources = rating.drawn_from(draft.text, asking.text, prompt.notes)
        rated = rating.Rating()
        if factual and not sources and draft.source != "record" and done.finish != "cancelled":
            rated = rating.rate(
                asking.text, request, draft, self.engine, self.confidence, asking.cancel
            )
        reply = Reply(
            draft.text and plan.reason + draft.text,
            done.prompt,
            "stop" if draft.source == "record" else done.finish,
            self.model,
            recalled=rating.memories_of(prompt.notes),
            drawn_from=rating.memories_of(sources),
            strategy=plan.strategy,
            source=draft.source,
            reasoning=draft.reasoning or None,
            badge=rated.badge,
            notice=prompt.notice,
            tokens_per_second=(done.tokens - 1) / max(done.seconds, 1e-3),
        )
        if reply.confidence is None or reply.confidence >= self.settings.warn_below:
            return reply, rated
        odds = f"I put the chance of being right at about {reply.confidence:.0%}."
        if declining:
            declined = replace(reply, text=_DECLINED, source="declined", badge=None, warning=odds)
            return declined, rating.Rating()
        return replace(reply, warning=f"I may well be wrong here: {odds}"), rated


def check_message(text: str) -> None:
    if not text.strip():
        raise NosceError("The message is empty.")
    if len(text) > _LONGEST_MESSAGE:
        raise NosceError(
            f"The message is too long: it has {len(text):,} characters, and the most is "
            f"{_LONGEST_MESSAGE:,}. Add it to the memory as a document instead."
        )


def _is_factual(asking: Asking, stance: Stance) -> bool:
    return not (asking.plain or stance.about_self) and intent.asks_for_a_fact(asking.text)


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
