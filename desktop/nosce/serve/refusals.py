"""Errors, in OpenAI's shape."""

from typing import Any

from starlette.responses import JSONResponse

from nosce.active_model import NoModel
from nosce.engine import PromptTooLong
from nosce.engine.remote.link import ServerFailed
from nosce.errors import Cancelled, NosceError, explained
from nosce.logs import log_failure

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class Refusal(NosceError):
    """``param`` names the option that is at fault."""

    def __init__(
        self, message: str, param: str | None = None, status: int = 400, code: str | None = None
    ) -> None:
        super().__init__(message)
        self.param, self.status, self.code = param, status, code

    @property
    def body(self) -> dict[str, Any]:
        usual = "invalid_request_error" if self.status < 500 else "server_error"
        kind, message = _TYPES.get(self.status, usual), str(self).encode(errors="replace").decode()
        return {"error": {"message": message, "type": kind, "param": self.param, "code": self.code}}

    @property
    def response(self) -> JSONResponse:
        return JSONResponse(
            self.body, self.status, {"Retry-After": "2"} if self.status == 429 else {}
        )


def unsupported(param: str, why: str = "") -> Refusal:
    message = f"Nosce cannot honour `{param}`{why and f': {why}'}."
    return Refusal(message, param, code="unsupported_parameter")


def refusal_of(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case PromptTooLong():
            return Refusal(str(error), "messages", code="context_length_exceeded")
        case NoModel():
            return Refusal(str(error), status=503)
        case ServerFailed():
            return Refusal(str(error), status=502)
        case Cancelled():
            return Refusal("Nosce is closing, or changing its model. Try again.", status=503)
    log_failure(error)
    return Refusal(str(explained(error)), status=500)
