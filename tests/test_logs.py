import logging

from nosce import logs
from nosce.errors import NosceError


def fail(secret):
    try:
        raise KeyError(secret)
    except KeyError as error:
        raise NosceError(f"Cannot use {secret}") from error


def test_a_failure_is_logged_by_its_place_and_not_by_its_words(tmp_path):
    with logs.logging_to(tmp_path):
        try:
            fail("Zanzibar")
        except NosceError as error:
            logs.log_failure(error)
    text = (tmp_path / "logs" / "nosce.log").read_text()
    assert all(part in text for part in ("NosceError", "KeyError", "in fail"))
    assert "Zanzibar" not in text


def test_the_log_rotates(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 1000)
    with logs.logging_to(tmp_path):
        for number in range(200):
            logging.getLogger("nosce.test").info("Line %d", number)
    sizes = [path.stat().st_size for path in (tmp_path / "logs").iterdir()]
    assert len(sizes) == 3
    assert max(sizes) <= 1000
    assert "Line 199" in (tmp_path / "logs" / "nosce.log").read_text()


def test_a_log_that_cannot_be_written_is_no_failure(tmp_path, capsys):
    with logs.logging_to(tmp_path / "absent"):
        logging.getLogger("nosce.test").warning("Lost")
    assert not (tmp_path / "absent").exists()
    assert capsys.readouterr().err == ""
