"""Downloads a document into a source folder when the user asks for it, and records where it came from."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from html.parser import HTMLParser
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote, urlsplit

from engverify.library.fetching.saving import file_name, is_web_page, save
from engverify.library.fetching.web import MOST_REDIRECTS, Answer, FetchError, ask, download, linked_from
from engverify.library.origins import Origin, doi_in, write_origin

__all__ = ["DOI_RESOLVER", "FetchError", "Fetched", "fetch"]

DOI_RESOLVER = "https://doi.org"
_HEAD_BYTES = 500_000


@dataclass(frozen=True, slots=True)
class Fetched:
    path: Path
    origin: Origin
    is_landing_page: bool
    """A DOI led to a web page with no PDF to be had, which may hold no more than an abstract."""


def fetch(link: str, folder: Path, *, resolver: str) -> Fetched:
    """Raises `FetchError`, and then has saved nothing."""
    doi = doi_in(link)
    answer = _by_doi(doi, resolver) if doi else download(f"https://{link}" if link.startswith("www.") else link)
    name = file_name(answer, doi)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    origin = Origin(doi or link, answer.url, now, hashlib.sha256(answer.body).hexdigest())
    try:
        path = save(answer.body, folder, name)
        write_origin(path, origin)
    except OSError as error:
        raise FetchError(f"{name} could not be saved in {folder} ({error.strerror})") from None
    return Fetched(path, origin, bool(doi) and is_web_page(answer))


def _by_doi(doi: str, resolver: str) -> Answer:
    address = _resolve(doi, resolver)
    try:
        answer = download(address)
    except FetchError as error:
        raise FetchError(f"DOI {doi} resolves, but {error}") from None
    return _full_text(answer) if is_web_page(answer) else answer


def _resolve(doi: str, resolver: str) -> str:
    """Only a redirect away from the resolver shows that a DOI exists: a proxy's sign-in page also answers 200."""
    unconfirmed = f"DOI {doi} is unconfirmed"
    address = f"{resolver.rstrip('/')}/{quote(doi)}"
    for _ in range(MOST_REDIRECTS):
        try:
            answer = ask(address)
        except FetchError as error:
            raise FetchError(f"{unconfirmed}: {error}") from None
        if answer.status == HTTPStatus.NOT_FOUND:
            raise FetchError(f"DOI {doi} does not resolve: {resolver} has no record of it")
        if not answer.redirect:
            raise FetchError(f"{unconfirmed}: {resolver} answered with HTTP status {answer.status} and no address")
        if urlsplit(answer.redirect).netloc != urlsplit(resolver).netloc:
            return answer.redirect
        address = answer.redirect
    raise FetchError(f"{unconfirmed}: {resolver} redirects only to itself")


def _full_text(page: Answer) -> Answer:
    """Publishers name the PDF in a `citation_pdf_url` tag. Behind a paywall, the page is all that there is."""
    finder = _PdfLinkFinder()
    # The parser raises AssertionError on a malformed declaration.
    with suppress(FetchError, AssertionError):
        finder.feed(page.body[:_HEAD_BYTES].decode(errors="replace"))
        if finder.link and not is_web_page(paper := download(linked_from(page.url, finder.link))):
            return paper
    return page


class _PdfLinkFinder(HTMLParser):
    link = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "meta" and ("name", "citation_pdf_url") in attrs:
            self.link = self.link or dict(attrs).get("content") or ""
