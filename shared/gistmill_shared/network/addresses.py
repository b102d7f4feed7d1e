"""Which addresses a URL fetch or a webhook may reach."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from pydantic import AnyHttpUrl

from gistmill_shared.errors import GistmillError

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Special-purpose ranges that some Python releases still call global.
_SPECIAL = ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")
# Azure serves each machine's own configuration from this address, which looks public.
_CLOUD_HOST = "168.63.129.16/32"
_NEVER_PUBLIC = tuple(map(ip_network, (*_SPECIAL, _CLOUD_HOST)))


def is_allowed(address: Address, networks: Sequence[Network]) -> bool:
    """Whether the address is on the public internet or in one of the operator's networks."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in networks):
        return True
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _GLOBAL_UNICAST)
        and not any(address in network for network in _NEVER_PUBLIC)
    )


def check_addresses(host: str, addresses: Sequence[str], networks: Sequence[Network]) -> list[str]:
    """Return those of a host's addresses that may be reached, or raise if none may."""
    allowed = [address for address in addresses if is_allowed(ip_address(address), networks)]
    if not allowed:
        raise GistmillError(
            "blocked_address",
            f"{host} is not a public address. To reach it, the operator adds its network to "
            "GISTMILL_ALLOW_NETWORKS.",
        )
    return allowed


def check_url(url: str, networks: Sequence[Network]) -> None:
    """Refuse a URL whose spelling alone shows a blocked address. No name is looked up."""
    host = (AnyHttpUrl(url).host or "").strip("[]").rstrip(".")
    if host.rpartition(".")[2] == "localhost":
        check_addresses(host, ["127.0.0.1", "::1"], networks)
        return
    try:
        found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return
    check_addresses(host, [str(entry[4][0]) for entry in found], networks)
