"""viser's server, kept to this computer."""

import io
import re
import socket
from contextlib import redirect_stdout
from functools import partial
from typing import Any
from unittest.mock import patch

import viser
from websockets.asyncio.server import serve

from controllers.errors import SearchtrackError

HOST, USUAL_PORT = "127.0.0.1", 8080
# Any site that is open in the user's browser can reach loopback, so the page's origin is checked.
ORIGINS = [re.compile(r"http://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")]


class Server(viser.ViserServer):
    """Listens on `port`; by default, on the first free one from the usual."""

    def __init__(self, port: int | None) -> None:
        try:
            if port:  # viser would silently take another
                socket.create_server((HOST, port)).close()
        except OSError as error:
            cause = error.strerror.split(" (")[0] if error.strerror else error
            raise SearchtrackError(f"port {port}: {cause}; choose another --port") from None
        guarded = patch("websockets.asyncio.server.serve", partial(serve, origins=ORIGINS))
        with guarded, redirect_stdout(io.StringIO()):  # it prints a banner
            super().__init__(HOST, USUAL_PORT if port is None else port, verbose=False)
        self.address = f"http://{HOST}:{self.get_port()}"

    def request_share_url(self, verbose: bool = True) -> Any:
        """Never open viser's tunnel to the internet."""

    def close(self) -> None:
        with redirect_stdout(io.StringIO()):
            self.stop()
