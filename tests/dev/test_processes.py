import socket
import sys

from dev.processes import Process, free_port, is_gone, wait_until

# Its first thread ends long before the one that is left to free the memory.
SLOW_TO_DIE = """
import threading, time
held = b"x" * 300_000_000
for _ in range(8):
    threading.Thread(target=time.sleep, args=[240]).start()
print("up", flush=True)
time.sleep(240)
"""


def test_a_killed_process_is_gone_only_once_it_no_longer_runs(tmp_path):
    for number in range(3):
        process = Process([sys.executable, "-c", SLOW_TO_DIE], tmp_path / f"{number}.log")
        process.start()
        wait_until(process.log.read_text)
        (killed,) = process.family()
        killed.kill()
        while not is_gone(killed):
            pass
        assert not process.is_running


def test_a_free_port_is_not_handed_out_again_and_can_be_listened_on():
    ports = [free_port() for _ in range(500)]
    assert len(set(ports)) == len(ports)
    with socket.create_server(("127.0.0.1", ports[0])) as server:
        assert server.getsockname()[1] == ports[0]
