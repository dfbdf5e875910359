from tests.support import tensorflow

ENVIRONMENT = "/opt/cudafit/envs/tensorflow-2.16.1"
CUDNN_VERSION = "import ctypes; print(ctypes.CDLL('libcudnn.so.8').cudnnGetVersion())"


def test_an_ordinary_user_runs_tensorflow_with_the_real_cudnn(machine):
    answer = tensorflow.ask(machine, f"source {ENVIRONMENT}/bin/activate && python", login=True)
    assert answer["sum"] == 3.0
    assert {path.split("/")[4] for path in tensorflow.cudnn_files(answer)} == {"nvidia-cudnn-cu12-8.9.7.29"}
    assert machine.run(f'python3 -c "{CUDNN_VERSION}"', user="alice", login=True) == "8907"
    assert tensorflow.learns(machine, f"{ENVIRONMENT}/bin/python")


def test_no_package_came(scenario, machine):
    assert machine.packages() == scenario.before["packages"]


def test_drift_is_mended_and_nothing_else_is_done(scenario, machine):
    machine.run("truncate -s 100 /opt/cudafit/wheels/nvidia-cuda-runtime-*/nvidia/*/lib/libcudart.so.12")
    machine.run("ln -sf /usr/lib/x86_64-linux-gnu/libz.so.1 /opt/cudafit/stacks/*/lib64/libcudnn.so.8")
    machine.run("echo 'export CUDA_HOME=/nowhere' >> /etc/profile.d/cudafit.sh")

    run = machine.play(scenario.variables)

    assert (run.returncode, run.report["status"]) == (0, "no-gpu")
    assert [(step["component"], step["packages"]) for step in run.report["steps"]] == [
        ("toolkit", ["nvidia-cuda-runtime-cu12==12.3.101"]),
        ("framework", ["links in /opt/cudafit/stacks/tensorflow-2.16.1"]),
        ("profile", ["/etc/profile.d/cudafit.sh", "/etc/ld.so.conf.d/zz-cudafit.conf"]),
    ]
    assert machine.run("cd /var/lib/cudafit && tail -1 saved/* && rm -r saved") == "export CUDA_HOME=/nowhere"


def test_a_numpy_that_is_too_new_is_refused_by_pip_and_replaced_by_a_rerun(scenario, machine):
    upgrade = f"{ENVIRONMENT}/bin/pip install -q --cert /etc/ssl/certs/ca-certificates.crt -U 'numpy>=2' 2>&1"
    assert "numpy<2" in machine.attempt(upgrade.replace(" -q", "")).stdout
    machine.run("PIP_CONSTRAINT=/dev/null PIP_NO_CACHE_DIR=1 " + upgrade)
    machine.run(f"truncate -s 1000 {ENVIRONMENT}/lib/*/site-packages/tensorflow/libtensorflow_framework.so.2")

    run = machine.play(scenario.variables)

    assert (run.returncode, run.report["status"]) == (0, "no-gpu")
    assert "as numpy<2 is needed; tensorflow is installed again" in run.report["steps"][0]["reason"]
    assert " is now 1.26.4" in run.report["notes"][0]


def test_an_environment_of_the_users_own_and_a_profile_of_theirs(scenario, machine):
    """Alice's environment borrows our TensorFlow's files. It gets a hook only once she allows it."""
    site = "/home/alice/my env/lib/python3.11/site-packages"
    machine.run("python3 -m venv --without-pip 'my env'", user="alice")
    machine.run(f"ln -s {ENVIRONMENT}/lib/*/site-packages/{{[a-z]*,_distutils_hack}} '{site}'", user="alice")
    machine.run(f"rm '{site}/cudafit-preload.pth'", user="alice")
    home = "find /home/alice -printf '%p %u %s\\n' | sort; cat /home/alice/.profile"
    before = machine.run(home)
    theirs = {"cudafit_frameworks": [{"python": "~/my env/bin/python"}], "cudafit_user": "alice"}

    run = machine.play({**scenario.variables, **theirs})
    assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", ["environment-not-adopted"])
    assert sum(step["size"]["download"] for step in run.report["steps"]) == 0
    assert machine.run(home) == before

    run = machine.play({**scenario.variables, **theirs, "cudafit_adopt": True, "cudafit_profile": "user"})
    assert (run.returncode, run.causes) == (0, ["profile-shadows"])
    assert machine.run(f"stat -c %U '{site}/cudafit-preload.pth'") == "alice"
    assert not machine.exists("/etc/profile.d/cudafit.sh")
    assert machine.run("echo $CUDA_HOME", user="alice", login=True).startswith("/opt/cudafit/stacks/tensorflow-2.16.1-")
    assert machine.run("echo $CUDA_HOME", user="admin", login=True) == ""

    run = machine.play({**scenario.variables, "cudafit_prune": True})
    assert (run.returncode, run.report["status"]) == (0, "no-gpu")
    assert machine.run(home) == before
    assert machine.run("ls /opt/cudafit/stacks") == "tensorflow-2.16.1"
