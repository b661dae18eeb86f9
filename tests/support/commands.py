"""Runs the real command line in a process of its own, under limits that the system enforces."""

import ctypes
import json
import os
import subprocess
import sys

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It uses Linux's own controls")

_DROP_CAPABILITY, _OVERRIDES = 24, (1, 2, 3)


def nosce(*arguments, before=None, through=(), environment=None):
    """``before`` runs in the new process, and ``through`` is a program to run it under."""
    command = [*through, sys.executable, "-m", "nosce", *arguments]
    return subprocess.run(
        list(map(str, command)),
        capture_output=True,
        encoding="utf-8",
        preexec_fn=before,
        env=os.environ | (environment or {}),
        timeout=600,
    )


def objects(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def refusal(done):
    assert done.returncode == 1, done.stderr
    assert "Traceback" not in done.stderr
    assert "fault of its own" not in done.stderr
    return done.stderr


def capped(**limits):
    """For instance ``capped(AS=2**30, CPU=10)``."""
    import resource

    def before():
        for name, most in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))

    return before


def bound_by_permissions():
    """Root would otherwise write to a read-only folder."""
    if os.geteuid() == 0:
        for capability in _OVERRIDES:
            assert ctypes.CDLL(None).prctl(_DROP_CAPABILITY, capability, 0, 0, 0) == 0
