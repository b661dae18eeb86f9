"""Who is let in."""

import stat
import sys

import httpx2
import psutil
import pytest

from nosce import NosceError
from nosce.serve import Server, api_key
from nosce.serve.routes import MOST_BYTES


@pytest.fixture
def call(server):
    def call(path="/models", body=None, method=None, **headers):
        headers = {"Authorization": f"Bearer {server.key}"} | headers
        method = method or ("GET" if body is None else "POST")
        return httpx2.request(
            method, server.url + path, content=body, headers=headers, trust_env=False
        )

    return call


def test_it_listens_on_loopback_alone_and_names_a_taken_port(server, mind):
    if sys.platform != "win32":  # Wine lists no socket of a process.
        listening = [each.laddr for each in psutil.Process().net_connections() if not each.raddr]
        assert [ip for ip, port in listening if port == server.port] == ["127.0.0.1"]
    with pytest.raises(NosceError, match=f"Cannot listen on port {server.port}"):
        Server(mind, server.port)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:3000"}, 200),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "http://localhost.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_the_key_the_host_and_the_origin_are_checked(call, headers, status):
    answer = call(**headers)
    assert (answer.status_code, "error" in answer.json()) == (status, status != 200)


def test_a_local_page_passes_its_preflight_without_the_key(call):
    asking = {"Origin": "http://localhost:3000", "Access-Control-Request-Method": "POST"}
    answer = call("/chat/completions", method="OPTIONS", Authorization="", **asking)
    assert answer.headers["access-control-allow-origin"] == asking["Origin"]


@pytest.mark.parametrize(
    ("path", "body", "status", "said"),
    [
        ("/chat/completions", b" " * (MOST_BYTES + 1), 413, "at most"),
        ("/chat/completions", b'{"messages": "\xff"}', 400, "UTF-8"),
        ("/chat/completions", b"[" * 100_000, 400, "JSON object"),
        ("/chat/completions", b"{}", 400, "messages"),
        ("/chat/completions", None, 405, "no GET"),
        ("/responses", b"{}", 404, "/v1/chat/completions"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_told_why(call, path, body, status, said):
    answer = call(path, body)
    assert answer.status_code == status
    assert said in answer.json()["error"]["message"]


def test_a_new_key_locks_out_the_old_one_at_once(call, server, home):
    old = server.key
    assert api_key(home) == old != api_key(home, renew=True)
    assert call(Authorization=f"Bearer {old}").status_code == 401


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such modes")
def test_a_key_that_others_could_read_is_replaced(server, home):
    old, path = server.key, home / "api.key"
    path.chmod(0o644)
    assert server.key != old
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
