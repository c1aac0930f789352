import json
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from typing import IO, Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from ._errors import ScorecastError
from ._json import Json, dumps

T = TypeVar("T")

PROBLEM = """__typename
  ... on ScorecastProblem { message }"""
ISSUES = "... on InvalidSpec { issues { path message } }"

PASSING = {"Unreachable", "Internal", "LimitExceeded"}
# With the waits between them, about a minute and a half: enough for a server's restart.
MAX_ATTEMPTS = 22


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would take the key to another address."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


def refusal(body: Any) -> ScorecastError | None:
    """The error that the body of an answer holds, in the form of REST or of GraphQL."""
    match body:
        case {"error": {"kind": kind, "message": message} as error}:
            return ScorecastError(kind, message, error.get("issues") or ())
        case {"errors": [{"message": message} as error, *_]}:
            more = error.get("extensions") or {}
            kind = more.get("kind") or more.get("code") or "RequestFailed"
            if kind.isupper():
                kind = kind.title().replace("_", "")
            return ScorecastError(kind, message, more.get("issues") or ())
    return None


class Api:
    """A server, at its address."""

    def __init__(self, url: str, key: str, link_base: str | None = None) -> None:
        self.url = url.rstrip("/").removesuffix("/graphql")
        self.link_base = link_base or self.url
        self._key = key
        is_local = urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if is_local else None))

    @contextmanager
    def open(
        self,
        path: str,
        body: bytes | IO[bytes] | None = None,
        headers: dict[str, str] | None = None,
        timeout: float = 600,
    ) -> Iterator[HTTPResponse]:
        usual = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        request = Request(self.url + path, body, usual | (headers or {}))
        try:
            with self._opener.open(request, timeout=timeout) as response:
                yield response
        except HTTPError as error:
            raise self._refused(error) from None
        except (OSError, HTTPException) as error:
            reason = getattr(error, "reason", error)
            message = f"Cannot reach the server at {self.url} ({reason})."
            raise ScorecastError("Unreachable", message) from None
        except json.JSONDecodeError:
            raise self._unexpected(200) from None

    def _refused(self, error: HTTPError) -> ScorecastError:
        try:
            with error:
                return refusal(json.load(error)) or self._unexpected(error.code)
        except (ValueError, OSError, HTTPException):
            return self._unexpected(error.code)

    def _unexpected(self, status: int) -> ScorecastError:
        message = f"{self.url} did not answer as a Scorecast server does (HTTP {status})."
        # A proxy answers so while the server behind it restarts.
        return ScorecastError("Unreachable" if status >= 500 else "RequestFailed", message)

    def request(self, query: str, **variables: Any) -> Json:
        body = dumps({"query": query, "variables": variables}).encode()
        with self.open("/graphql", body, {"Accept": "application/json"}) as response:
            answer = json.load(response)
        if error := refusal(answer):
            raise error
        data: Json = answer["data"]
        return data

    def mutate(self, mutation: str, **variables: Any) -> Json:
        """For one field that selects `PROBLEM`. Raises the problem, if that is its result."""
        result: Json = next(iter(self.request(mutation, **variables).values()))
        if "message" in result:
            raise ScorecastError(result["__typename"], result["message"], result.get("issues", ()))
        return result


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def wait_to_retry(error: ScorecastError, attempt: int, stop: threading.Event) -> None:
    """Raises the error if it is final, as any is once `stop` is set."""
    if error.kind not in PASSING or stop.is_set() or attempt >= MAX_ATTEMPTS:
        raise error
    if attempt == 1:
        note(f"{error} Retrying…")
    stop.wait(min(0.1 * 2**attempt, 5))


def retried(request: Callable[[], T], stop: threading.Event) -> T:
    """For requests that are safe to repeat."""
    attempt = 0
    while True:
        try:
            return request()
        except ScorecastError as error:
            attempt += 1
            wait_to_retry(error, attempt, stop)
