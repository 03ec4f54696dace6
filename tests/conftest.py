import os
import socket

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_network(request, monkeypatch):
    def refuse(*_):
        raise AssertionError("ModelAcc must never use the network")

    if not request.node.get_closest_marker("spark"):
        monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or a frame, and gives the path."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            content.write_csv(path)
        return str(path)

    return write
