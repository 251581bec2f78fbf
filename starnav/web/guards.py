"""Who may reach the server, and how often."""

import time
from collections.abc import Mapping
from hmac import compare_digest
from urllib.parse import urlsplit

from starnav.web.messages import Listen

LOOPBACK = "127.0.0.1"


class Allowance:
    """So many at once, and then so many a second."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._rate = burst, per_second
        self._left, self._when = float(burst), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left, self._when = min(self._left + (now - self._when) * self._rate, self._burst), now
        allowed = self._left >= 1
        self._left -= allowed
        return allowed


def has_token(on: Listen, given: str) -> bool:
    return compare_digest(given.encode(errors="replace"), on.token.encode())


def host_name(address: str) -> str:
    """Of "https://name:8000/path", or of "name:8000". Empty if it has none."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def is_own_host(on: Listen, headers: Mapping[str, str]) -> bool:
    """Another site could point its own name at this computer, and so pass for the page."""
    name = host_name(headers.get("Host", ""))
    return bool(name) and name in (LOOPBACK, "localhost", on.address, host_name(on.host))


def is_own_page(on: Listen, headers: Mapping[str, str]) -> bool:
    """Whether a request comes from the players' page, from a click on the link, or from no browser at all."""
    if (origin := headers.get("Origin")) is not None:
        # A tunnel may put its own end in Host.
        tunnelled = bool(on.host) and host_name(origin) == host_name(on.host)
        return tunnelled or origin.partition("://")[2] == headers.get("Host")
    from_elsewhere = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    return not from_elsewhere or headers.get("Sec-Fetch-Dest") == "document"
