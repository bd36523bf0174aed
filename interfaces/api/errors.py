"""Every error is answered with {"detail": "a message"} and a status that says whose fault it is."""

import json
from collections.abc import Mapping

import httpx
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from connectors.errors import ConnectorError
from interfaces.services import uploads
from shoeleather.errors import ConfigError, ShoeleatherError, UsageError
from shoeleather.store.files import DamagedFile
from shoeleather.store.jobs import UnknownJob

MAX_REQUEST_BYTES = 2_000_000
MAX_UPLOAD_REQUEST_BYTES = uploads.MAX_BYTES + uploads.MAX_FILES * 2000  # each file comes with its name


class Forbidden(ShoeleatherError):
    """The command line may do it, and a caller may not."""


_STATUSES: list[tuple[type[Exception], int]] = [
    (Forbidden, 403),
    (UnknownJob, 404),
    (UsageError, 400),
    (ConfigError, 400),
    (DamagedFile, 500),
    (OSError, 500),
    (ConnectorError, 503),
]
_CONFLICT = 409  # what is left is about the job's state: it is running, or is not, or has no report


def size_limit(path: str) -> tuple[int, str]:
    """Returns the most bytes that a request to this path may have, and the words in which more are refused."""
    if path == "/uploads":
        return MAX_UPLOAD_REQUEST_BYTES, uploads.TOO_MUCH
    return MAX_REQUEST_BYTES, f"A request has at most {MAX_REQUEST_BYTES:,} bytes."


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # As ASCII, since a message may repeat a lone surrogate that the caller sent.
    return Response(json.dumps({"detail": message}), status, headers, "application/json")


def answer_errors(app: FastAPI) -> None:
    for kind in (ShoeleatherError, ConfigError, OSError):
        app.exception_handler(kind)(_explained)
    app.exception_handler(HTTPException)(_of_http)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(Exception)(_unforeseen)


def _explained(_: Request, error: Exception) -> Response:
    is_outage = isinstance(error.__cause__, httpx.HTTPError | ConnectorError)
    status = next((status for kind, status in _STATUSES if isinstance(error, kind)), 503 if is_outage else _CONFLICT)
    return refusal(status, str(error))


def _of_http(request: Request, error: HTTPException) -> Response:
    plainer = {
        404: "There is no such route. A job is named by its id, never by a path.",
        413: size_limit(request.scope["path"])[1],
    }
    return refusal(error.status_code, plainer.get(error.status_code, f"{error.detail}."), error.headers)


def _malformed(_: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid" or tuple(problem["loc"]) == ("body",):
        return refusal(400, "The body must be a JSON object, sent with Content-Type: application/json.")
    return refusal(400, f"{'.'.join(map(str, problem['loc'][1:]))}: {problem['msg']}.")


def _unforeseen(_: Request, error: Exception) -> Response:
    return refusal(500, f"The request failed with an unexpected {type(error).__name__}. The server's output says more.")
