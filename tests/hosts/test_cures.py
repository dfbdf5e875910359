"""For each fault, the printed command is pasted by the account that read it, and the fault is then gone.

The stack is the light one. test_fix.py does the same with real frameworks.
"""

import shlex
import subprocess
import sys

import pytest

from tests.support import disguises, light, mirror, pasting
from tests.support.hosts import CHECKOUT, Host, ansible_environment
from tests.support.nvidia_packages import Package
from tests.support.pasting import Person

PROGRAM = "/srv/cudafit/.venv/bin/cudafit"
LIST = "/etc/apt/sources.list.d/mine.list"
ENVIRONMENT = "--python /home/alice/env"
ON_GPU = "--quick --python /home/alice/torch"


@pytest.fixture(scope="module")
def debian(new_host, tmp_path_factory):
    """With a checkout that is set up, and cudafit.pyz."""
    host, dist = new_host("cures-debian"), tmp_path_factory.mktemp("dist")
    host.add_checkout("/srv/cudafit")
    host.run("cd /srv/cudafit/scripts && python3 -c 'import bootstrap; bootstrap.ensure()'")
    subprocess.run([sys.executable, CHECKOUT / "scripts/build", dist], check=True)
    host.write("/srv/cudafit.pyz", (dist / "cudafit.pyz").read_bytes())
    return host


@pytest.fixture(scope="module")
def template(new_host, debian):
    host = light.prepare(new_host("cures-ubuntu", "bookworm", "ubuntu:22.04", like=debian))
    light.add_environment(host, "/home/alice/env")
    return host


@pytest.fixture
def admin(host):
    return Person(host, "admin", PROGRAM)


@pytest.fixture
def alice(host, server):
    return Person(host, "alice", "python3 /srv/cudafit.pyz", f"export PIP_INDEX_URL={server.url}/simple")


@pytest.fixture
def addresses(server):
    named = {name: value for name, value in light.variables(server.url).items() if name != "cudafit_frameworks"}
    return shlex.join(word for pair in named.items() for word in ("-e", "=".join(pair)))


def add_torch(host, cuda):
    """The files from which the doctor knows a PyTorch before it imports it."""
    host.run("python3 -m venv --without-pip torch", user="alice")
    version = f"__version__ = '2.99.0'\ncuda = '{cuda}'\n"
    host.write("/home/alice/torch/lib/python3.11/site-packages/torch/version.py", version, user="alice")


def install_by_hand(host, server, *packages):
    host.write(LIST, f"deb [trusted=yes] {server.url}/repos/ubuntu2204/x86_64/ /\n")
    host.install(*packages)


def test_the_faults_of_apt(host, admin, server, addresses):
    install_by_hand(host, server, "libnvidia-compute-580", "nvidia-persistenced=580.95.05-0ubuntu1")
    host.run("dpkg --purge --force-depends nvidia-persistenced")
    host.write("/etc/apt/preferences.d/mine", "Package: nvidia-persistenced\nPin: version 580*\nPin-Priority: 900\n")
    admin.cure("apt-dependency-conflict")
    host.run("cd /run && apt-get download dkms && dpkg --unpack dkms*.deb")
    admin.cure("dpkg-interrupted")
    host.run("echo 'deb file:///var/cuda-repo-gone /' >> /etc/apt/sources.list")
    assert admin.cure("apt-source-conflict")["fix"]["command"] == PROGRAM + " repair"
    host.write(LIST, f"deb [signed-by=/usr/share/keyrings/lost.gpg] {server.url}/repos/ubuntu2204/x86_64/ /\n")
    admin.cure("apt-key-invalid", addresses=addresses)
    disguises.wsl(host)
    admin.cure("wsl-driver-conflict")


@pytest.mark.parametrize(
    ("cause", "branch", "gpu"),
    [
        ("driver-missing", None, disguises.A100),
        ("driver-too-old", 570, disguises.A100),
        ("wrong-module-flavor", 580, disguises.GTX_1080_TI),
        ("gpu-unsupported", 595, disguises.GTX_1080_TI),
    ],
)
def test_the_faults_of_the_driver(host, admin, play, addresses, cause, branch, gpu):
    disguises.bare_metal(host, disguises.A100)
    if branch:
        play("--tags", "driver", driver=branch)
    disguises.bare_metal(host, gpu)
    add_torch(host, "13.0")
    host.run("chmod 755 /home/alice")
    admin.cure(cause, ON_GPU if cause == "driver-too-old" else "--quick", addresses)
    assert not host.exists("/opt/cudafit/envs")


def test_the_gpus_surroundings(host, admin, alice):
    disguises.bare_metal(host, disguises.A100, disguises.A100)
    host.run("mount -o remount,size=64m /dev/shm")
    admin.cure("shared-memory-too-small")

    alice.run("echo 'export CUDA_VISIBLE_DEVICES=2  # mine' >> .profile")
    assert "/home/alice/.profile, line " in alice.cure("devices-hidden")["fix"]["text"]

    host.run("install -m 660 -g video /dev/null /dev/nvidiactl")
    (finding,) = [one for one in alice.ask("doctor")["findings"] if one["cause"] == "device-permission"]
    assert finding["fix"]["command"] is None and "send your admin" in finding["fix"]["text"]
    admin.paste(finding["fix"]["text"].partition("The command is: ")[2])
    assert "device-permission" not in alice.errors()


def test_the_one_file_cures_missing_wrong_and_false_libraries(host, alice):
    before = pasting.listing(host, "/home/alice/env")
    finding = alice.cure("ptxas-missing", ENVIRONMENT)
    assert finding["fix"]["command"] == "python3 /srv/cudafit.pyz fix --python /home/alice/env/bin/python"
    assert finding["after"] == []
    alice.run(f"cp -r env/lib/*/*/cudafit-libraries/tensorflow/wheels mine && {finding['fix']['command']} --undo --yes")
    assert pasting.listing(host, "/home/alice/env") == before

    # She has all but cuDNN, in whose place lie an impostor and then one for CUDA 11.8.
    alice.run("mkdir lib && cp mine/*/nvidia/*/lib/*.so.* lib && echo 'export LD_LIBRARY_PATH=~/lib' >> .profile")
    older = disguises.library("light_library.c", "libcudnn.so.9", "-DMAJOR=9").replace(
        (12050).to_bytes(4, "little"), (11080).to_bytes(4, "little")
    )
    for cause, content in {"library-impostor": "text", "cudnn-version-mismatch": older}.items():
        host.write("/home/alice/lib/libcudnn.so.9", content, user="alice")
        finding = alice.cure(cause, ENVIRONMENT)
        assert "nvidia-cudnn-cu12" in finding["printed"] and "nvidia-cublas" not in finding["printed"]
        assert "LD_LIBRARY_PATH gets /home/alice/lib in /home/alice/.profile" in finding["printed"]
        alice.run(finding["fix"]["command"] + " --undo --yes")


def test_the_toolkits_stub_in_front_of_the_driver(host, alice):
    alice.run(f"{alice.program} fix {ENVIRONMENT} --yes && echo 'export LD_LIBRARY_PATH=/opt:~/stubs' >> .profile")
    host.write("/home/alice/stubs/libcuda.so.1", disguises.library("light_library.c", "libcuda.so.1", "-DMAJOR=1"))
    assert alice.cure("library-impostor", ENVIRONMENT + " --quick")["fix"]["command"] == "export LD_LIBRARY_PATH=/opt"
    with disguises.stand_in_driver(host):
        assert " fix " in alice.cure("library-impostor", ENVIRONMENT + " --quick")["fix"]["command"]
        loaded = "import tensorflow, ctypes; print(ctypes.CDLL('libcuda.so.1').cuInit(0))"
        assert alice.run(f'env/bin/python -c "{loaded}"') == "0"


def test_a_fix_that_fails_or_is_killed_loses_nothing(host, alice, server):
    before, fix = pasting.listing(host, "/home/alice/env"), f"{alice.program} fix {ENVIRONMENT} --yes"
    server.fault(r"nvidia_cudnn.*\.whl", lambda body: body[::-1])
    assert alice.ask(f"fix {ENVIRONMENT} --yes")["error"]["cause"] == "checksum-mismatch"
    assert pasting.listing(host, "/home/alice/env") == before
    server.mend()
    server.fault(r"nvidia_cudnn.*\.whl", "stall")
    pid = alice.run(f"{fix} > /dev/null 2>&1 & echo $!")
    assert server.reached.wait(120)
    alice.run(f"kill -9 {pid}")
    server.mend()
    alice.paste(alice.attempt(fix).stderr.partition("Run: ")[2])
    assert pasting.listing(host, "/home/alice/env") == before


def test_only_its_owner_mends_an_environment(host):
    done = host.attempt(f"{PROGRAM} fix {ENVIRONMENT} --yes")
    assert (done.returncode, "only its owner" in done.stderr) == (2, True)


def test_a_playbooks_command_runs_on_the_controller_from_any_directory(host, server, tmp_path):
    variables = {
        **light.variables(server.url),
        "cudafit_frameworks": {"python": "/home/alice/env"},
        "cudafit_user": "alice",
    }
    run = host.play(variables, "--become", playbook="playbooks/doctor.yml")
    command = run.report["findings"][0]["fix"]["command"]
    assert run.causes[0] == "library-missing" and f"Run: {command}" in run.stdout
    plain = {name: value for name, value in ansible_environment().items() if name != "ANSIBLE_CONFIG"}
    subprocess.run(["sh", "-c", command], cwd=tmp_path, env=plain, stdin=subprocess.DEVNULL, check=True)
    assert (host.report()["status"], host.report()["findings"]) == ("no-gpu", [])


@pytest.fixture
def builder(debian):
    host = Host("cures-builder")
    yield host.create(like=debian)
    host.destroy()


def test_what_stops_a_build(builder):
    builder.install("gcc")
    add_torch(builder, "11.8")
    builder.run("chmod 755 /home/alice")
    for release in ("11.8", "12.6"):
        builder.write(
            f"/usr/local/cuda-{release}/bin/nvcc", f"#!/bin/sh\necho 'Cuda compilation tools, release {release}'", "755"
        )
    for cause, home in {
        "build-tools-missing": "gone",
        "toolkit-mismatch": "12.6",
        "host-compiler-unsupported": "11.8",
    }.items():
        Person(builder, "admin", PROGRAM, f"export CUDA_HOME=/usr/local/cuda-{home}").cure(cause, ON_GPU)

    # These two are read from the real compiler's output.
    admin = Person(builder, "admin", PROGRAM)
    builds = {
        "#include <Python.h>": "gcc -c -I/usr/include/python3.11 a.c",
        "int cuInit(int); int main() { return cuInit(0); }": "gcc a.c -lcuda",
    }
    with disguises.stand_in_driver(builder):
        for code, build in builds.items():
            builder.write("/home/admin/a.c", code, user="admin")
            admin.attempt(f"{build} 2> log")
            (finding,) = admin.ask("explain log")["findings"]
            assert "it builds" in admin.paste(finding["fix"]["command"], f"{build} && echo it builds")


def test_a_kernel_with_no_module_with_the_real_dkms(builder, tmp_path):
    source = "/usr/src/nvidia-535.1"
    texts = {
        f"{source}/nvidia.c": '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n',
        f"{source}/Makefile": "obj-m := nvidia.o\n",
        f"{source}/dkms.conf": "PACKAGE_NAME=nvidia\nPACKAGE_VERSION=535.1\nBUILT_MODULE_NAME=nvidia\n"
        "DEST_MODULE_LOCATION=/updates\nAUTOINSTALL=yes\n",
    }
    builder.install("dkms")
    builder.write(
        "/run/a.deb", mirror.build_deb(Package("nvidia-kernel-dkms", "535.1-1", texts=texts), tmp_path).read_bytes()
    )
    builder.run("dpkg -i /run/a.deb && dkms add nvidia/535.1")
    listed = builder.run(r"apt-cache pkgnames linux-headers-6.1.0 | grep -E '0-[0-9]+-amd64$' | sort -V | tail -2")
    running, newer = (name.removeprefix("linux-headers-") for name in listed.split())
    disguises.bare_metal(builder, disguises.A100)
    disguises.running_kernel(builder, running)
    admin = Person(builder, "admin", PROGRAM)
    for cause, kernel in {"module-build-failed": running, "next-kernel-without-module": newer}.items():
        builder.run(f"mkdir -p /lib/modules/{kernel} && touch /boot/vmlinuz-{kernel} /lib/modules/{kernel}/modules.dep")
        admin.cure(cause, "--quick")
