"""Every address here, the DOI resolver's included, is that of a server that the test starts on loopback."""

import hashlib
import socket
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from shelf.asking import opened, said

import engverify
from engverify.library.fetching import web

SPEC = b"# Valve specification\n\n## 3.1 Seats\n\nThe seat leakage shall not exceed 4 mL.\n"
MARKDOWN = {"Content-Type": "text/markdown"}
HTML = {"Content-Type": "text/html"}
DOI = "10.5555/valve.1"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = self.server.pages.get(self.path, (404, {}, b"Not found"))
        if status:
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def serving():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.asked, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def site():
    yield from serving()


@pytest.fixture
def resolver():
    yield from serving()


@pytest.fixture(autouse=True)
def only_our_servers(site, resolver, monkeypatch):
    monkeypatch.setenv("ENGVERIFY_DOI_RESOLVER", resolver.url)
    monkeypatch.setenv("no_proxy", "*")
    look_up = socket.getaddrinfo

    def ours(host, port, *more):
        if (host, port) not in (site.server_address, resolver.server_address):
            pytest.fail(f"tried to reach {host}:{port}")
        return look_up(host, port, *more)

    monkeypatch.setattr(socket, "getaddrinfo", ours)


def saved():
    return sorted(path.name for path in Path("sources").glob("*"))


def test_a_url_is_blocked_until_it_is_fetched_and_a_check_never_fetches(cli, site):
    site.pages = {"/old": (301, {"Location": "/a/valve.md"}, b""), "/a/valve.md": (200, MARKDOWN, SPEC)}
    url = f"{site.url}/old"
    assert engverify.verify(f"The seat leakage is at most 4 mL per {url}").status == "blocked"
    assert site.asked == []

    (document,) = cli("sources", "fetch", url, "--format", "json").objects
    origin = document["origin"]
    assert (document["file"], origin["requested"], origin["url"]) == ("sources/valve.md", url, f"{site.url}/a/valve.md")
    assert origin["sha256"] == hashlib.sha256(SPEC).hexdigest()
    assert abs(datetime.now(UTC) - datetime.fromisoformat(origin["fetched"])).total_seconds() < 60
    assert "4 mL" in said(opened(f"{url} §3.1", Path("sources")))
    assert "no local copy" in said(opened(f"{site.url}/other", Path("sources")))


def test_an_edited_download_is_no_longer_a_copy_of_its_url(cli, site):
    site.pages["/valve.md"] = (200, MARKDOWN, SPEC)
    cli("sources", "fetch", f"{site.url}/valve.md")
    Path("sources/valve.md").write_bytes(SPEC.replace(b"4 mL", b"9 mL"))
    assert "no local copy" in said(opened(f"{site.url}/valve.md", Path("sources")))


def test_nothing_is_overwritten_and_nothing_is_saved_twice(cli, site, sources):
    site.pages["/cover.md"] = (200, MARKDOWN, SPEC)
    assert [cli("sources", "fetch", f"{site.url}/cover.md").code for _ in range(2)] == [0, 0]
    assert saved() == [".cover-2.md.origin.json", "cover-2.md", "cover.md", "p100.md"]
    assert b"CS-12" in (sources / "cover.md").read_bytes()


@pytest.mark.parametrize(
    ("proposed", "name"),
    [("../../up.md", "up.md"), ("..\\up.md", "up.md"), (".hidden.md", "hidden.md"), ("run me.sh", "run-me.sh.md")],
)
def test_the_server_cannot_choose_where_the_file_goes(cli, site, proposed, name):
    site.pages["/x"] = (200, MARKDOWN | {"Content-Disposition": f'attachment; filename="{proposed}"'}, SPEC)
    cli("sources", "fetch", f"{site.url}/x")
    assert saved() == [f".{name}.origin.json", name]


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ((403, {}, b"No"), "HTTP status 403"),
        ((None, {}, b""), "could not be fetched"),
        ((200, MARKDOWN, b""), "empty file"),
        ((200, {"Content-Length": 900}, b"%PDF-1.4"), "broke off after 8 of 900 bytes"),
        ((200, {"Content-Length": None}, b"x" * 2000), "over the limit"),
        ((200, HTML, b"<html>Sign in</html>"), "a web page in place of the .pdf file"),
        ((200, {}, b"Gone"), "not a PDF"),
        ((302, {"Location": "/spec.pdf"}, b""), "redirects more than 10 times"),
    ],
)
def test_a_failed_download_saves_nothing(cli, site, monkeypatch, page, reason):
    monkeypatch.setattr(web, "LARGEST_FILE", 1000)
    site.pages["/spec.pdf"] = page
    run = cli("sources", "fetch", f"{site.url}/spec.pdf")
    assert (run.code, saved()) == (1, [])
    assert reason in run.err


def test_only_web_addresses_without_passwords_are_fetched(cli, site, tmp_path):
    (tmp_path / "private.md").write_bytes(SPEC)
    site.pages["/x"] = (302, {"Location": (tmp_path / "private.md").as_uri()}, b"")
    for link in (f"{site.url}/x", (tmp_path / "private.md").as_uri(), str(tmp_path / "private.md")):
        assert "not an http or https address" in cli("sources", "fetch", link).err
    assert "user name or password" in cli("sources", "fetch", site.url.replace("//", "//me:secret@")).err
    assert (saved(), site.asked) == ([], ["/x"])


@pytest.mark.parametrize("spelling", [DOI, f"doi:{DOI}"])
def test_a_doi_leads_through_the_landing_page_to_the_full_text(cli, site, resolver, spelling):
    resolver.pages[f"/{DOI}"] = (302, {"Location": f"{site.url}/landing"}, b"")
    site.pages["/landing"] = (200, HTML, b'<html><meta name="citation_pdf_url" content="/full"></html>')
    site.pages["/full"] = (200, MARKDOWN, SPEC)
    assert cli("sources", "fetch", spelling).code == 0
    assert "4 mL" in said(opened(f"doi:{DOI.upper()}", Path("sources")))


def test_a_landing_page_is_called_one(cli, site, resolver):
    resolver.pages[f"/{DOI}"] = (302, {"Location": f"{site.url}/landing"}, b"")
    site.pages["/landing"] = (200, HTML, b'<html><meta name="citation_pdf_url" content="/paid"><p>Abstract</p></html>')
    assert "only an abstract" in cli("sources", "fetch", DOI).err
    assert "10.5555-valve.1.html" in saved()


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ((404, HTML, b"DOI not found"), "does not resolve"),
        ((200, HTML, b"<html>Sign in to the guest network</html>"), "is unconfirmed"),
        ((503, {}, b""), "is unconfirmed"),
        ((None, {}, b""), "is unconfirmed"),
        ((302, {"Location": "/unknown"}, b""), "does not resolve"),
        ((302, {"Location": f"/{DOI}"}, b""), "is unconfirmed"),
    ],
)
def test_a_doi_that_does_not_resolve_is_never_called_real(cli, resolver, page, reason):
    resolver.pages[f"/{DOI}"] = page
    run = cli("sources", "fetch", DOI)
    assert (run.code, saved()) == (1, [])
    assert reason in run.err and "resolves" not in run.err


def test_a_refusal_by_the_publisher_is_told_apart(cli, site, resolver):
    resolver.pages[f"/{DOI}"] = (302, {"Location": f"{site.url}/paid"}, b"")
    site.pages["/paid"] = (403, {}, b"")
    assert f"DOI {DOI} resolves, but" in cli("sources", "fetch", DOI).err
