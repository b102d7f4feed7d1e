"""The classifier alone: nothing here opens a connection or looks up a name."""

from ipaddress import ip_address, ip_network

import pytest
from pydantic import TypeAdapter, ValidationError

from gistmill_shared.errors import GistmillError
from gistmill_shared.network.addresses import check_url, is_allowed
from gistmill_shared.schemas.fields import Url

PRIVATE = [
    *("0.0.0.0", "0.1.2.3", "10.0.0.1", "100.64.0.1", "100.100.100.200", "127.0.0.1"),
    *("168.63.129.16", "169.254.169.254", "172.16.0.1", "172.31.255.255", "192.0.0.192"),
    *("192.0.2.1", "192.88.99.1", "192.168.1.1", "198.18.0.1", "224.0.0.1", "240.0.0.1"),
    *("255.255.255.255", "::", "::1", "::127.0.0.1", "::ffff:10.0.0.1", "::ffff:0:10.0.0.1"),
    *("64:ff9b::10.0.0.1", "64:ff9b:1::1", "100::1", "2001::1", "2001:db8::1", "2002:7f00:1::"),
    *("3fff::1", "fc00::1", "fd00:ec2::254", "fe80::1", "fe80::1%eth0", "fec0::1", "ff0e::1"),
]
PUBLIC = [
    "1.1.1.1",
    "172.32.0.1",
    "100.128.0.1",
    "2606:4700::1",
    "::ffff:1.1.1.1",
    "64:ff9b::1.1.1.1",
]
SPELLINGS = [
    *("127.0.0.1", "127.1", "2130706433", "0x7f000001", "0177.0.0.1", "0x7f.0.0.1", "0"),
    *("127.0.0.1.", "１２７。０。０。１", "①②⑦.0.0.1", "%31%32%37.0.0.1", "example.com@10.0.0.1"),
    *("localhost", "LOCALHOST.", "app.localhost", "[::1]", "[0:0:0:0:0:ffff:a9fe:a9fe]"),
    "10.0.0.1\\@example.com",
]


@pytest.mark.parametrize("address", PRIVATE + PUBLIC)
def test_only_public_addresses_are_allowed(address):
    assert is_allowed(ip_address(address), []) == (address in PUBLIC)


def test_the_operators_networks_are_allowed_and_nothing_beside_them():
    networks = [ip_network("10.1.0.0/16"), ip_network("fd00:1::/32")]
    inside, outside = ["10.1.2.3", "::ffff:10.1.2.3", "fd00:1::9"], ["10.2.0.1", "fd00:2::9", "::1"]
    assert [a for a in inside + outside if is_allowed(ip_address(a), networks)] == inside


@pytest.mark.parametrize("host", SPELLINGS)
def test_every_spelling_of_a_private_address_is_refused(host):
    with pytest.raises(GistmillError) as raised:
        check_url(TypeAdapter(Url).validate_python(f"http://{host}/"), [])
    assert raised.value.code == "blocked_address"


@pytest.mark.parametrize("host", ["example.com", "localhost.example.com", "1.1.1.1"])
def test_a_name_is_left_for_the_time_of_connecting(host):
    assert check_url(f"https://{host}/", []) is None


@pytest.mark.parametrize(
    "url", ["file:///notes.txt", "ftp://example.com/", "example.com", "http://"]
)
def test_only_whole_web_addresses_are_taken(url):
    with pytest.raises(ValidationError, match="http://"):
        TypeAdapter(Url).validate_python(url)
