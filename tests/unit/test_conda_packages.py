"""Reading a conda environment. The names of its files are as micromamba 2.9 and conda-forge make them."""

import json
import shutil

import pytest

from cudafit.survey import conda_packages, environments
from tests.support import projects

SITE = "lib/python3.11/site-packages"
PACKAGES = {
    "jq-1.8.1-h0": ["bin/jq"],
    "six-1.17.0-pyh_1": [f"{SITE}/six-1.17.0.dist-info/METADATA", f"{SITE}/six.py", f"{SITE}/__pycache__/six.pyc"],
    "setuptools-84.0.0-pyh_0": [f"{SITE}/setuptools-84.0.0-py3.10.egg-info/PKG-INFO", f"{SITE}/setuptools/dist.py"],
}


@pytest.fixture
def root(tmp_path):
    for stem, names in PACKAGES.items():
        projects.write(tmp_path, {f"conda-meta/{stem}.json": json.dumps({"files": names}), **dict.fromkeys(names, "")})
    return tmp_path


def damaged(root):
    return conda_packages.damaged(str(root), str(root / SITE), [f"noarch/{stem}.conda#00" for stem in PACKAGES])


def test_a_package_with_an_egg_info_is_installed(root):
    others = ["PyYAML-6.0.egg-info", "editable.egg-info/PKG-INFO", "six-1.9.egg-info", "torch-2.7.1+cu126.dist-info/x"]
    projects.write(root / SITE, dict.fromkeys(others, ""))
    expected = {"six": "1.17.0", "setuptools": "84.0.0", "pyyaml": "6.0", "torch": "2.7.1+cu126"}
    assert environments.distributions(str(root / SITE)) == expected


def test_a_lost_file_is_damage_unless_it_is_bytecode(root):
    (root / SITE / "__pycache__/six.pyc").unlink()
    assert damaged(root) == {}
    (root / "bin/jq").unlink()
    (root / SITE / "six.py").unlink()
    assert damaged(root) == {"jq-1.8.1-h0": "bin/jq", "six-1.17.0-pyh_1": SITE + "/six.py"}


def test_an_uninstalled_package_is_damage_until_a_wheel_takes_its_place(root):
    shutil.rmtree(root / SITE / "setuptools-84.0.0-py3.10.egg-info")
    assert list(damaged(root)) == ["setuptools-84.0.0-pyh_0"]
    (root / SITE / "setuptools-80.9.0.dist-info").mkdir()
    assert damaged(root) == {}


@pytest.mark.parametrize("record", ["", "[]", '{"files": 1}', '{"files": [1]}'])
def test_a_record_that_its_owner_has_spoilt_lists_nothing(root, record):
    (root / "conda-meta/jq-1.8.1-h0.json").write_text(record)
    assert (damaged(root), "bin/jq" in conda_packages.owned_files(str(root))) == ({}, False)
