import socket
from contextlib import closing

import pytest
import viser
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from controllers.errors import SearchtrackError
from executive.viewer import server
from executive.viewer.server import HOST, Server


def test_a_busy_port_is_refused_if_asked_for_and_otherwise_passed_over(monkeypatch):
    with socket.create_server((HOST, 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(SearchtrackError, match=f"port {port}: Address already in use"):
            Server(port)
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with closing(Server(None)) as other:
            assert other.get_port() > port and other.get_host() == "127.0.0.1"


def test_only_its_own_page_is_answered(capsys):
    with closing(Server(0)) as running:
        address = running.address.replace("http", "ws")
        options = {"subprotocols": [f"viser-v{viser.__version__}"], "proxy": None, "max_size": None}
        with connect(address, origin=running.address, **options) as own:
            assert own.recv(timeout=10)
        for origin in ("https://example.org", "http://localhost.example.org", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                connect(address, origin=origin, **options)
    assert capsys.readouterr().out == ""
