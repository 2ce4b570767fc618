"""One bounded download over HTTP. Nothing else in engverify uses the network."""

from __future__ import annotations

import time
from dataclasses import dataclass
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from string import punctuation
from urllib.parse import quote, urljoin, urlsplit, urlunsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from engverify.library.documents import LARGEST_FILE

MOST_REDIRECTS = 10
SILENCE_SECONDS = 30.0
DOWNLOAD_SECONDS = 600.0
_CHUNK = 1 << 16
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": "engverify", "Accept": "application/pdf, */*;q=0.8"}


class FetchError(Exception):
    """Says what was tried, and what came of it."""


@dataclass(frozen=True, slots=True)
class Answer:
    url: str
    status: int
    headers: Message
    body: bytes

    @property
    def redirect(self) -> str:
        """Where the answer points to, if it is a redirect."""
        location = self.headers.get("Location", "") if self.status in _REDIRECTS else ""
        # Headers are decoded as Latin-1, whatever the server meant.
        return linked_from(self.url, quote(location, safe=punctuation, encoding="latin-1")) if location else ""


def linked_from(url: str, link: str) -> str:
    try:
        return urljoin(url, link)
    except ValueError:
        raise FetchError(f"{url} points to {link}, which is not a valid address") from None


def download(url: str) -> Answer:
    """The document at `url`, after any redirects."""
    answer = ask(url)
    for _ in range(MOST_REDIRECTS):
        if not answer.redirect:
            break
        answer = ask(answer.redirect)
    if answer.redirect:
        raise FetchError(f"{url} redirects more than {MOST_REDIRECTS} times")
    if answer.status != HTTPStatus.OK:
        raise FetchError(f"{answer.url} answered with HTTP status {answer.status}")
    if not answer.body:
        raise FetchError(f"{answer.url} sent an empty file")
    return answer


def ask(url: str) -> Answer:
    """One request. A redirect is returned and not followed, so that each address on the way is checked."""
    opener = OpenerDirector()
    for handler in (ProxyHandler(), HTTPHandler(), HTTPSHandler()):
        opener.add_handler(handler)
    try:
        with opener.open(Request(_checked(url), headers=_HEADERS), timeout=SILENCE_SECONDS) as response:
            body = _body(response, url) if response.status == HTTPStatus.OK else b""
            return Answer(url, response.status, response.headers, body)
    except (OSError, HTTPException, ValueError) as error:
        raise FetchError(f"{url} could not be fetched ({error})") from None


def _checked(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise FetchError(f"{url} is not an http or https address")
    if "@" in parts.netloc:
        raise FetchError("the address has a user name or password, which would be recorded with the file")
    path, query = (quote(part, safe=punctuation) for part in (parts.path, parts.query))
    return urlunsplit((parts.scheme, parts.netloc, path, query, ""))


def _body(response: HTTPResponse, url: str) -> bytes:
    promised = response.length or 0
    deadline = time.monotonic() + DOWNLOAD_SECONDS
    body = bytearray()
    while chunk := response.read1(_CHUNK):
        body += chunk
        if max(promised, len(body)) > LARGEST_FILE:
            raise FetchError(f"{url} is over the limit of {LARGEST_FILE // 1_000_000} MB")
        if time.monotonic() > deadline:
            raise FetchError(f"{url} took more than {DOWNLOAD_SECONDS:.0f} s")
    if len(body) < promised:
        raise FetchError(f"{url} broke off after {len(body):,} of {promised:,} bytes")
    return bytes(body)
