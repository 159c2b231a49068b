"""A real server on a free port of loopback."""

import socket
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import psutil


class Server(NamedTuple):
    url: str
    process: psutil.Process


@contextmanager
def serving(model, *options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "preorder", "serve", model, "--port", str(port), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("running on" in line for line in process.stderr)
            yield Server(f"http://127.0.0.1:{port}/", psutil.Process(process.pid))
        finally:
            process.terminate()
