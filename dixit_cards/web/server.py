"""Serving a page: where to listen, the server itself, the page's files, and reading what the page sends."""

import asyncio
import errno
import ipaddress
import json
import re
import socket
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

import ifaddr
import uvicorn
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from dixit_cards import limits
from dixit_cards.errors import DixitError

USUAL_PORT = 8384
LOOPBACK = "127.0.0.1"

_ANY_FREE_PORT = 0
_HOME_NETWORKS = [ipaddress.ip_network(text) for text in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL_ADAPTER = re.compile(
    r"docker|podman|cni|veth|br-|lxc|lxd|incus"  # containers
    r"|virtual|virbr|vmnet|vbox|vnic|vmenet|bridge\d"  # virtual machines, which on a Mac have bridge100 and up
    r"|vpn|tun|tap|wg|zt|zerotier|feth|ppp|ipsec",  # tunnels
    re.IGNORECASE,
)
_MOST_SOCKETS = 500  # on Windows, the selector loop fails with more than 512
_SHUTDOWN_SECONDS = 2
_SHARED_FILES = Path(__file__).parent / "static"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class Place:
    """Where to listen. None leaves the choice to this module."""

    host: str | None
    port: int | None


def pick_home_address(adapters: Iterable[tuple[str, str]]) -> str | None:
    """Of (adapter, address) pairs, the address most likely to be on the home's Wi-Fi. Never a public one.

    >>> pick_home_address([("docker0", "172.17.0.1"), ("eth0", "203.0.113.9"), ("wlan0", "10.0.0.7")])
    '10.0.0.7'
    >>> pick_home_address([("bridge100", "192.168.64.1"), ("en0", "192.168.178.20")])
    '192.168.178.20'
    """
    addresses = sorted(address for name, address in adapters if not _VIRTUAL_ADAPTER.search(name))
    for network in _HOME_NETWORKS:
        for address in addresses:
            if ipaddress.ip_address(address) in network:
                return address
    return None


def _own_addresses() -> list[tuple[str, str]]:
    adapters = ifaddr.get_adapters()
    return [(adapter.nice_name, ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)]


def _home_address() -> str:
    return pick_home_address(_own_addresses()) or LOOPBACK


def is_own_address(host: str | None) -> bool:
    return host in ("0.0.0.0", "::", "::1") or any(address == host for _, address in _own_addresses())


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Connections inherit this. Without it, each response's body waits about 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def listen(place: Place) -> socket.socket:
    host = place.host or _home_address()
    try:
        return _bind(host, USUAL_PORT if place.port is None else place.port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            reason = (error.strerror or str(error)).partition(" (while")[0]
            raise DixitError(f"cannot listen on {host}: {reason}. Name this computer's address with --host.") from None
        if place.port is not None:
            raise DixitError(
                f"port {place.port} is in use. Stop the program that has it, or name another --port."
            ) from None
    return _bind(host, _ANY_FREE_PORT)


def place_of(listener: socket.socket) -> Place:
    host, port = listener.getsockname()[:2]
    return Place(host, port)


def origin_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = _home_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _report_unless_dropped(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A connection that ends before it is accepted is nothing to show the host."""
    error = context.get("exception")
    is_dropped = isinstance(error, ConnectionError) or getattr(error, "errno", None) == errno.ENOTCONN
    if not is_dropped:
        loop.default_exception_handler(context)


def run_loop(serving: Coroutine[Any, Any, None]) -> None:
    """As `asyncio.run`. Windows' usual loop stops listening once a phone drops a connection (CPython issue 93821)."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.get_loop().set_exception_handler(_report_unless_dropped)
        runner.run(serving)


class _Connection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """Uvicorn's own limit refuses requests, but keeps any number of silent connections open."""
        super().connection_made(transport)
        if len(self.connections) > _MOST_SOCKETS:
            transport.abort()


class Server(uvicorn.Server):
    """Serve it with `run_loop`."""

    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            log_level="critical",
            lifespan="off",
            http=_Connection,
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=limits.CONNECTIONS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop. Unlike uvicorn, do not raise the signal again: the command still has to print its result."""
        self.should_exit = True


class PageFiles:
    """The files in a page's own folder, with those that all pages share under `shared/`. Nothing else is served."""

    def __init__(self, own_folder: Path) -> None:
        self._contents = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for folder in (_SHARED_FILES, own_folder)
            for path in folder.rglob("*")
            if path.suffix in _MEDIA_TYPES
        }

    async def answer(self, request: Request) -> Response:
        """The file in the route's parameter `name`, or else the page itself."""
        name = request.path_params.get("name", "index.html")
        if name not in self._contents:
            raise HTTPException(404)
        return Response(self._contents[name], media_type=_MEDIA_TYPES[Path(name).suffix])


async def json_body(request: Request, most_bytes: int = limits.REQUEST_BYTES) -> dict[str, Any]:
    """The JSON object that was sent, within the limits on its size and time."""
    content = b""
    try:
        async with asyncio.timeout(limits.REQUEST_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > most_bytes:
                    raise HTTPException(413, f"A request has {most_bytes:,} bytes at most.")
        document = json.loads(content)
    except (ValueError, RecursionError, TimeoutError, ClientDisconnect):
        document = None
    if not isinstance(document, dict):
        raise HTTPException(400, "A request is one JSON object.")
    return document


def text_field(body: dict[str, Any], key: str) -> str:
    value = body.get(key)
    if not isinstance(value, str):
        raise HTTPException(400, f'"{key}" must be text.')
    return value
