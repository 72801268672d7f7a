"""The operator's log-in providers, as django-allauth takes them."""

import re
from typing import Any
from urllib.parse import urlsplit

from . import environment as env

GOOGLE = "accounts.google.com"
_DOMAIN = re.compile(r"([a-z0-9-]+\.)+[a-z0-9-]+")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def from_environment() -> dict[str, Any]:
    providers = {}
    url = env.url("OIDC_URL", ("http", "https"), "https://login.example.edu").rstrip("/")
    name, client = env.text("OIDC_NAME", "your university"), _client("OIDC", needed=bool(url))
    domains = _domains(needed=GOOGLE in url)
    if client:
        # The answers are trusted because they come over TLS.
        if not url.startswith("https:") and urlsplit(url).hostname not in _LOOPBACK:
            raise env.invalid_setting("OIDC_URL", "the provider's issuer, starting with https://")
        options = {"server_url": url, "oauth_pkce_enabled": True, "domains": domains}
        app = client | {"provider_id": "university", "name": name, "settings": options}
        providers["openid_connect"] = {"APPS": [app]}
    if client := _client("GITHUB"):
        providers["github"] = {"APPS": [client]}
    return providers


def form_targets(providers: dict[str, Any]) -> list[str]:
    """Where a log-in button may lead. A provider can pass people on to any of its hosts."""
    apps = providers.get("openid_connect", {}).get("APPS", [])
    is_plain = any(app["settings"]["server_url"].startswith("http:") for app in apps)
    return ["http:" if is_plain else "https:"] if providers else []


def _domains(needed: bool) -> list[str]:
    domains = re.findall(r"[^\s,@]+", env.text("OIDC_DOMAINS").lower())
    wanted = "the university's domains, like example.edu"
    if needed and not domains:
        raise env.invalid_setting("OIDC_DOMAINS", f"{wanted}, or any Google account could sign up")
    if not all(map(_DOMAIN.fullmatch, domains)):
        raise env.invalid_setting("OIDC_DOMAINS", wanted)
    return domains


def _client(prefix: str, needed: bool = False) -> dict[str, Any]:
    names = {"client_id": f"{prefix}_CLIENT_ID", "secret": f"{prefix}_SECRET"}
    client = {key: env.text(name) for key, name in names.items()}
    if not needed and not any(client.values()):
        return {}
    for key, name in names.items():
        if not client[key]:
            raise env.invalid_setting(name, "set too. The provider gives it when you register")
    return client
