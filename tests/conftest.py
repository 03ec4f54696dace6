import gc
import os
import socket
import sys

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_network(request, monkeypatch):
    def refuse(*_):
        raise AssertionError("ModelAcc must never use the network")

    if not any(map(request.node.get_closest_marker, ("spark", "local_sockets"))):
        monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.fixture
def collecting_by_hand():
    """As in the application: a collection on a worker would destroy Qt objects there."""
    gc.freeze()  # What is there already is not searched again, which is most of the time.
    gc.disable()
    yield
    gc.collect()
    gc.enable()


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


@pytest.fixture(scope="session")
def spark():
    from pyspark.sql import SparkSession

    os.environ["PYSPARK_PYTHON"] = sys.executable
    local = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.shuffle.partitions": "4",
    }
    with SparkSession.builder.master("local[2]").config(map=local).getOrCreate() as session:
        yield session
