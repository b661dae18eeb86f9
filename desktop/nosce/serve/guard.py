"""Lets in only requests from this computer's own programs that have the key."""

import hmac
import re
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from nosce.serve.refusals import Refusal

_LOOPBACK = r"(?i:localhost|127\.0\.0\.1|\[::1\])(:\d+)?"
_OWN_ORIGIN = rf"https?://{_LOOPBACK}"


def guarded(app: ASGIApp, key: Callable[[], str]) -> ASGIApp:
    """A browser's preflight carries no key, so it is answered between the two checks."""

    async def with_key(scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        known = hmac.compare_digest(given.strip().encode(), key().encode())
        if known and scheme.lower() == "bearer":
            await app(scope, receive, send)
            return
        message = "The key is missing or wrong. Nosce's Settings and `nosce serve` show it."
        await Refusal(message, None, 401, "invalid_api_key").response(scope, receive, send)

    shared = CORSMiddleware(
        with_key, allow_origin_regex=_OWN_ORIGIN, allow_methods=["GET", "POST"], allow_headers=["*"]
    )

    async def from_here(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if not re.fullmatch(_LOOPBACK, headers.get("host", "")):
            message = "The Host header must name this computer: 127.0.0.1 or localhost."
        elif "origin" in headers and not re.fullmatch(_OWN_ORIGIN, headers["origin"]):
            message = "The Origin header names a page that is not served from this computer."
        else:
            await shared(scope, receive, send)
            return
        await Refusal(message, status=403).response(scope, receive, send)

    return from_here
