"""Chooses each next token. Worker process only."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nosce.engine.model import Model, llama
from nosce.engine.types import PENALTY_WINDOW, RIVALS, Request
from nosce.errors import NosceError

Logits = NDArray[np.float32]

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
# A token this far below the best logit is 160,000 times less likely, and is left out of a draw.
_LIKELY = 12.0


def odds(logits: Logits, token: int) -> tuple[float, list[tuple[int, float]]]:
    """A token's log-probability, and its rivals' probabilities."""
    shifted = logits - logits.max()
    likely = np.flatnonzero(shifted > -_LIKELY)
    weights = np.exp(shifted[likely])
    chances, scale = weights / weights.sum(), np.log(weights.sum())
    rivals = [n for n in np.argsort(-chances)[: RIVALS + 1] if likely[n] != token][:RIVALS]
    return float(shifted[token] - scale), [(int(likely[n]), float(chances[n])) for n in rivals]


class Sampler:
    """One reply's sampling state. ``close`` frees it."""

    def __init__(self, model: Model, request: Request) -> None:
        self._grammar: Any = None
        if request.grammar:
            self._grammar = llama.llama_sampler_init_grammar(
                model.vocab, request.grammar.encode(), b"root"
            )
            if not self._grammar:
                raise NosceError("The grammar is not valid GBNF with a root rule.")
        sampling = request.sampling
        penalties = (sampling.repeat_penalty, sampling.frequency_penalty, sampling.presence_penalty)
        self._penalised = penalties != (1, 0, 0)
        self._plain_greedy = sampling.temperature <= 0 and not self._penalised
        steps = [llama.llama_sampler_init_penalties(model.vocab_size, PENALTY_WINDOW, *penalties)]
        if sampling.temperature <= 0:
            steps.append(llama.llama_sampler_init_greedy())
        else:
            seed = llama.LLAMA_DEFAULT_SEED
            steps += [
                llama.llama_sampler_init_top_k(sampling.top_k),
                llama.llama_sampler_init_top_p(sampling.top_p, 1),
                llama.llama_sampler_init_min_p(sampling.min_p, 1),
                llama.llama_sampler_init_temp(sampling.temperature),
                llama.llama_sampler_init_dist(
                    seed if sampling.seed is None else sampling.seed % seed
                ),
            ]
        self._chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
        for step in steps:
            llama.llama_sampler_chain_add(self._chain, step)

    def choose(self, logits: Logits, *, free: bool = False) -> int | None:
        """The next token, or None if the grammar allows none. A ``free`` one is outside it."""
        token = int(logits.argmax()) if self._plain_greedy else self._draw(self._likely(logits))
        bound = self._grammar and not free
        # Checking one token is far cheaper than masking the vocabulary, and usually enough.
        if bound and not self._allowed(np.array([(token, 0, 0)], _CANDIDATE)).size:
            allowed = self._allowed(self._likely(logits))
            if not allowed.size or allowed["logit"].max() < logits.max() - _LIKELY / 2:
                allowed = self._allowed(_candidates(logits, np.arange(len(logits))))
            if not allowed.size:
                return None
            token = self._draw(allowed)
        return self.accept(token, free=free)

    def accept(self, token: int, *, free: bool = False) -> int:
        if self._grammar and not free:
            llama.llama_sampler_accept(self._grammar, token)
        llama.llama_sampler_accept(self._chain, token)
        return token

    def close(self) -> None:
        llama.llama_sampler_free(self._chain)
        if self._grammar:
            llama.llama_sampler_free(self._grammar)

    def _likely(self, logits: Logits) -> NDArray[Any]:
        # A penalty can bring any token to the top.
        floor = -np.inf if self._penalised else logits.max() - _LIKELY
        return _candidates(logits, np.flatnonzero(~(logits < floor)))

    def _draw(self, candidates: NDArray[Any]) -> int:
        array = _apply(self._chain, candidates)
        return int(array.data[array.selected].id)

    def _allowed(self, candidates: NDArray[Any]) -> NDArray[Any]:
        _apply(self._grammar, candidates)
        allowed: NDArray[Any] = candidates[np.isfinite(candidates["logit"])]
        return allowed


def _candidates(logits: Logits, tokens: NDArray[np.intp]) -> NDArray[Any]:
    candidates = np.zeros(len(tokens), _CANDIDATE)
    candidates["id"], candidates["logit"] = tokens, logits[tokens]
    return candidates


def _apply(sampler: Any, candidates: NDArray[Any]) -> Any:
    data = ctypes.cast(candidates.ctypes.data, llama.llama_token_data_p)
    array = llama.llama_token_data_array(data, len(candidates), -1, False)
    llama.llama_sampler_apply(sampler, ctypes.byref(array))
    return array
