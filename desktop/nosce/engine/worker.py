"""The main loop of the llama.cpp worker process."""

from dataclasses import replace

from nosce.engine import saving
from nosce.engine.cores import Threads, allowed_cores, default_threads
from nosce.engine.devices import in_use
from nosce.engine.ggml import gpus
from nosce.engine.job import Job, Reading
from nosce.engine.lane import Lane, slot_counts
from nosce.engine.model import Model, gpu_buffers, open_model, take_log, template_source
from nosce.engine.needs import measure
from nosce.engine.protocol import (
    Answer,
    Cancel,
    Count,
    Generate,
    Load,
    LoadCache,
    Order,
    ReadAhead,
    SaveCache,
)
from nosce.engine.template import ChatTemplate
from nosce.engine.types import Priority
from nosce.errors import NosceError
from nosce.workers import Link


def serve(link: Link) -> None:
    try:
        server = _Server(link, link.receive())
    except NosceError as error:
        link.send(error)
        return
    link.send(server.model.info)
    server.run()


def tell_if_it_thinks(link: Link) -> None:
    path = link.receive()
    try:
        source = template_source(open_model(path, 0, vocab_only=True), path)
        link.send(ChatTemplate(source, "", "", ()).thinks)
    except NosceError as error:
        link.send(error)


class _Server:
    def __init__(self, link: Link, load: Load) -> None:
        self._link = link
        devices = () if load.options.gpu_layers == 0 else gpus()
        link.send(devices)
        if devices:
            link.send(measure(load))
        self.model = model = Model(load, link.receive(), in_use(devices))
        threads = load.options.threads or default_threads()
        self._threads = Threads(threads, len(allowed_cores()))
        self._chat, self._batch = (
            Lane(model, slots, threads, self._interrupted) for slots in slot_counts(model.handle)
        )
        model.info = replace(model.info, gpu_bytes=model.info.gpu_bytes + gpu_buffers(take_log()))

    def run(self) -> None:
        while True:
            lane = self._chat if self._chat.jobs else self._batch
            if self._link.pending() or not lane.jobs:
                rested = not lane.jobs
                self._obey(self._link.receive())
                if rested:
                    self._threads.wake()
            else:
                lane.use(self._threads.count())
                lane.step()

    def _interrupted(self) -> bool:
        """Whether anything has come that cannot wait for the step to end."""
        return any(getattr(order, "position", None) is None for order in self._link.pending())

    def _obey(self, order: Order | Cancel) -> None:
        def answer(value: int | NosceError) -> None:
            self._link.send(Answer(order.call, 0, value))

        try:
            match order:
                case Generate():
                    lane = self._chat if order.priority == Priority.CHAT else self._batch
                    positions = range(len(order.requests))
                    lane.add([Job(self.model, order, n, self._link.send) for n in positions])
                case Count():
                    answer(len(self.model.prompt(order.messages)[1]))
                case ReadAhead():
                    draft = order.draft if self.model.can_share_prefix else ""
                    tokens = self.model.lead_in(order.messages, draft)
                    if self._chat.held(tokens) == len(tokens):
                        answer(len(tokens))
                    else:
                        self._chat.add([Reading(order.call, tokens, self._link.send)])
                case SaveCache():
                    tokens = self.model.lead_in(order.messages)
                    answer(saving.save(self._chat, tokens, order.path, order.fewest))
                case LoadCache():
                    answer(saving.load(self._chat, self.model.lead_in(order.messages), order.path))
                case Cancel():
                    self._chat.cancel(order.call, order.position)
                    self._batch.cancel(order.call, order.position)
        except NosceError as error:
            answer(error)
