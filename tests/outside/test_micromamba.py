"""What the real micromamba says when it fails."""

import pytest

from cudafit.model.findings import Fault
from cudafit.model.request import Request
from cudafit.system import tools
from tests.support.faulty import FaultyServer


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    place = str(tmp_path_factory.mktemp("micromamba"))
    tools.micromamba(place, Request().conda_url)
    return place


@pytest.mark.parametrize("options", [[], ["--dry-run", "--json"]])
def test_a_channel_without_an_index_is_named(directory, tmp_path, options):
    arguments = ["create", "--prefix", f"{tmp_path}/new", *options, "jq"]
    with FaultyServer(tmp_path) as server, pytest.raises(Fault) as raised:
        tools.run_micromamba(arguments, server.url, directory, f"{tmp_path}/cache")
    evidence = raised.value.evidence
    assert f"{server.url}/noarch" in evidence
    assert "log_history" not in evidence and "mamba clean" not in evidence
