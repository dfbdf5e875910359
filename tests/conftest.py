import os

import pytest

from tests.support import light
from tests.support.faulty import FaultyServer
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


@pytest.fixture(scope="session")
def _server():
    with FaultyServer(light.build()) as server:
        yield server


@pytest.fixture
def server(_server):
    yield _server
    _server.mend()


@pytest.fixture(scope="session")
def template():
    host = Host(f"template-{os.getpid()}")
    yield light.prepare(host.create("bookworm", "ubuntu:22.04"), "bindfs", "locales")
    host.destroy()


@pytest.fixture
def host(template):
    """A fresh one for each test, ready for the light stack."""
    host = Host(f"fault-{os.getpid()}")
    yield host.create(like=template)
    host.destroy()


@pytest.fixture
def play(host, server):
    """Runs site.yml, or another playbook, for the light stack. Variables are named without their prefix."""

    def run(*arguments, playbook="site.yml", **more):
        named = {name if name.startswith("ansible_") else "cudafit_" + name: value for name, value in more.items()}
        done = host.play({**light.variables(server.url), **named}, *arguments, playbook=playbook)
        assert "Traceback" not in done.stdout
        done.status, done.told = done.report["status"], " ".join(one["evidence"] for one in done.report["findings"])
        return done

    return run


def pytest_collection_modifyitems(config, items):
    number, count = map(int, config.getoption("--share").split("/"))
    items[:] = items[number - 1 :: count]


def pytest_addoption(parser):
    parser.addoption("--share", default="1/1", metavar="K/N", help="run every Nth test, from the Kth on")
    parser.addoption("--ubuntu-lists", metavar="FOLDER", help="plan the gallery against 22.04.Packages and the like")
    parser.addoption("--projects", metavar="FOLDER", help="install its checkouts of yolov5, whisperX and vllm")
    parser.addoption("--cases", metavar="FOLDER", help="explain the logs of its .toml files")
    parser.addoption("--recordings", metavar="FOLDER", help="run the parsers on its nvidia-smi/ and logs/")
