"""The user's settings, kept as JSON in the home folder."""

import os
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nosce.errors import NosceError


class Settings(BaseModel):
    # Keys from a newer Nosce survive a save by this one.
    model_config = ConfigDict(frozen=True, extra="allow")

    model: str | None = None
    context: int = Field(default=4096, ge=1024, le=262_144)
    gpu_layers: int | None = Field(default=None, ge=0, description="None offloads all that fit.")
    threads: int | None = Field(
        default=None, ge=1, le=512, description="None uses every physical core."
    )
    temperature: float = Field(default=0.0, ge=0, le=2)
    top_p: float = Field(default=0.95, gt=0, le=1)
    repeat_penalty: float = Field(default=1.0, ge=1, le=2)
    max_reply_tokens: int = Field(default=768, ge=16, le=32_768)
    thinking: bool = Field(default=False, description="A model that can reason does so first.")
    warn_below: float = Field(default=0.4, ge=0, le=1, description="Confidence that counts as low.")
    decline_when_unsure: bool = False
    know_user: bool = Field(default=False, description="Unattended runs study the user too.")
    allow_rewrites: bool = Field(
        default=False, description="The model's rewrites of the constitution need no approval."
    )
    wiki: str | None = Field(default=None, description="A MediaWiki site to search for topics.")
    run_when_idle: bool = Field(default=False, description="The window runs the loop by itself.")
    idle_minutes: float = Field(default=2, ge=0, le=1440, description="Without chat, to be idle.")
    duty_cycle: float = Field(
        default=0.5, ge=0.05, le=1, description="The share of the time that unattended runs work."
    )
    pause_on_battery: bool = Field(default=True, description="For unattended runs.")
    theme: Literal["system", "light", "dark"] = "system"


def load_settings(home: Path) -> Settings:
    path = home / "settings.json"
    try:
        return Settings.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except FileNotFoundError:
        return Settings()
    except ValidationError as error:
        raise NosceError(
            f"The settings in {path} are damaged ({_fault(error)}). Mend or delete that file."
        ) from error


def change_settings(home: Path, **changes: Any) -> Settings:
    """Apply changes to the settings as they now are on disk, and save them atomically."""
    if unknown := changes.keys() - Settings.model_fields.keys():
        raise NosceError(f"There is no setting called {min(unknown)}.")
    with FileLock(home / "settings.lock"):
        try:
            settings = Settings(**load_settings(home).model_dump(exclude_unset=True) | changes)
        except ValidationError as error:
            raise NosceError(f"That setting is not allowed ({_fault(error)}).") from error
        draft = home / "settings.json.new"
        with draft.open("w", encoding="utf-8") as file:
            file.write(settings.model_dump_json(indent=2, exclude_unset=True))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(home / "settings.json")
    return settings


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"]])
