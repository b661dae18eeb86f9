"""The model in use: choosing it, loading it, switching it and unloading it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from nosce import chat
from nosce.engine import Engine, EngineOptions, ModelInfo, forget_setbacks
from nosce.errors import Cancelled, NosceError
from nosce.progress import OnProgress, ignore
from nosce.settings import Settings
from nosce.weights import STARTER, Library, ModelFile, catalogue, recommended_sampling

_SETBACKS = "gpu"


class NoModel(NosceError):
    def __init__(self) -> None:
        super().__init__(
            "No model is installed. `nosce models catalogue` shows the best for this computer. "
            f"For a quick look with a weak one: nosce models add {STARTER}"
        )


class ActiveModel:
    """The file, its engine and the engine's cache, each made at its first use.

    ``asked_for`` takes precedence over the settings, and ``remember`` saves a choice in them.
    Whoever holds ``lock`` sees no switch of model.
    """

    def __init__(
        self,
        home: Path,
        library: Library,
        asked_for: str | None,
        settings: Callable[[], Settings],
        remember: Callable[[str | None], None],
        make_engine: Callable[[Path, EngineOptions], Engine],
        may_fetch: Callable[[str], bool],
    ) -> None:
        self._may_fetch = may_fetch
        self._home, self._library, self._asked_for = home, library, asked_for
        self._settings, self._remember, self._make_engine = settings, remember, make_engine
        self._file: ModelFile | None = None
        self._engine: Engine | None = None
        self._cache: chat.ChatCache | None = None
        self.gpu_layers: int | None = None
        self.lock = threading.RLock()
        self.closed = False

    def file(self, on_progress: OnProgress = ignore) -> ModelFile:
        with self.lock:
            if self._file is None:
                chosen = self._asked_for or self._settings().model
                if chosen and not self._asked_for and self._stays_unfetched(chosen):
                    raise NoModel
                if chosen:
                    self._file = self._library.resolve(chosen, on_progress)
                elif default := self._library.default():
                    self._file = default
                else:
                    raise NoModel
            return self._file

    def _stays_unfetched(self, name: str) -> bool:
        """Settings may come from another computer, or outlive a model's file."""
        entry = next((each for each in catalogue() if each.name == name.lower()), None)
        if entry is None or any(each.name == entry.name for each in self._library.installed()):
            return False
        return not self._may_fetch(
            f"the model {entry.title} ({entry.download_bytes / 1e6:,.0f} MB)"
        )

    @property
    def engine(self) -> Engine:
        with self.lock:
            if self.closed:
                raise Cancelled
            if self._engine is None and self.file().address:
                from nosce.engine.remote.client import RemoteEngine

                self._engine = RemoteEngine(self.file().path)
            if self._engine is None:
                options = replace(self.options, sampling=recommended_sampling(self.file()))
                self._engine = self._make_engine(self.file().path, options)
            return self._engine

    @property
    def cache(self) -> chat.ChatCache:
        with self.lock:
            cache = self._cache or chat.ChatCache(self.engine, self._home, self.file().sha256)
            self._cache = cache
            return cache

    @property
    def loaded(self) -> ModelInfo | None:
        engine = self._engine
        return engine.loaded if engine else None

    @property
    def options(self) -> EngineOptions:
        """Those of the next load."""
        settings = self._settings()
        layers = settings.gpu_layers if self.gpu_layers is None else self.gpu_layers
        return EngineOptions(settings.context, layers, settings.threads, self._home / _SETBACKS)

    def add(self, source: str, quant: str | None, on_progress: OnProgress) -> ModelFile:
        model = self._library.add(source, quant, on_progress)
        if self._settings().model is None:
            self._remember(model.name)
        return model

    def connect(self, address: str, key: str | None) -> ModelFile:
        return self.switch(self._library.connect(address, key).name, ignore)

    def switch(self, name: str, on_progress: OnProgress) -> ModelFile:
        model = self._library.resolve(name, on_progress)
        installed = model in self._library.installed()
        with self.lock:
            self._remember(model.name if installed else str(model.path))
            self.unload()
            self._asked_for, self._file = None, model
        return model

    def remove(self, name: str) -> ModelFile:
        with self.lock:
            if self._file and self._file.name == name:
                self.unload()
                self._asked_for = self._file = None
            model = self._library.remove(name)
            if self._settings().model == model.name:
                self._remember(None)
        return model

    def retry_gpu(self) -> None:
        self.unload()
        forget_setbacks(self._home / _SETBACKS)

    def unload(self) -> None:
        """It takes no lock, which a download may be holding."""
        engine, cache, self._engine, self._cache = self._engine, self._cache, None, None
        if cache:
            cache.save()
        if engine:
            engine.close()

    def close(self) -> None:
        self.closed = True
        self.unload()
