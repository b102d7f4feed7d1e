"""Has a process look names up at a test's own server, and never at the machine's name servers."""

import os
import socket
from http.client import HTTPConnection
from pathlib import Path

_numeric = socket.getaddrinfo
# A file beside this one, since the engine's process is given few of the service's variables.
_PORT = int(Path(__file__).with_name("port").read_text())


def _look_up(host, port, family=0, type=0, proto=0, flags=0):
    try:
        return _numeric(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)
    except socket.gaierror:
        if flags & socket.AI_NUMERICHOST:
            raise
    connection = HTTPConnection("127.0.0.1", _PORT)
    connection.request("GET", f"/{os.fsdecode(host)}")
    answer = connection.getresponse()
    if answer.status != 200:
        raise socket.gaierror(socket.EAI_NONAME if answer.status == 404 else socket.EAI_AGAIN, "")
    return _numeric(answer.read(), port, family, type, proto, socket.AI_NUMERICHOST)


socket.getaddrinfo = _look_up
