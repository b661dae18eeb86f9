"""Erasing takes all that was asked for, and nothing else, whatever was done before and after."""

import pytest

from support.erasure import User


@pytest.mark.parametrize("seed", range(3))
def test_any_history(tmp_path, small_model, encoder, seed):
    done = User(tmp_path, small_model.name, encoder, seed).run(40)
    assert all(done[step] for step in ("erase", "back_up", "profile"))
