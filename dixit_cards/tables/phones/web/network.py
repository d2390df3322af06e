"""Where the server listens, and the address at which phones find it."""

import errno
import ipaddress
import re
import socket
from collections.abc import Iterable

import ifaddr

from dixit_cards.errors import DixitError

USUAL_PORT = 8384
LOOPBACK = "127.0.0.1"

_HOME_NETWORKS = tuple(map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_VIRTUAL = re.compile("docker|veth|br-|virbr|vmnet|vbox|virtual|tun|tap|wg|zt|vpn|lxc|lxd", re.IGNORECASE)


def pick_home_address(adapters: Iterable[tuple[str, str]]) -> str | None:
    """The likeliest of (adapter, address) to be on the home's Wi-Fi. A public address is never picked.

    >>> pick_home_address([("docker0", "172.17.0.1"), ("eth0", "203.0.113.9"), ("wlan0", "10.0.0.7")])
    '10.0.0.7'
    """
    ranked = [
        (rank, address)
        for name, address in adapters
        for rank, network in enumerate(_HOME_NETWORKS)
        if ipaddress.ip_address(address) in network and not _VIRTUAL.search(name)
    ]
    return min(ranked)[1] if ranked else None


def own_addresses() -> list[tuple[str, str]]:
    return [(one.nice_name, ip.ip) for one in ifaddr.get_adapters() for ip in one.ips if isinstance(ip.ip, str)]


def is_own(host: str | None) -> bool:
    return host in ("0.0.0.0", "::", "::1") or any(address == host for _, address in own_addresses())


def _bound(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)


def listen(host: str | None, port: int | None) -> socket.socket:
    host = host or pick_home_address(own_addresses()) or LOOPBACK
    try:
        return _bound(host, USUAL_PORT if port is None else port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            reason = (error.strerror or str(error)).partition(" (while")[0]
            raise DixitError(f"cannot listen on {host}: {reason}. Name this computer's address with --host.") from None
        if port is not None:
            raise DixitError(f"port {port} is in use. Stop the program that has it, or name another --port.") from None
    return _bound(host, 0)


def origin_of(server: socket.socket) -> str:
    host, port = server.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = pick_home_address(own_addresses()) or LOOPBACK
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def who_can_reach(host: str) -> str:
    address = ipaddress.ip_address(host)
    if address.is_loopback:
        return "Only this computer can reach the game. For phones, join their Wi-Fi, or name its address with --host."
    if address.is_unspecified or address.is_global:
        return (
            "Anybody who can reach this computer, even from the internet, can reach the game. Joining needs the code."
        )
    return f"Devices on the same network as {host} can reach the game. Joining needs the code in the address."
