"""The one object that the window, the command line and scripts all call.

It names most classes by their package, which then loads each at its first use.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Self

from nosce import answering, chat, exchange, inquiry, memory, selfmodel
from nosce.active_model import ActiveModel
from nosce.active_model import NoModel as NoModel
from nosce.engine import Engine, EngineOptions, LlamaEngine, Message, ModelInfo
from nosce.errors import NosceError
from nosce.instructions import clean_instructions
from nosce.memory import Memories, Memory, seed
from nosce.paths import home_dir, models_dir
from nosce.progress import OnProgress, ignore
from nosce.record import Backups, Record, Turns
from nosce.selfmodel import Agenda, Beliefs
from nosce.selfmodel.facts import facts_about
from nosce.settings import OF_ENGINE, change_settings, load_settings
from nosce.weights import Library, ModelFile


class Mind:
    """A home and a model. Opening one is quick: workers start when they are first needed.

    Any thread may call it. Calls that run the model or the encoder block, so a window makes them
    in the background; with ``wait_for_encoder`` off, the loop and free thought recall by keywords
    until that is warm. None of them waits for a long backlog, such as an import's, to be embedded.
    ``model`` is a name or a path, and takes precedence over ``NOSCE_MODEL`` and the settings.

    ``may_fetch`` is asked, with its description, before any download that the caller did not name:
    the encoder, unless one is passed in, and a catalogue model that the settings name.
    """

    def __init__(
        self,
        home: Path | None = None,
        model: str | None = None,
        *,
        wait_for_encoder: bool = True,
        encoder: memory.Encoder | None = None,
        make_engine: Callable[[Path, EngineOptions], Engine] = LlamaEngine,
    ) -> None:
        self.home = home or home_dir()
        self.settings = load_settings(self.home)
        self.record = Record(self.home)
        try:
            self.memories = Memories(self.record)
            seed(self.memories)
        except BaseException:
            self.record.close()  # Or it could not be restored.
            raise
        self.chats = chat.Chats(self.record, self.memories)
        self.profile = self.chats.profile
        chat.UnfinishedReplies(self.chats, self.memories).recover()
        self.backups = Backups(self.home)
        self.library = Library(models_dir())
        self.turns = Turns(self.home)
        self.may_fetch: Callable[[str], bool] = lambda _: True
        self._active = ActiveModel(
            self.home,
            self.library,
            model or os.environ.get("NOSCE_MODEL"),
            lambda: self.settings,
            lambda name: self.change_settings(model=name),
            make_engine,
            lambda what: self.may_fetch(what),
        )
        self._wait_for_encoder = wait_for_encoder
        self._encoder = encoder
        self._recall: memory.Recall | None = None
        self._recall_lock = threading.Lock()
        self._confidence: selfmodel.Confidence | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the workers, so that calls in progress end, and close the record."""
        self.stop_workers()
        self.record.close()

    def stop_workers(self) -> None:
        """The first half of ``close``, for a caller with threads to wait for in between."""
        self._active.close()
        with self._recall_lock:
            if self._recall:
                self._recall.close()

    def change_settings(self, **changes: Any) -> None:
        """Save settings. If they concern the engine, the model loads afresh at its next use."""
        before = self._active.options
        self.settings = change_settings(self.home, **changes)
        if self._active.options != before:
            self._active.unload()

    def reread_settings(self) -> bool:
        """Take up what another process has saved, unless the model would have to load afresh."""
        saved = load_settings(self.home)
        if same := all(getattr(saved, name) == getattr(self.settings, name) for name in OF_ENGINE):
            self.settings = saved
        return same

    def model(self, on_progress: OnProgress = ignore) -> ModelFile:
        """The model in use. A catalogue entry that was asked for by name is fetched if missing."""
        return self._active.file(on_progress)

    def load_model(self, on_progress: OnProgress = ignore) -> ModelInfo:
        """Load the model if need be, and bring the facts that it holds about itself up to date."""
        self.model(on_progress)
        info = self.engine.info
        self.beliefs.hold_facts(facts_about(info))
        if self.beliefs.survey.outdated():
            inquiry.revise(self.beliefs)
        return info

    @property
    def loaded(self) -> ModelInfo | None:
        """What is loaded now, which changes if the GPU fails. It never blocks."""
        return self._active.loaded

    @property
    def gpu_layers(self) -> int | None:
        """In place of the setting, from the next load."""
        return self._active.gpu_layers

    @gpu_layers.setter
    def gpu_layers(self, layers: int | None) -> None:
        self._active.gpu_layers = layers

    def retry_gpu(self) -> None:
        """Forget that the GPU has failed. The model loads afresh at its next use."""
        self._active.retry_gpu()

    def add_model(
        self, source: str, quant: str | None = None, on_progress: OnProgress = ignore
    ) -> ModelFile:
        """Add a model to the library. The first one added becomes the one in use."""
        return self._active.add(source, quant, on_progress)

    def connect_model(self, address: str, key: str | None = None) -> ModelFile:
        """Add and use the model that a ``llama-server`` runs. Prompts then leave this computer."""
        return self._active.connect(address, key)

    def use_model(self, name: str, on_progress: OnProgress = ignore) -> ModelFile:
        """Switch to a model, now and at later starts. Work in progress on the old one ends."""
        return self._active.switch(name, on_progress)

    def remove_model(self, name: str) -> ModelFile:
        """Take a model out of the library. Its beliefs stay, in case it comes back."""
        return self._active.remove(name)

    @property
    def engine(self) -> Engine:
        return self._active.engine

    @property
    def recall(self) -> memory.Recall:
        with self._recall_lock:
            if self._recall is None:
                parts = (self.record, self.memories, models_dir(), self._encoder)
                self._recall = memory.Recall(*parts)
                if self._encoder is None:
                    self._recall.encoder.may_fetch = lambda what: self.may_fetch(what)
                if self._active.closed:
                    self._recall.close()
            return self._recall

    @cached_property
    def constitution(self) -> inquiry.Constitution:
        return inquiry.Constitution(self.record)

    @cached_property
    def presets(self) -> chat.Presets:
        return chat.Presets(self.record)

    @cached_property
    def topics(self) -> inquiry.Topics:
        return inquiry.Topics(self.record, self.memories)

    @cached_property
    def thoughts(self) -> chat.Thoughts:
        return chat.Thoughts(self.record, self.memories)

    @property
    def beliefs(self) -> Beliefs:
        """Those of the model in use."""
        return self._beliefs_of(self.model())

    @property
    def confidence(self) -> selfmodel.Confidence:
        owner = self.beliefs.owner
        if self._confidence is None or self._confidence.owner != owner:
            self._confidence = selfmodel.Confidence(self.record, owner)
        return self._confidence

    @property
    def agenda(self) -> Agenda:
        return Agenda(self.record, self.beliefs.owner)

    @property
    def mirror(self) -> chat.Mirror:
        return chat.Mirror(self.record, self.memories, self.beliefs)

    @property
    def journal(self) -> inquiry.Journal:
        return inquiry.Journal(self.record, self.beliefs)

    @property
    def verdicts(self) -> selfmodel.Verdicts:
        return selfmodel.Verdicts(self.record, self.beliefs)

    @property
    def away(self) -> inquiry.Away:
        return inquiry.Away(self.record, self.beliefs.owner)

    def findings(self, subject: str) -> inquiry.Findings:
        """The beliefs about ``user`` or ``topic:NAME``, which are the same for every model."""
        return inquiry.Findings(self.record, self.memories, inquiry.subject_name(subject))

    def inquire(
        self,
        steps: int | None = None,
        *,
        minutes: float | None = None,
        subject: str | None = None,
        hypothesis: str | None = None,
        questions: Path | None = None,
        thought: str | None = None,
        limits: inquiry.Limits | None = None,
        seed: int | None = None,
        on_event: Callable[[inquiry.Event], None] = ignore,
        cancel: threading.Event | None = None,
    ) -> Iterator[inquiry.Iteration]:
        """Run the loop on ``self``, ``user`` or ``topic:NAME``; yield each iteration once stored.

        It ends at the first limit reached, when ``cancel`` is set, or when nothing more can be
        learnt about the subject, the given ``hypothesis``, the file of ``questions`` and answers,
        or the ``thought`` with that memory id. With ``limits`` it is an unattended run.
        """
        explorer = self._explorer(on_event, cancel)
        loop = explorer.loop(subject, unattended=limits is not None)
        given = explorer.given(loop, hypothesis, questions, thought)
        return loop.run(steps, minutes, given, seed, limits)

    def preview(self, hypothesis: str, on_progress: OnProgress = ignore) -> selfmodel.Hypothesis:
        """The test that a claim would get. It needs no model, and stores nothing."""
        return inquiry.interpret(hypothesis, chat.Reader.of(self.recall, on_progress))

    def get_to_know(
        self,
        *,
        seed: int | None = None,
        on_event: Callable[[inquiry.Event], None] = ignore,
        on_progress: OnProgress = ignore,
        cancel: threading.Event | None = None,
    ) -> Iterator[inquiry.Iteration]:
        """Run the report card's tests that the model has yet to take."""
        return self._explorer(on_event, cancel).get_to_know(seed, on_progress)

    def report_cards(self) -> dict[str, list[selfmodel.Score]]:
        """By name: that of the model in use, and then each other installed model's."""
        every = {self.model().name: self.beliefs, **self._other_models()}
        return {name: selfmodel.report_card(beliefs.all()) for name, beliefs in every.items()}

    def rewrite_constitution(self, cancel: threading.Event | None = None) -> bool | None:
        """Ask the model for a rewrite: whether that was adopted at once, or None for no idea."""
        return self._explorer(ignore, cancel).rewrite()

    def think(
        self,
        steps: int | None = None,
        *,
        seed: int | None = None,
        on_text: Callable[[str], None] = ignore,
        cancel: threading.Event | None = None,
    ) -> Iterator[chat.Thought]:
        """Let the model think freely, and yield each thought, whether it was stored or not."""
        thinker = chat.Thinker(
            self.engine,
            self.thoughts,
            self.recall,
            self.turns,
            self.beliefs,
            self._wait_for_encoder,
        )
        return thinker.run(steps, seed, on_text, cancel or threading.Event())

    def ask(
        self,
        text: str,
        chat_id: str | None = None,
        *,
        private: bool = False,
        plain: bool = False,
        replacing: str | None = None,
        again: bool = False,
        unsaved: Sequence[Message] = (),
        instructions: str | None = None,
        attach: Sequence[Path | chat.Attachment] = (),
        unsaved_files: Sequence[chat.Attachment] = (),
        begun: chat.Reply | None = None,
        on_stored: Callable[[Memory], None] = ignore,
        on_text: Callable[[str], None] = ignore,
        on_reasoning: Callable[[str], None] = ignore,
        on_restart: Callable[[], None] = lambda: None,
        on_progress: OnProgress = ignore,
        cancel: threading.Event | None = None,
    ) -> chat.Reply:
        """Answer a message, in a new chat unless one is given. ``Listener`` has the callbacks.

        ``private`` recalls but stores nothing, so the caller keeps that chat's turns and passes
        them as ``unsaved``. ``plain`` is the bare model. ``replacing`` is the id of one of the
        user's messages, from which the chat starts again: the same text regenerates the reply, and
        another is an edit. ``again`` regenerates in a private chat, whose messages have no ids. A
        cancelled reply is kept as far as it got, and goes on if it is given as ``begun``.

        The files to ``attach`` stay with the chat. A private one's caller keeps them too, and
        passes them as ``unsaved_files`` with its later messages.

        ``instructions`` take the place of the chat's own, and are stored if the message is.
        """
        chat.check_message(text)
        given = None if instructions is None else clean_instructions(instructions)
        replaced = None if replacing is None else self.memories.get(replacing)
        if replaced and (replaced.role != "user" or replaced.chat_id is None):
            raise NosceError("Only one of your own messages in a chat can be sent again.")
        chat_id = replaced.chat_id if replaced else chat_id
        history, own = chat.History(), ""
        files = [
            each if isinstance(each, chat.Attachment) else chat.Attachment.read(each, on_progress)
            for each in attach
        ]
        if replaced:
            files = [*self.chats.attachments.taken_over(replaced), *files]
        if chat_id and not plain:
            history = chat.History.of(self.chats, chat_id, replacing)
            own = found.instructions if (found := self.chats.find(chat_id)) else ""

        def keep_instructions(question: Memory) -> None:
            if given is not None and question.chat_id:
                self.chats.set_instructions(question.chat_id, given)
            on_stored(question)

        listener = chat.Listener(keep_instructions, on_text, on_reasoning, on_restart, on_progress)
        again = again or (replaced is not None and replaced.text == text)
        asking = chat.Asking(
            text,
            chat_id,
            history.plus(unsaved, unsaved_files),
            private,
            plain,
            replaced,
            listener,
            cancel,
            again,
            own if given is None else given,
            files,
            begun,
        )
        conversation, cache = self._conversation(store=not (private or plain))
        with self.turns.chatting():
            stored = None if plain else chat_id
            cache.before_reply(stored, partial(conversation.opening, stored or ""), text)
            return conversation.answer(asking)

    def answer_guest(
        self,
        turns: Sequence[Message],
        instructions: str,
        guest: chat.Guest,
        listener: chat.Listener,
        cancel: threading.Event | None = None,
    ) -> chat.Reply:
        """Answer the last of another program's turns. Nothing is stored, and chat goes first."""
        history = chat.History().plus(turns[:-1])
        given = (turns[-1].content, None, history, True, False, None, listener, cancel)
        conversation = self._conversation(store=False)[0]
        conversation = replace(conversation, engine=chat.GuestEngine(conversation.engine))
        return conversation.answer(chat.Asking(*given, instructions=instructions, guest=guest))

    def title_chat(self, chat_id: str, cancel: threading.Event | None = None) -> None:
        """Have the model title a chat that has only its first words for a title."""
        chat.title_chat(chat_id, self.chats, self.engine, cancel)

    def tokens_held(
        self,
        chat_id: str | None,
        unsaved: Sequence[Message] = (),
        unsaved_files: Sequence[chat.Attachment] = (),
    ) -> int:
        """How much of the model's context a chat takes, before its next message and notes."""
        return self._conversation(store=False)[0].tokens_held(chat_id, unsaved, unsaved_files)

    def check(
        self,
        reply: chat.Reply,
        claim: chat.RatedClaim,
        question: str | None = None,
        cancel: threading.Event | None = None,
    ) -> chat.Check:
        """Resample one of a reply's claims, and look for it in the documents. Nothing is stored.

        A private reply needs its ``question``.
        """
        if question is None:
            asked = self.memories.many([reply.question_id or ""])
            question = asked[0].text if asked and not asked[0].forgotten else "Go on."
        with self.turns.chatting():
            return chat.check_claim(question, reply, claim, self.engine, self.recall, cancel)

    def read_ahead(
        self,
        chat_id: str | None,
        draft: str = "",
        cancel: threading.Event | None = None,
        *,
        instructions: str | None = None,
    ) -> None:
        """Have the model read a chat and an unsent message now, so that its reply starts sooner."""
        if self.model().address:  # Even counting its tokens would send it.
            return
        conversation, cache = self._conversation(store=False)
        opening = partial(conversation.opening, chat_id or "")
        prompt = lru_cache(partial(conversation.next_prompt, chat_id or "", draft, instructions))
        parts = (lambda: prompt()[-1].content, lambda: prompt()[:-1], draft)
        cache.read_ahead(chat_id, opening, cancel or threading.Event(), *parts)

    def update_profile(self, on_progress: OnProgress = ignore) -> None:
        """Learn from facts that were added by hand, as the next stored message would first."""
        if self.settings.learn_profile and self.profile.behind():
            self._profile_learner(on_progress).catch_up()

    def read_chats_for_profile(self, on_progress: OnProgress = ignore) -> list[chat.Entry]:
        """Read earlier and imported chats. Returns all that awaits ``profile.restore``."""
        learner = self._profile_learner(on_progress)
        if not learner.reader.works:
            problem = self.recall.problem or ""
            raise NosceError(f"Reading chats needs the memory encoder. {problem}".strip())
        return learner.read_chats(on_progress)

    def word_profile(self, cancel: threading.Event | None = None) -> None:
        """Have the model word new entries, if it is measured to be faithful. Seconds for each."""
        chat.word_entries(self.profile, self.engine, self.beliefs, cancel)

    def who_are_you(self, cancel: threading.Event | None = None) -> chat.Answer:
        """Ask that of the bare model, and of the model with its beliefs, unchecked; keep both."""
        self.load_model()
        return self.mirror.look(self.engine, self.recall, self.journal.count(), cancel)

    def import_chats(self, path: Path, on_progress: OnProgress = ignore) -> exchange.Report:
        """Add what is new in a ZIP, folder or file. It is embedded when recall next catches up."""
        return exchange.import_path(self.record, self.memories, path, on_progress)

    def export(
        self,
        path: Path,
        chat_id: str | None = None,
        on_progress: OnProgress = ignore,
        *,
        plain: bool = False,
        forgotten: bool = False,
        overwrite: bool = False,
    ) -> exchange.Report:
        """Write everything, or one chat. With ``plain``, only the chats, as Messages JSONL.

        ``forgotten`` memories are included only on request. A file that is there is replaced only
        if it is an export, or with ``overwrite``.
        """
        parts = (self.record, self.memories, path, chat_id, on_progress)
        return exchange.export_path(*parts, plain=plain, forgotten=forgotten, overwrite=overwrite)

    def _profile_learner(self, on_progress: OnProgress) -> chat.ProfileLearner:
        reader = chat.Reader.of(self.recall, on_progress)
        return chat.ProfileLearner(self.profile, self.recall, reader)

    def _conversation(self, *, store: bool) -> tuple[chat.Conversation, chat.ChatCache]:
        with self._active.lock:
            engine, model, beliefs = self.engine, self.model(), self.beliefs
            cache = self._active.cache
        beliefs.hold_facts(facts_about(engine.info), store=store)
        return chat.Conversation(
            engine,
            model.name,
            self.chats,
            self.recall,
            self.memories,
            beliefs,
            self.confidence,
            self.agenda,
            self.settings,
            self._wait_for_encoder,
            self._other_models,
        ), cache

    def _explorer(
        self, on_event: Callable[[inquiry.Event], None], cancel: threading.Event | None
    ) -> inquiry.Explorer:
        beliefs = self.beliefs
        itself = inquiry.SelfSubject(
            beliefs, self.agenda, self.confidence, self.recall, self._wait_for_encoder
        )
        parts = (self.turns, on_event, cancel or threading.Event(), self.recall)
        engine = answering.TrialEngine(self.engine, self._trial_budget(self.model()))
        return inquiry.Explorer(self.record, self.memories, engine, beliefs, itself, *parts)

    def _other_models(self) -> dict[str, Beliefs]:
        others = (each for each in self.library.installed() if each.sha256 != self.model().sha256)
        return {each.name: self._beliefs_of(each) for each in others}

    def _beliefs_of(self, model: ModelFile) -> Beliefs:
        version = answering.trial_version(self._trial_budget(model))
        return Beliefs(self.record, self.memories, f"{model.sha256}:{version}")

    def _trial_budget(self, model: ModelFile) -> int:
        return answering.trial_budget(model.path, self.settings.thinking)
