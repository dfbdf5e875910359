"""alice has no sudo, and one home on two nodes. She installs TensorFlow 2.4.1, whose CUDA only conda-forge has."""

import shutil

import pytest

from cudafit.system.tools import MICROMAMBA_VERSION
from tests.support import disguises, snapshot, tensorflow
from tests.support.hosts import STATE, base

PREFIX = "/home/alice/.local/share/cudafit"
PYTHON = PREFIX + "/envs/tensorflow-2.4.1/bin/python"
REQUEST = {"cudafit_scope": "user", "cudafit_frameworks": "tensorflow==2.4.1"}
# Less what Ansible makes, and Keras when she trains.
HOME = "cd /home/alice; find . -regex './.\\(ansible\\|keras\\)' -prune -o -printf '%p %u %m\\n' | sort; cat .profile"


@pytest.fixture(scope="module")
def nodes(new_host):
    home = STATE / "shared-home"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(base("bookworm") / "home/alice", home)
    # cudafit has no packages for the second's system, and needs none.
    nodes = [new_host("node1", home=home), new_host("node2", "bookworm", "arch:20261201", home=home)]
    nodes[0].run("chown -R alice: /home/alice")
    nodes[0].home = nodes[0].run(HOME)
    for node in nodes:
        node.before = snapshot.take(node)
    yield nodes
    for node in nodes:
        node.destroy()
    shutil.rmtree(home)


@pytest.fixture
def play(nodes):
    return lambda more=(), **options: nodes[0].play(
        {**REQUEST, **dict(more)}, user="alice", beside=nodes[1:], **options
    )


def test_the_refusal_for_lack_of_sudo_suggests_it(nodes):
    run = nodes[0].play({}, user="alice")
    assert (run.causes, "cudafit_scope: user" in run.report["findings"][0]["fix"]["text"]) == (["no-sudo"], True)


def test_a_driver_that_is_too_old_names_what_would_work_and_what_to_ask(nodes):
    node = nodes[0]
    disguises.bare_metal(node, disguises.GTX_1080_TI)
    disguises.loaded_driver(node, "470.82.01")
    try:
        run = node.play({**REQUEST, "cudafit_frameworks": "tensorflow==2.16.1"}, user="alice")
        fitted = node.play({**REQUEST, "cudafit_frameworks": ["tensorflow", "torch"]}, "--check", user="alice")
    finally:
        disguises.take_off(node)
    assert run.causes == ["driver-too-old"]
    assert (
        "Ask the admin for NVIDIA driver 525.60.13 or later, up to branch 580"
        in run.report["findings"][0]["fix"]["text"]
    )
    assert "works here is tensorflow==2.14.1" in run.report["findings"][0]["fix"]["text"]
    assert [stack["name"] for stack in fitted.report["stacks"]] == ["tensorflow-2.14.1", "torch-2.0.1"]
    assert node.run(HOME) == node.home


def test_both_nodes_install_at_once(nodes, play):
    run = play()
    assert (run.returncode, [entry["status"] for entry in run.reports.values()]) == (0, ["no-gpu", "no-gpu"])
    for entry in run.reports.values():
        (stack,) = entry["stacks"]
        assert stack["sources"] == {"toolkit": "conda", "cudnn": "conda"}
        assert {finding["cause"] for finding in entry["findings"]} <= {"profile-shadows", "build-tools-missing"}
        assert (stack["libraries"]["cudnn"]["version"], stack["proof"]["build_info"]["cuda_version"]) == (
            "8.0.5",
            "11.0",
        )
        assert stack["libraries"]["cudnn"]["path"].startswith(PREFIX + "/conda/cudnn-8.0.5.39-")
        assert 0 < stack["proof"]["devices"][0]["convolution_error"] < 1e-5
    # Each package was fetched by one node, and found there by the other.
    for task in run.stdout.split("TASK ["):
        assert "the conda packages" not in task or task.count("changed: [") == 1
    assert nodes[0].run(f"ls {PREFIX}/state").split() == [
        "ledger.json",
        "ledger.json.spare",
        "lock",
        "proof-node1.json",
        "proof-node1.stacks.json",
        "proof-node2.json",
        "proof-node2.stacks.json",
    ]
    assert [snapshot.differences(node, node.before, exact=True) for node in nodes] == [[], []]


def test_a_second_run_changes_nothing(play):
    run = play()
    assert not run.changed
    assert [entry["stacks"][0]["proof"]["reused"] for entry in run.reports.values()] == [True, True]


def test_real_tensorflow_trains_and_finds_every_library(nodes):
    node = nodes[1]
    assert tensorflow.learns(node, PYTHON)
    with disguises.stand_in_driver(node):
        for login in (True, False):
            answer = tensorflow.ask(node, PYTHON, login)
            assert answer["gpus"] == 1
            assert {"/cudnn-8.0.5.39-" in path for path in tensorflow.cudnn_files(answer)} == {True}
    assert node.exists("/home/alice/.local/share/jupyter/kernels/cudafit-tensorflow-2.4.1/kernel.json")


def test_a_conda_environment_of_her_own_gets_activation_hooks(nodes):
    node, hers = nodes[0], "/home/alice/mamba/envs/thesis"
    mamba = "export MAMBA_ROOT_PREFIX=~/mamba HOME=~/mamba; mamba=/home/alice/mamba/micromamba; "
    node.run(f"mkdir mamba && cp {PREFIX}/tools/micromamba-{MICROMAMBA_VERSION} mamba/micromamba", user="alice")
    node.run(mamba + "$mamba create -qy -n thesis -c conda-forge python=3.8", user="alice")
    node.run(
        f"cp -aln {PREFIX}/envs/*/lib/python3.8/site-packages {hers}/lib/python3.8/ && rm {hers}/lib/*.8/*/*cudafit*",
        user="alice",
    )
    files = f"find {hers} -name __pycache__ -prune -o -print | sort"
    before = node.run(files)
    theirs = {**REQUEST, "cudafit_frameworks": ["tensorflow==2.4.1", {"python": hers}], "cudafit_source": "conda"}

    run = node.play(theirs, user="alice")
    assert (run.report["status"], run.causes, node.run(files)) == ("no-gpu", ["environment-not-adopted"], before)

    run = node.play({**theirs, "cudafit_adopt": True}, user="alice")
    assert (run.report["status"], run.causes) == ("no-gpu", [])
    # With -S no hook of Python's runs, so the activation alone finds the library.
    ask = "python -S -c \"import ctypes; print(ctypes.CDLL('libcudnn.so.8').cudnnGetVersion())\""
    show = 'echo "${LD_LIBRARY_PATH-unset} ${XLA_FLAGS-unset} $CUDA_HOME"'
    script = 'export CUDA_HOME=/hers; eval "$($mamba shell hook -s bash)"; '
    script += f"micromamba activate thesis; {ask}; micromamba deactivate; {show}"
    assert node.run(mamba + script, user="alice").splitlines() == ["8005", "unset unset /hers"]
    assert not node.play({**theirs, "cudafit_adopt": True}, user="alice").changed

    assert node.play({**REQUEST, "cudafit_prune": True}, user="alice").returncode == 0
    assert node.run(files) == before
    node.run("rm -r /home/alice/mamba")


def test_uninstall_from_both_nodes_leaves_her_home_as_it_was(nodes, play):
    run = play(playbook="playbooks/uninstall.yml")
    assert (run.returncode, [entry["status"] for entry in run.reports.values()]) == (0, ["absent", "absent"])
    assert nodes[0].run(HOME) == nodes[0].home
    again = play(playbook="playbooks/uninstall.yml")
    assert (again.changed, nodes[0].run(HOME)) == (False, nodes[0].home)
