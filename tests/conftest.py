import os

import pytest

from tests.support.hosts import Host
from tests.support.mirror import Server


@pytest.fixture(scope="module")
def new_host():
    """Boots hosts that last until the end of the test file."""
    made = []

    def make(name, *description, **more):
        made.append(Host(name))
        return made[-1].create(*description, **more)

    yield make
    for host in reversed(made):
        host.destroy()


@pytest.fixture(scope="session")
def mirror():
    server = Server(f"tests-{os.getpid()}").start()
    yield server
    server.stop()
