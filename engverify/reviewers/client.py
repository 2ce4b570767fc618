"""One chat request, through the openai library, to any server that speaks its protocol."""

from __future__ import annotations

import ipaddress
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any
from urllib.parse import urlsplit

import msgspec
import openai

from engverify.reviewers.endpoints import Reviewer
from engverify.reviewers.replies import NoReviewError, schema

_MOST_TOKENS = 8000
_MOST_BYTES = 2_000_000
_SECONDS_BETWEEN_POLLS = 0.1
_HEADERS_SENT = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length"}
_HEADERS_SENT |= {"x-stainless-raw-response"}  # The library reads it back, to leave the body unparsed.


class Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: Usage | None = None

    def content(self) -> str:
        choice = self.choices[0] if self.choices else _Choice(_Message())
        if choice.message.refusal or choice.finish_reason in ("content_filter", "refusal"):
            raise NoReviewError("it refused")
        if choice.finish_reason == "length":
            raise NoReviewError("its reply was cut off at the token limit")
        return choice.message.content or ""


def complete(reviewer: Reviewer, instructions: str, text: str, seconds: float) -> Completion:
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    try:
        with _client(reviewer, seconds) as client:
            body = _within(seconds, lambda: _body(client, reviewer.model.partition("/")[2], messages))
        return msgspec.json.decode(body, type=Completion)
    except (TimeoutError, openai.APITimeoutError):
        raise NoReviewError(f"it timed out, with no reply within the budget of {seconds:g} s") from None
    except openai.APIStatusError as error:
        raise NoReviewError(f"the server answered with HTTP {error.status_code}{_reason(error, reviewer)}") from None
    except openai.APIConnectionError:
        raise NoReviewError("its server could not be reached") from None
    except (msgspec.DecodeError, RecursionError):
        raise NoReviewError("the server's reply was malformed: not a chat completion") from None


def _client(reviewer: Reviewer, seconds: float) -> openai.OpenAI:
    def keep_to_ours(request: Any) -> None:
        """The library would add the platform, and an OpenAI account's details from the environment."""
        for name in [name for name in request.headers if name not in _HEADERS_SENT]:
            del request.headers[name]
        request.headers["user-agent"] = "engverify"
        if reviewer.api_key:
            request.headers["authorization"] = f"Bearer {reviewer.api_key}"

    # A redirect, or a proxy in front of a local server, would take the work somewhere that the user did not name.
    http = openai.DefaultHttpxClient(
        follow_redirects=False, trust_env=not _is_local(reviewer.base_url), event_hooks={"request": [keep_to_ours]}
    )
    return openai.OpenAI(base_url=reviewer.base_url, api_key="unused", http_client=http, timeout=seconds, max_retries=0)


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _body(client: openai.OpenAI, name: str, messages: Any) -> bytes:
    def asked(**options: Any) -> bytes:
        body = b""
        with client.chat.completions.with_streaming_response.create(model=name, messages=messages, **options) as reply:
            for chunk in reply.iter_bytes():
                if len(body := body + chunk) > _MOST_BYTES:
                    raise NoReviewError("its reply was too long")
        return body

    form = {"type": "json_schema", "json_schema": {"name": "review", "strict": True, "schema": schema()}}
    try:
        return asked(response_format=form, max_completion_tokens=_MOST_TOKENS)
    except (openai.BadRequestError, openai.UnprocessableEntityError):  # Not every server knows those two options.
        return asked()


def _within(seconds: float, request: Callable[[], bytes]) -> bytes:
    """The library's timeout is for each read, which a slow trickle never trips. Short waits also let a stop be felt."""
    answer: Future[bytes] = Future()

    def ask() -> None:
        try:
            answer.set_result(request())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    deadline = time.monotonic() + seconds
    while not answer.done() and time.monotonic() < deadline:
        wait([answer], _SECONDS_BETWEEN_POLLS)
    return answer.result(timeout=0)


def _reason(error: openai.APIStatusError, reviewer: Reviewer) -> str:
    if error.status_code in (401, 403):  # Such a message may repeat part of the key.
        return " (the key was not accepted)"
    said = error.body.get("message") if isinstance(error.body, dict) else None
    if not isinstance(said, str):
        return ""
    return f" ({(said.replace(reviewer.api_key, '…') if reviewer.api_key else said)[:200]})"
