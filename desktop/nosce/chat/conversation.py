"""Answers one message: read, compose, generate, check, rate, store, learn."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from nosce.answering.aids import UserQuestion
from nosce.answering.tools import SKILLS
from nosce.chat import rating
from nosce.chat.asking import Asking
from nosce.chat.composing import Composer, Prompt
from nosce.chat.doubts import is_unsure, odds, warning_for
from nosce.chat.drafting import Aiding, Draft, Drafter, Listener, Stream
from nosce.chat.files import Attachment, read_in_parts
from nosce.chat.files.attachment import distinct, superseding
from nosce.chat.guessing import hesitates, is_a_guess
from nosce.chat.history import History
from nosce.chat.identity import aids_for, is_sound
from nosce.chat.notes import Note
from nosce.chat.profile import ProfileLearner
from nosce.chat.reading import Genre, Reader, Reading
from nosce.chat.reply import Badge, Ending, Reply
from nosce.chat.sources import Sources
from nosce.chat.store import Chats
from nosce.chat.strategy import Plan, plan_for
from nosce.chat.support import is_a_document, supporting
from nosce.chat.unfinished import UnfinishedReplies
from nosce.engine import Engine, Message
from nosce.errors import Cancelled, NosceError
from nosce.memory import Memories, Memory, Recall
from nosce.progress import Progress, until
from nosce.selfmodel import Agenda, Beliefs, Confidence
from nosce.selfmodel.rivals import KNOWLEDGE, better_model
from nosce.selfmodel.skills import Skill
from nosce.settings import Settings

_LONGEST_MESSAGE = 1_000_000
_LONGEST_DRAFT = 2000
_KEPT_ON_CONTINUING = ("badge", "preface", "strategy", "reasoning")
_NOTHING_TO_FORGET = "I found nothing like that to forget. The Memory view can forget any text."
_A_GUESS = "This may be a guess: I did not find it in what you have told me."
_DECLINED = "I am too likely to get this wrong, so I would rather not answer."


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
    other_models: Callable[[], Mapping[str, Beliefs]] = dict

    def answer(self, asking: Asking) -> Reply:
        stream, composer = Stream(asking.listener), self._composer(self._reader(asking))
        learner = ProfileLearner(self.chats.profile, self.recall, composer.reader)
        if self.settings.learn_profile and not (asking.private or asking.plain):
            learner.catch_up()
        asking = self._with_named_files(asking, composer.reader)
        reading, plan = composer.read(asking), Plan()
        if not (asking.plain or asking.files or asking.begun or asking.guest):
            plan = plan_for(asking.text, self.beliefs, self.confidence, self.agenda)
        if plan.call:
            reading = Reading("fact")
        elif reading.about == "self":
            plan = Plan()
        prompt = None if plan.call else composer.prompt(asking, reading)
        skill = None if plan.call or reading.about else _skill(asking.text, composer.reader)
        key, record = (skill.key, skill.record(self.beliefs)) if skill else (None, None)
        if skill and not (record or plan.untested or self.agenda.has_tested(skill.key, 0)):
            plan = replace(plan, untested=(skill.key, 0))

        def generate() -> tuple[Reply, rating.Rating]:
            reply, rated = self._reply(asking, reading, prompt, plan, stream)
            return replace(reply, skill=key, record=record), rated

        if asking.private or asking.plain:
            return generate()[0]
        unfinished, owner = UnfinishedReplies(self.chats, self.memories), self.beliefs.owner
        unfinished.recover()
        replaced = asking.replacing and self.chats.versions.after(asking.replacing)
        question, prompt = self._store(asking, reading, plan, prompt)
        recalled, earlier = prompt.recalled if prompt else (), asking.history.stored
        try:
            with unfinished.tracing(question, self.model, owner, recalled, earlier) as trace:
                stream.keep = trace.add
                try:
                    reply, rated = generate()
                except (KeyboardInterrupt, NosceError) as error:
                    if stream.text:
                        stopped = isinstance(error, KeyboardInterrupt | Cancelled)
                        finish: Ending = "cancelled" if stopped else "interrupted"
                        so_far = Reply(stream.text, "", finish, self.model, recalled)
                        so_far = replace(so_far, about=reading.about, preface=plan.preface)
                        self.chats.add_reply(question, so_far, owner, None, earlier)
                    raise
                if plan.untested:
                    noun = SKILLS.get(plan.untested[0]) or (skill and skill.noun)
                    reply = replace(reply, offer=f"I have not tested myself at {noun}.")
                reply = replace(reply, chat_id=question.chat_id, question_id=question.id)
                if reply.text:
                    reply = self.chats.add_reply(question, reply, owner, rated.signals, earlier)
        finally:
            unfinished.recover()
            if replaced and question == asking.replacing:
                self.chats.versions.restore_reply(question, replaced)
        return self._learn(learner, asking, question, reply)

    def _learn(
        self, learner: ProfileLearner, asking: Asking, question: Memory, reply: Reply
    ) -> Reply:
        before = [message for message in asking.history.messages if message.role == "user"]
        if not (asking.again or learner.note_retraction(question, before[-1] if before else None)):
            reply = self.chats.add_notice(reply, _NOTHING_TO_FORGET)
        if self.settings.learn_profile:
            learner.learn(question)
        return replace(reply, news=self.chats.profile.news(question.id))

    def opening(self, chat_id: str) -> Sequence[Message]:
        """What the chat's next prompt starts with, if the whole of it still fits."""
        return self._composer(Reader.at_hand(self.recall)).opening(self._unsent(chat_id, ""))

    def tokens_held(
        self, chat_id: str | None, unsaved: Sequence[Message], files: Sequence[Attachment]
    ) -> int:
        """The length of what a chat's next prompt starts with."""
        asking = self._unsent(chat_id or "", "")
        asking = replace(asking, history=asking.history.plus(unsaved, files))
        return self.engine.count_tokens(self._composer(Reader.at_hand(self.recall)).opening(asking))

    def _with_named_files(self, asking: Asking, reader: Reader) -> Asking:
        """The chat's own files come before those in memory that have the same name."""
        files = distinct(asking.files)
        earlier = [f for f in superseding(asking.history.files, files) if f not in files]
        here = {file.name.casefold() for file in (*files, *earlier)}
        named = [] if asking.plain or asking.guest else self.chats.attachments.named_in(asking.text)
        named = [file for file in named if file.name.casefold() not in here]
        wanted = named if named and reader.scope(asking.text) != "aside" else []
        texts = {file.text for file in (*files, *earlier)}
        outdated = [file.name for file in asking.history.files if file.text not in texts]
        history = replace(asking.history, files=earlier)
        return replace(asking, files=[*files, *wanted], outdated=outdated, history=history)

    def next_turn(self, chat_id: str, text: str) -> str:
        """The last of ``next_prompt``."""
        return self.next_prompt(chat_id, text, None)[-1].content

    def next_prompt(self, chat_id: str, text: str, instructions: str | None) -> Sequence[Message]:
        """How a message would be put to the model now, with its notes. Nothing is stored."""
        composer, asking = self._composer(Reader.at_hand(self.recall)), self._unsent(chat_id, text)
        if instructions is not None:
            asking = replace(asking, instructions=instructions)
        if not text.strip() or len(text) > _LONGEST_DRAFT:
            return [*composer.opening(asking), Message("user", "")]
        return composer.prompt(asking, composer.read(asking)).request.messages

    def _unsent(self, chat_id: str, text: str) -> Asking:
        history, chat = History.of(self.chats, chat_id, None), self.chats.find(chat_id)
        asking = Asking(text, chat_id, history, True, False, None, Listener(), None)
        return replace(asking, instructions=chat.instructions if chat else "")

    def _composer(self, reader: Reader) -> Composer:
        parts = (self.engine, self.chats, self.recall, self.memories, self.beliefs, self.settings)
        return Composer(*parts, reader)

    def _reader(self, asking: Asking) -> Reader:
        """A message waits for it, since a guess would be answered and stored as if it were read."""
        if asking.plain:
            return Reader(self.recall.encoder)
        stage = ""

        def waiting(progress: Progress) -> None:
            nonlocal stage
            stage = progress.stage
            asking.listener.on_progress(progress)

        reader = Reader.of(self.recall, until(asking.cancel, waiting))
        if self.wait_for_encoder:
            self.recall.keep_up(until(asking.cancel, waiting))
        if stage:
            asking.listener.on_progress(Progress(stage, 1, 1))
        return reader

    def _store(
        self, asking: Asking, reading: Reading, plan: Plan, prompt: Prompt | None
    ) -> tuple[Memory, Prompt | None]:
        """The prompt comes back with its files as they are stored."""
        with self.chats.transaction():
            question = self.chats.add_question(asking.chat_id, asking.text, asking.replacing)
            stored = self.chats.attachments.add(question, asking.files)
            if prompt and stored:
                files = prompt.files.as_stored(dict(zip(asking.files, stored, strict=True)))
                prompt = replace(prompt, files=files)
            if plan.untested:
                self.agenda.add(question.id, question.id, *plan.untested)
            if reading.does == "corrects" and len(asking.history.messages) > 1:
                asked, answered = asking.history.messages[-2:]
                corrected = self.chats.reply(answered)
                if corrected and corrected.strategy != "tool" and not corrected.drawn_from:
                    if corrected.marked is None:
                        self.chats.mark(answered.id, False)
                    self.agenda.add(asked.id, question.id)
        asking.listener.on_stored(question)
        return question, prompt

    def _reply(
        self, asking: Asking, reading: Reading, prompt: Prompt | None, plan: Plan, stream: Stream
    ) -> tuple[Reply, rating.Rating]:
        if prompt is None:
            reply, rated = self._by_tool(plan), rating.Rating()
        elif prompt.files.in_parts:
            reply, rated = self._in_parts(asking, prompt, stream), rating.Rating()
        elif asking.begun:
            reply, rated = self._continued(asking, asking.begun, reading, prompt, stream)
        else:
            reply, rated = self._by_model(asking, reading, prompt, plan, stream)
        stream.show(reply.text)
        return reply, rated

    def _by_tool(self, plan: Plan) -> Reply:
        assert plan.call
        assert plan.belief
        reason = f"Computed exactly, not guessed. {plan.belief.statement}"
        return Reply(
            plan.preface + plan.call.sentence,
            prompt="",
            finish="stop",
            model=self.model,
            recalled=(self.memories.get(plan.belief.memory_id),),
            strategy="tool",
            badge=Badge(1.0, plan.call.sentence, reason, provisional=False),
            preface=plan.preface,
        )

    def _in_parts(self, asking: Asking, prompt: Prompt, stream: Stream) -> Reply:
        """It is not rated: the model's last step sees its own notes, and not the source."""
        given = (prompt.request, asking.text, self.engine, asking.cancel)
        read = read_in_parts(prompt.files.in_parts, *given, asking.listener.on_progress)
        notice = " ".join(filter(None, [read.notice, prompt.notice]))
        reply = Reply(read.listing, "", "cancelled", self.model, prompt.recalled, notice=notice)
        if asking.cancel and asking.cancel.is_set():
            return reply
        drafter = Drafter(self.engine, stream, asking.cancel, held=False)
        draft = drafter.draft(asking.text, read.into(prompt.request, asking.text), "direct", None)
        text, done = f"{draft.text}\n\n{read.listing}".strip(), draft.completion
        finish: Ending = "cancelled" if done.finish == "cancelled" else "stop"
        reasoning = draft.reasoning or None
        return replace(reply, text=text, prompt=done.prompt, finish=finish, reasoning=reasoning)

    def _continued(
        self, asking: Asking, begun: Reply, reading: Reading, prompt: Prompt, stream: Stream
    ) -> tuple[Reply, rating.Rating]:
        """What was there keeps its rating, and the claims of the rest are added."""
        stream.show(begun.text)
        rest, rated = self._by_model(asking, reading, prompt, Plan(preface=begun.text), stream)
        kept = tuple(replace(claim, marked=None) for claim in begun.claims)
        whole = replace(rest, text=rest.text or begun.text, claims=(*kept, *rest.claims))
        same = {name: getattr(begun, name) for name in _KEPT_ON_CONTINUING}
        return replace(whole, warning=begun.warning or rest.warning, **same), rated

    def _aiding(self, asking: Asking, reading: Reading, prompt: Prompt) -> Aiding | None:
        """None where the record has nothing to hold a reply to, or the model needs no aid."""
        if asking.begun or asking.guest or (prompt.files.files and not prompt.grounds):
            return None
        if reading.kind == "detail" and (aids := aids_for("user", self.beliefs)):
            return Aiding(UserQuestion(asking.text), aids, partial(_is_assured, asking, prompt))
        if not (grounds := prompt.grounds) or not (question := grounds.question).statements:
            return None
        sound = partial(is_sound, grounds=grounds, reader=Reader.at_hand(self.recall))
        aids = aids_for(question.matter, self.beliefs)
        return Aiding(question, aids, lambda draft: sound(draft.text)) if aids else None

    def _by_model(
        self, asking: Asking, reading: Reading, prompt: Prompt, plan: Plan, stream: Stream
    ) -> tuple[Reply, rating.Rating]:
        may_decline = self.settings.decline_when_unsure and not (asking.begun or asking.guest)
        declining = reading.factual and may_decline
        request = replace(prompt.request, logprobs=not asking.plain and reading.about != "self")
        aiding = self._aiding(asking, reading, prompt) if plan.strategy == "direct" else None
        held = declining or aiding is not None
        drafter = Drafter(self.engine, stream, asking.cancel, held, plan.preface)
        if asking.begun:
            draft = drafter.go_on(request)
        else:
            draft = drafter.draft(asking.text, request, plan.strategy, aiding)
        done = draft.completion
        reader, doubt = Reader.at_hand(self.recall), self.settings.warn_below
        told = [*prompt.notes, *(Note("", e.source, e.text) for e in prompt.profile if not e.wish)]
        rated, drawn_on = rating.Rating(), supporting(draft.text, asking.text, told, reader)
        prose = draft.text and (not asking.guest or asking.guest.is_prose(draft.text))
        if request.logprobs and prose and done.finish != "cancelled":
            told += prompt.files.sources(asking.text, draft.text)
            sources = Sources.of(asking.text, asking.history.messages, told, reader)
            asked = reading if sources.question == asking.text else reader.read(sources.question)
            if self.settings.find_answers and (not drawn_on or any(map(is_a_document, drawn_on))):
                with suppress(Cancelled):
                    sources = sources.searched(draft.text, asked, reader)
                drawn_on = [] if sources.lack_the_answer else drawn_on
            genre = _genre(sources.question, asked, asking.history, reader)
            rater = rating.Rater(self.engine, self.confidence, reader, doubt, asking.cancel)
            rated = rater.rate(asked, Genre() if drawn_on else genre, sources, request, draft)
        notices = filter(None, [prompt.notice, *prompt.files.citations(rated.claims)])
        reply = Reply(
            draft.text and plan.preface + draft.text,
            done.prompt,
            "stop" if draft.source == "record" else done.finish,
            self.model,
            recalled=prompt.recalled,
            drawn_from=tuple(dict.fromkeys(note.memory for note in drawn_on if note.memory)),
            strategy=plan.strategy,
            source=draft.source,
            reasoning=draft.reasoning or None,
            badge=rated.badge,
            notice=" ".join(notices) or None,
            tokens_per_second=(done.tokens - 1) / max(done.seconds, 1e-3),
            prompt_tokens=done.prompt_tokens,
            tokens=done.tokens,
            about=reading.about,
            aids=draft.aids,
            preface=plan.preface,
            portrait=prompt.portrait,
            profile=tuple(entry.key for entry in prompt.profile),
            standing=prompt.standing,
            claims=rating.shifted(rated.claims, len(plan.preface)),
            warning=warning_for(rated, reading, doubt),
        )
        if reading.kind == "detail" and _guesses(draft.text, asking, prompt):
            return replace(reply, warning=_A_GUESS), rated
        if declining and rated.badge and is_unsure(rated.badge, doubt):
            reply = replace(reply, text=_DECLINED, source="declined", warning=odds(rated.badge))
            declined = replace(reply, badge=None, claims=())
            return self._with_an_offer(declined, asking), rating.Rating()
        in_doubt = reply.warning and any(claim.confidence is not None for claim in reply.claims)
        return self._with_an_offer(reply, asking) if in_doubt else reply, rated

    def _with_an_offer(self, reply: Reply, asking: Asking) -> Reply:
        like = self.confidence.task_like(asking.text)
        tasks = [like.task] if like and like.task not in KNOWLEDGE else KNOWLEDGE
        if not (rival := better_model(self.beliefs, self.other_models(), tasks)):
            return reply
        offer = (
            f"In tests on such questions, {rival.name} was right {rival.theirs:.0%} of the time, "
            f"and I {rival.ours:.0%}."
        )
        return replace(reply, better_model=rival.name, warning=f"{reply.warning} {offer}")


def _skill(message: str, reader: Reader) -> Skill | None:
    return Skill.wanted_by(message, reader.request(message))


def _genre(question: str, reading: Reading, history: History, reader: Reader) -> Genre:
    """A follow-up wants what the question before it did."""
    before = [turn.text for turn in history.messages if turn.role == "user"]
    while reading.kind == "follow-up" and before:
        reading = reader.read(question := before.pop())
    return reader.genre(question, reading)


def _is_assured(asking: Asking, prompt: Prompt, draft: Draft) -> bool:
    return not (_guesses(draft.text, asking, prompt) or hesitates(draft.completion, asking.text))


def _guesses(reply: str, asking: Asking, prompt: Prompt) -> bool:
    return is_a_guess(reply, asking.text, prompt.told)


def check_message(text: str) -> None:
    if not text.strip():
        raise NosceError("The message is empty.")
    if len(text) > _LONGEST_MESSAGE:
        raise NosceError(
            f"The message is too long: it has {len(text):,} characters, and the most is "
            f"{_LONGEST_MESSAGE:,}. Add it to the memory as a document instead."
        )
