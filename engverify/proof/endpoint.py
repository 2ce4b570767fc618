"""A program that prints the status of one GET request. It follows no redirect and uses no proxy."""

from __future__ import annotations

import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit, urlunsplit


def status_of(url: str) -> int:
    parts = urlsplit(url)
    connect = HTTPSConnection if parts.scheme.lower() == "https" else HTTPConnection
    with closing(connect(parts.netloc)) as connection:
        connection.request("GET", urlunsplit(("", "", parts.path or "/", parts.query, "")))
        return connection.getresponse().status


if __name__ == "__main__":
    try:
        print(status_of(sys.argv[1]))
    except (OSError, HTTPException, ValueError) as error:
        sys.exit(f"no response: {error}")
