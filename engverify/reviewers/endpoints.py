"""Where each reviewer is reached. Only the user's environment and the user's own settings can say."""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from urllib.parse import urlsplit

from engverify.model.errors import InputError
from engverify.reviewers.roles import ENTAILMENT, REVIEW, SESSION, Configuration, in_variable, is_model

INSTALL = 'install the extra, with `pip install ".[model]"` in a clone'


@dataclass(frozen=True, slots=True)
class Reviewer:
    role: str
    model: str
    """As `vendor/name`."""
    base_url: str = field(repr=False)
    api_key: str = field(repr=False)


def has_client() -> bool:
    return find_spec("openai") is not None


def chosen_reviewers(asked: str | bool, configuration: Configuration) -> tuple[Reviewer, ...]:
    """A model that is asked for by name is the only one used, whatever a project's settings add."""
    if asked is True:
        models = {role: configuration.roles[role].model for role in (REVIEW, ENTAILMENT)}
        if set(models.values()) == {SESSION}:
            raise InputError(
                "--model: no model is set; name one, as in --model=ollama/NAME, or set ENGVERIFY_MODEL_REVIEW"
            )
    elif is_model(asked):
        models = {REVIEW: str(asked)}
    else:
        raise InputError(f"--model: a model is written vendor/name, or {SESSION}, not {asked!r}")
    reviewers = tuple(reviewer_for(role, model, configuration) for role, model in models.items() if model != SESSION)
    if reviewers and not has_client():
        raise InputError(f"--model needs the openai client library; {INSTALL}")
    return reviewers


def reviewer_for(role: str, model: str, configuration: Configuration) -> Reviewer:
    vendor = model.partition("/")[0]
    known, own = _built_in().get(vendor, {}), _own_settings(vendor, configuration)
    url_name, key_name = (f"ENGVERIFY_{what}_{in_variable(vendor)}" for what in ("BASE_URL", "API_KEY"))
    own_url = _variable(url_name) or own.get("base_url")
    moved_url = own_url or _variable(known.get("url_variable", ""))
    url = moved_url or known.get("base_url")
    # The vendor's usual key is not sent to a server that was put in the vendor's place here.
    key = _variable(key_name) or own.get("api_key") or ("" if own_url else _variable(known.get("key_variable", "")))
    if configuration.is_home_unreadable and not moved_url:  # It may have put a private server in the vendor's place.
        raise InputError(f"{model}: {configuration.home} cannot be read, so the endpoint is not known; mend that file")
    if not url:
        raise InputError(f"{model}: no endpoint is known for '{vendor}'; set {url_name} to its address, ending in /v1")
    if not _is_address(url):
        raise InputError(
            f"{model}: the endpoint for '{vendor}' must be an http:// or https:// address with no password"
        )
    if "key_variable" in known and not (key or moved_url):
        raise InputError(f"{model}: no key is set for '{vendor}'; set {known['key_variable']} or {key_name}")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{model}: the key for '{vendor}' has a character that no key has")
    return Reviewer(role, model, url, key)


@cache
def _built_in() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "vendors.toml").read_text(encoding="utf-8"))


def _own_settings(vendor: str, configuration: Configuration) -> dict[str, str]:
    """A mistake here is an error, since falling back could send the work to the vendor's public server."""
    vendors = configuration.vendors or {}
    own = vendors.get(vendor, {}) if isinstance(vendors, dict) else None
    if not isinstance(own, dict) or not all(
        key in ("base_url", "api_key") and isinstance(value, str) for key, value in own.items()
    ):
        raise InputError(f"{configuration.home}: [vendors.{vendor}] takes base_url and api_key, each as text")
    return own


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip() if name else ""


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and not parts.username and parts.port != 0
    except ValueError:
        return False
