"""Which web pages may call the server. A model can reveal its corpus, so by default only its own.

Withholding CORS headers is not enough. A page can post a form anywhere without asking first, and
can point its own host name at this machine (DNS rebinding), which makes its requests same-origin.
"""

import ipaddress
import re
from collections.abc import Sequence

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from preorder.core.errors import PreorderError

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#@*\s]+")
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
_PORT = re.compile(r":\d*$")


def checked_origin(typed: str) -> str:
    """Spell it as browsers do."""
    origin = _DEFAULT_PORT.sub(r"\1\2", typed.lower().removesuffix("/"))
    if origin != "*" and not _ORIGIN.fullmatch(origin):
        raise PreorderError(
            f"{typed!r} is not an origin: give a scheme and a host with no path, such as "
            "https://example.org or http://localhost:3000, or '*' for every page"
        )
    return origin


class Gate:
    """Refuses a request before any of it is read. `address` is what the server listens on."""

    def __init__(self, app: ASGIApp, address: str, origins: Sequence[str]) -> None:
        self._app, self._address, self._origins = app, address.lower(), origins
        self._allowed_names = {_name(origin.partition("://")[2]) for origin in origins}
        ip = _ip(address)
        self._is_local = ip.is_loopback if ip else self._address == "localhost"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        if "*" in self._origins:
            return None
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = _name(host)
        is_own_name = bool(_ip(name)) or name in ("localhost", self._address)  # none can be rebound
        if self._is_local and not is_own_name and name not in self._allowed_names:
            return _told(400, f"this server is not known as {name}", f"http://{host}")
        # Browsers give every POST an origin, and only a POST reaches a model.
        if origin is None or origin in self._origins:
            return None
        if is_own_name and origin.partition("://")[2] == host:
            return None
        return _told(403, f"pages from {origin} may not call this server", origin)


def _told(status: int, reason: str, origin: str) -> JSONResponse:
    advice = f"if you trust it, start the server with --allow-origin {origin}"
    return JSONResponse({"error": f"{reason}: {advice}" if "://" in origin else reason}, status)


def _name(host: str) -> str:
    return _PORT.sub("", host).strip("[]")


def _ip(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
