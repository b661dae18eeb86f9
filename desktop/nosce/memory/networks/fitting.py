"""Gradient descent on both networks. It imports torch, so the app runs it only in a worker."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from nosce.memory.networks import keys, ranker
from nosce.memory.networks.examples import Example, Schedule
from nosce.memory.networks.layers import Floats, Parameters
from nosce.workers import Link

_Predict = Callable[[Parameters, Sequence[Example], Callable[[Tensor], Tensor]], Tensor]
"""Log-probabilities of the candidates, given a log-softmax that leaves out the padding."""

_IMPOSSIBLE = -1e4


def fit_ranker(
    start: Parameters, examples: Sequence[Example], schedule: Schedule
) -> dict[str, Floats]:
    return _fit(_by_ranker, start, examples, schedule)


def fit_keys(
    start: Parameters, examples: Sequence[Example], schedule: Schedule
) -> dict[str, Floats]:
    return _fit(_by_keys, start, examples, schedule)


def serve(link: Link) -> None:
    """Answer each network's name, weights, examples and schedule with the fitted weights."""
    torch.set_num_threads(1)
    # Unpickling an example imports its module, which would deadlock with imports under way here.
    link.send("ready")
    while True:
        network, *arguments = link.receive()
        link.send({"ranker": fit_ranker, "keys": fit_keys}[network](*arguments))


def _by_ranker(
    weights: Parameters, batch: Sequence[Example], log_softmax: Callable[[Tensor], Tensor]
) -> Tensor:
    scores = ranker.forward(torch, weights, _padded([e.inputs for e in batch]))
    return log_softmax(scores[:, None])[:, 0]


def _by_keys(
    weights: Parameters, batch: Sequence[Example], log_softmax: Callable[[Tensor], Tensor]
) -> Tensor:
    """A mixture of one look-up for each key, so that the keys gain by finding different things."""
    readings = [e.reading for e in batch if e.reading]
    queries, tokens = _padded([r.query for r in readings]), _padded([r.tokens for r in readings])
    emitted, shares = keys.forward(torch, weights, queries, tokens)
    vectors = _padded([e.vectors for e in batch if e.vectors is not None])
    found = log_softmax(keys.SHARPNESS * torch.einsum("bsd,bcd->bsc", emitted, vectors))
    return torch.logsumexp(found + (shares[..., None] + 1e-9).log(), dim=1)


def _fit(
    predict: _Predict, start: Parameters, examples: Sequence[Example], schedule: Schedule
) -> dict[str, Floats]:
    """Minimises the cross-entropy from the targets: their KL divergence, plus a constant."""
    anchors = {name: torch.tensor(array) for name, array in start.items()}
    weights = {name: anchor.clone().requires_grad_() for name, anchor in anchors.items()}
    log_scale = torch.zeros((), requires_grad=schedule.free_scale)
    optimiser = torch.optim.Adam(weights.values(), schedule.rate)
    optimiser.add_param_group({"params": [log_scale], "lr": 0.1})
    slowing = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, schedule.steps)
    rng = np.random.default_rng(schedule.seed)
    for _ in range(schedule.steps):
        batch = [examples[i] for i in rng.integers(len(examples), size=schedule.batch)]
        padding = _padded([np.ones_like(e.target) for e in batch])[:, None] == 0

        def log_softmax(logits: Tensor, padding: Tensor = padding) -> Tensor:
            return (logits * log_scale.exp()).masked_fill(padding, _IMPOSSIBLE).log_softmax(-1)

        targets = _padded([e.target for e in batch])
        loss = -(targets * predict(weights, batch, log_softmax)).sum(-1).mean()
        drift = sum(((weights[name] - anchor) ** 2).sum() for name, anchor in anchors.items())
        optimiser.zero_grad()
        torch.autograd.backward(loss + schedule.anchor * drift)
        optimiser.step()
        slowing.step()
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def _padded(arrays: Sequence[Floats]) -> Tensor:
    return pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True).float()
