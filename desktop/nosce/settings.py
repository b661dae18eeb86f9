"""The user's settings, kept as JSON in the home folder."""

import contextlib
import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from filelock import FileLock
from msgspec import Meta

from nosce.errors import NosceError, reason
from nosce.instructions import LONGEST, clean_instructions


class DamagedSettings(NosceError):
    """The file is not valid settings. It is never overwritten."""


class Unset(float):
    """A sampling setting that is left to the model's makers. Its value is the last resort."""


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    model: str | None = None
    context: Annotated[int, Meta(ge=1024, le=262_144)] = 4096
    gpu_layers: Annotated[int, Meta(ge=0)] | None = None
    threads: Annotated[int, Meta(ge=1, le=512)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] = Unset(0.0)
    top_p: Annotated[float, Meta(gt=0, le=1)] = Unset(0.95)
    repeat_penalty: Annotated[float, Meta(ge=1, le=2)] = Unset(1.0)
    max_reply_tokens: Annotated[int, Meta(ge=16, le=32_768)] = 768
    instructions: Annotated[str, Meta(max_length=LONGEST)] = ""
    thinking: bool = False
    warn_below: Annotated[float, Meta(ge=0, le=1)] = 0.4
    decline_when_unsure: bool = False
    find_answers: bool = True
    learn_profile: bool = True
    know_user: bool = False
    allow_rewrites: bool = False
    wiki: str | None = None
    run_when_idle: bool = False
    idle_minutes: Annotated[float, Meta(ge=0, le=1440)] = 2.0
    duty_cycle: Annotated[float, Meta(ge=0.05, le=1)] = 0.5
    pause_on_battery: bool = True
    theme: Literal["system", "light", "dark"] = "system"
    serve: bool = False
    serve_port: Annotated[int, Meta(ge=1, le=65_535)] = 8642
    serve_memory: bool = False

    @property
    def own_sampling(self) -> dict[str, Any]:
        """What the user has set."""
        return {name: self.chosen(name) for name in _SAMPLING if self.chosen(name) is not None}

    def chosen(self, name: str) -> Any:
        """A setting, or None if it is ``Unset``."""
        return None if isinstance(value := getattr(self, name), Unset) else value


_SAMPLING = ("temperature", "top_p", "repeat_penalty")
OF_ENGINE = {"context", "gpu_layers", "threads", "thinking"}  # The last changes the beliefs' owner.
NAMES = Settings.__struct_fields__
MEANINGS = {
    "gpu_layers": "By default, all that fit.",
    "threads": "By default, every physical core.",
    **dict.fromkeys(_SAMPLING, "By default, as the model's makers advise, or else greedy."),
    "instructions": "For all chats.",
    "thinking": "A model that can reason does so first.",
    "warn_below": "Confidence that counts as low.",
    "learn_profile": "What you say of yourself in chat goes into your profile.",
    "know_user": "Unattended runs study the user too.",
    "allow_rewrites": "The model's rewrites of the constitution need no approval.",
    "wiki": "A MediaWiki site to search for topics.",
    "run_when_idle": "The window runs the loop by itself.",
    "idle_minutes": "Without chat, to be idle.",
    "duty_cycle": "The share of the time that unattended runs work.",
    "pause_on_battery": "For unattended runs.",
    "serve": "The window serves OpenAI's API to programs on this computer.",
    "serve_memory": "Those programs' replies see your memory.",
}
_SWITCHES = {"on": True, "yes": True, "off": False, "no": False}


def load_settings(home: Path) -> Settings:
    return _read(home)[0]


def change_settings(home: Path, **changes: Any) -> Settings:
    """Apply changes to the settings as they now are on disk, and save them atomically."""
    if unknown := changes.keys() - NAMES:
        raise NosceError(f"There is no setting called {min(unknown)}.")
    if isinstance(text := changes.get("instructions"), str):
        changes["instructions"] = clean_instructions(text)
    with _writing(home):
        # Keys from a newer Nosce survive a save by this one.
        _, saved = _read(home)
        try:
            settings = _checked(saved | changes)
        except msgspec.ValidationError as error:
            raise NosceError(f"That setting is not allowed ({_fault(error)}).") from error
        draft = home / "settings.json.new"
        with draft.open("w", encoding="utf-8") as file:
            json.dump(_set(saved | {n: settings.chosen(n) for n in changes}), file, indent=2)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(home / "settings.json")
    return settings


def set_settings_aside(home: Path) -> Path:
    """Go back to the defaults. The file is kept, under the name that is returned."""
    with _writing(home):
        kept = home / f"settings-{time.strftime('%Y%m%d-%H%M%S')}.json.old"
        return (home / "settings.json").replace(kept)


@contextlib.contextmanager
def _writing(home: Path) -> Iterator[None]:
    try:
        with FileLock(home / "settings.lock"):
            yield
    except OSError as error:
        raise NosceError(f"Cannot save the settings in {home}: {reason(error)}") from error


def _read(home: Path) -> tuple[Settings, dict[str, Any]]:
    path = home / "settings.json"
    try:
        saved = msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), type=dict)
        return _checked(saved), saved
    except (FileNotFoundError, NotADirectoryError):
        return Settings(), {}
    except OSError as error:
        raise NosceError(f"Cannot read the settings in {path}: {reason(error)}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise DamagedSettings(
            f"The settings in {path} are damaged ({_fault(error)}). Mend or delete that file."
        ) from error


def _checked(values: dict[str, Any]) -> Settings:
    """Values may be text, as they are typed on the command line."""
    switches = {
        name: _SWITCHES.get(value.casefold(), value)
        for name, value in values.items()
        if isinstance(value, str) and isinstance(getattr(Settings(), name, None), bool)
    }
    return msgspec.convert(_set(values) | switches, Settings, strict=False)


def _set(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in values.items()
        if not (name in _SAMPLING and (value is None or isinstance(value, Unset)))
    }


def _fault(error: Exception) -> str:
    return re.sub(r"(.*) - at `\$\.(\w+)`", r"\2: \1", str(error)).replace("`", "")
