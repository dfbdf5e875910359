import os
import tempfile
from pathlib import Path

import pytest

from cudafit.model.findings import Fault
from cudafit.system import files, trust

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")


@pytest.fixture
def top():
    with tempfile.TemporaryDirectory() as name:
        for place, mode, owner in (
            ("ours", 0o755, 0),
            ("open", 0o777, 0),
            ("sticky", 0o1777, 0),
            ("theirs", 0o755, 65534),
        ):
            Path(name, place, "inner").mkdir(parents=True)
            Path(name, place).chmod(mode)
            os.chown(Path(name, place), owner, owner)
        Path(name, "ours/to-theirs").symlink_to("../theirs/inner")
        Path(name, "ours/to-ours").symlink_to(f"{name}/ours/inner")
        Path(name, "theirs/to-ours").symlink_to("../ours")
        os.lchown(Path(name, "theirs/to-ours"), 65534, 65534)
        yield name


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("ours/inner/new", ""),
        ("ours/to-ours/new", ""),
        ("sticky/inner/new", ""),
        ("sticky/new", "others may write in {}/sticky"),
        ("open/inner", "others may write in {}/open"),
        ("theirs/inner", "{}/theirs belongs to nobody"),
        ("ours/to-theirs/new", "{}/theirs belongs to nobody"),
    ],
)
def test_who_else_can_change_a_path(top, path, words):
    assert trust.exposure(f"{top}/{path}") == words.format(top)


def test_a_removal_follows_roots_links_and_no_others(top, monkeypatch):
    monkeypatch.chdir(top)
    with (
        pytest.raises(Fault, match="a link that root did not make"),
        trust.beside(f"{top}/theirs/to-ours/inner") as name,
    ):
        files.remove(name)
    Path(top, "ours/inner/tree").mkdir()
    with trust.beside(f"{top}/ours/to-ours/tree") as name:
        files.remove(name)
    assert os.listdir(f"{top}/ours/inner") == []
