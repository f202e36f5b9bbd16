"""Keeping a server's keys out of everything that is shown or saved."""

import re
from base64 import b64encode
from collections.abc import Sequence
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from assistant.models.server import Address

HIDDEN = "[key]"
# Anything shorter is a placeholder such as "x" or "none", and hiding it would garble ordinary words.
_SHORTEST_KEY = 6
_SHORTEST_KEY_IN_PATH = 16


def keys_of(address: Address) -> list[str]:
    """The key and whatever in the URL could be one, in each spelling that a server might echo. Longest first."""
    parts = urlsplit(address.url)
    found = [address.key, parts.password or parts.username or "", login_of(address)]
    found += [value for _, value in parse_qsl(parts.query)]
    found += [pair.split("=", 1)[-1] for pair in parts.query.split("&")]
    found += [part for part in parts.path.split("/") if len(part) >= _SHORTEST_KEY_IN_PATH]
    spellings = {each for key in found for each in (key, unquote(key), quote(key, safe=""), key.replace("/", r"\/"))}
    return sorted((key for key in spellings if len(key) >= _SHORTEST_KEY), key=len, reverse=True)


def login_of(address: Address) -> str:
    """The URL's user and password, as HTTP's Basic scheme sends them."""
    parts = urlsplit(address.url)
    login = unquote(f"{parts.username or ''}:{parts.password or ''}")
    return b64encode(login.encode()).decode() if login != ":" else ""


def host_of(address: Address) -> str:
    """The only part of a URL that is safe to show."""
    return urlsplit(address.url).netloc.rpartition("@")[2]


def hide(text: str, keys: Sequence[str]) -> str:
    return re.sub("|".join(map(re.escape, keys)), HIDDEN, text) if keys else text
