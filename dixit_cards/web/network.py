"""Where the server listens, and the address at which phones find it."""

import errno
import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import ifaddr

from dixit_cards.errors import DixitError
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones.seats import Seating

USUAL_PORT = 8384
LOOPBACK = "127.0.0.1"

_ANY_FREE_PORT = 0
_HOME_NETWORKS = [ipaddress.ip_network(text) for text in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL_ADAPTER = re.compile("docker|veth|br-|virbr|vmnet|vbox|virtual|tun|tap|wg|zt|vpn|lxc|lxd", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    """Where to listen. None leaves the choice to this module."""

    host: str | None
    port: int | None


def pick_home_address(adapters: Iterable[tuple[str, str]]) -> str | None:
    """Of (adapter, address) pairs, the address most likely to be on the home's Wi-Fi. Never a public one.

    >>> pick_home_address([("docker0", "172.17.0.1"), ("eth0", "203.0.113.9"), ("wlan0", "10.0.0.7")])
    '10.0.0.7'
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


def _is_own(host: str | None) -> bool:
    return host in ("0.0.0.0", "::", "::1") or any(address == host for _, address in _own_addresses())


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Connections inherit this. Without it, each response's body waits about 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _listen(place: Place) -> socket.socket:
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


def _listen_again(seating: Seating, port: int | None) -> list[socket.socket]:
    """Listen wherever phones may have joined this game, or else where it is possible."""
    if port is not None:
        return [_listen(Place(seating.host, port))]
    listeners = []
    for known_port in (seating.port, seating.spare_port):
        if known_port:
            with suppress(DixitError):
                listeners.append(_listen(Place(seating.host, known_port)))
    return listeners or [_listen(Place(seating.host if _is_own(seating.host) else None, None))]


def listen_for_phones(seating: Seating, wanted: Place) -> list[socket.socket]:
    """Listen, and note the place in `seating`. The first socket is the one whose address is shown.

    A resumed game that has to use another port keeps the phones' own, and notes the other as a spare.
    Only another --host moves it for good.
    """
    if not seating.port or wanted.host not in (None, seating.host):
        port = seating.port if wanted.port is None else wanted.port
        listener = _listen(Place(wanted.host or seating.host, port))
        place = place_of(listener)
        seating.host, seating.port, seating.spare_port = place.host, place.port, None
        return [listener]
    listeners = _listen_again(seating, wanted.port)
    place = place_of(listeners[0])
    if place.host == seating.host and place.port != seating.port:
        seating.spare_port = place.port
    return listeners


def origin_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = _home_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def who_can_reach(language: Language, listener: socket.socket) -> str:
    address = ipaddress.ip_address(listener.getsockname()[0])
    if address.is_loopback:
        return language.gettext(
            "Only this computer can reach the game. For phones, join their Wi-Fi, or name its address with --host."
        )
    if address.is_unspecified or address.is_global:
        return language.gettext(
            "Anybody who can reach this computer, even from the internet, can reach the game. Joining needs the code."
        )
    return language.gettext(
        "Devices on the same network as {host} can reach the game. Joining needs the code in the address.", host=address
    )
