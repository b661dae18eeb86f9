"""The main loop of the llama.cpp worker process."""

import os

import psutil

from nosce.engine.job import Job
from nosce.engine.lane import Lane
from nosce.engine.model import Model
from nosce.engine.protocol import Answer, Cancel, Count, Generate, Load
from nosce.engine.types import Priority
from nosce.errors import NosceError
from nosce.workers import Link

_CHAT_SLOTS = 2  # The reply, and a second look at its question that leaves the reply cached.
_BATCH_SLOTS = 16
_RECURRENT_SLOTS = 4  # Each holds a whole state of its own.


def serve(link: Link) -> None:
    try:
        server = _Server(link, link.receive())
    except NosceError as error:
        link.send(error)
        return
    link.send(server.model.info)
    server.run()


def _default_threads() -> int:
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = min(cores, len(os.sched_getaffinity(0)))
    return cores


class _Server:
    def __init__(self, link: Link, load: Load) -> None:
        self._link = link
        self.model = Model(load)
        threads = load.options.threads or _default_threads()
        slots = _BATCH_SLOTS if self.model.can_share_prefix else _RECURRENT_SLOTS
        self._chat = Lane(self.model, _CHAT_SLOTS, threads)
        self._batch = Lane(self.model, slots, threads)

    def run(self) -> None:
        while True:
            lane = self._chat if self._chat.jobs else self._batch
            if self._link.pending() or not lane.jobs:
                self._obey(self._link.receive())
            else:
                lane.step()

    def _obey(self, order: Generate | Count | Cancel) -> None:
        try:
            match order:
                case Generate():
                    lane = self._chat if order.priority == Priority.CHAT else self._batch
                    for position in range(len(order.requests)):
                        lane.add(Job(self.model, order, position, self._link.send))
                case Count():
                    _, tokens = self.model.prompt(order.messages)
                    self._link.send(Answer(order.call, 0, len(tokens)))
                case Cancel():
                    self._chat.cancel(order.call)
                    self._batch.cancel(order.call)
        except NosceError as error:
            self._link.send(Answer(order.call, 0, error))
