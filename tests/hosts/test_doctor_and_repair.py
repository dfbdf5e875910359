"""A host that was set up by hand, and never provisioned, is broken in one way after another."""

import json
import subprocess

import pytest

from cudafit.controller import matrix
from cudafit.model.request import Request
from cudafit.system import tools
from tests.support import disguises, pasting, tensorflow
from tests.support import mirror as mirrors
from tests.support.hosts import STATE
from tests.support.pasting import UV

PYTHON = "/home/alice/env/bin/python"
SITE = "/home/alice/env/lib/python3.11/site-packages"
TOOLKIT = "/usr/local/cuda-12.3"
CUDNN = "/usr/lib/x86_64-linux-gnu/libcudnn.so.8"
LIST = "/etc/apt/sources.list.d/cuda-ubuntu2204-x86_64.list"


@pytest.fixture(scope="module")
def host(new_host, mirror):
    host = new_host("by-hand", "bookworm", "ubuntu:22.04")
    host.add_cudafit()
    pasting.add_uv(host)
    host.run(
        f"{UV} venv env && {UV} pip install --compile-bytecode -p env 'tensorflow[and-cuda]==2.16.1'", user="alice"
    )
    host.run(
        f"echo '. env/bin/activate; export LD_LIBRARY_PATH=$HOME/lib:{TOOLKIT}/lib64' >> .profile; mkdir lib",
        user="alice",
    )
    return host


def doctor(host, *flags, before=""):
    done = host.attempt(f"{before} cudafit doctor --json {' '.join(flags)}", user="alice", login=True)
    found = json.loads(done.stdout)
    assert done.returncode == (found["status"] == "broken"), done.stderr
    found["causes"] = [finding["cause"] for finding in found["findings"]]
    return found


def quick(host, *flags, **options):
    return doctor(host, "--quick", *flags, **options)


def repair(host, *arguments, **variables):
    named = {f"cudafit_{name}": value for name, value in {"user": "alice", **variables}.items()}
    return host.play(named, *arguments, playbook="playbooks/repair.yml")


def install_cudnn(host, cuda):
    host.run(f"apt-get -qq -y --allow-downgrades install libcudnn8=8.9.7.29-1+cuda{cuda}")


def test_tensorflow_does_not_find_its_own_wheels_until_the_fix_is_run(host):
    (finding,) = quick(host)["findings"]
    assert (finding["cause"], finding["stack"]) == ("library-missing", "tensorflow==2.16.1")
    assert "own NVIDIA wheels" in finding["evidence"]
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, PYTHON, login=False)["gpus"] == 0
    host.run(f"https_proxy=http://127.0.0.1:9 {finding['fix']['command']} --yes", user="alice")
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, PYTHON, login=False)["gpus"] == 1
    host.run(f"cudafit fix --python env --undo --yes && mv {SITE}/nvidia wheels", user="alice")


def test_a_toolkit_with_no_cudnn_and_no_compiler(host, mirror):
    with open(mirrors.ROOT / mirrors.REPOSITORY / mirrors.KEYRING, "rb") as keyring:
        host.write("/root/keyring.deb", keyring.read())
    host.run(f"dpkg -i keyring.deb && sed -i 's|https://.*/repos|{mirror.url}|' {LIST}")
    host.install("cuda-libraries-12-3")
    found = doctor(host)
    assert found["causes"] == ["library-missing", "libdevice-missing", "ptxas-missing"]
    assert found["findings"][0]["evidence"] == "The loader finds no libcudnn.so.8."


def test_a_healthy_host_has_no_finding_and_is_left_as_it_was(host):
    install_cudnn(host, "12.2")
    host.run(f"cp -r /home/alice/wheels/cuda_nvcc/bin /home/alice/wheels/cuda_nvcc/nvvm {TOOLKIT}")
    changed = "find /etc /opt /usr /home/alice /var/lib /tmp -xdev -cnewer /run/mark ! -type d ! -path '*/.ansible/*'"
    host.run("touch /run/mark")

    found = doctor(host)
    run = host.play(playbook="playbooks/doctor.yml", user="alice")
    nothing_due = repair(host)

    assert (found["status"], found["findings"]) == ("no-gpu", [])
    assert (
        found["environments"][0]["libraries"]["libcudnn.so.8"].items()
        >= {"version": "8.9.7", "via": "the cache"}.items()
    )
    for played in (run, nothing_due):
        assert (played.returncode, played.report["status"], played.causes, played.changed) == (0, "no-gpu", [], False)
        assert played.report["environments"][0]["python"] == PYTHON
    assert host.run(changed) == ""


def test_the_winner_is_the_file_that_tensorflow_really_loads(host):
    host.run("ln -s ~/wheels/cublas/lib/libcublas*.so.12 lib", user="alice")
    libraries = quick(host)["environments"][0]["libraries"]
    with disguises.stand_in_driver(host):
        loaded = tensorflow.ask(host, "python", login=True)["loaded"]
    host.run("rm lib/*", user="alice")
    assert libraries["libcublas.so.12"]["file"] == "/home/alice/wheels/cublas/lib/libcublas.so.12"
    assert libraries["libcublas.so.12"]["shadowed"] == [f"{TOOLKIT}/lib64/libcublas.so.12"]
    opened = [library["file"] for name, library in libraries.items() if name.startswith("libcu") and "_" not in name]
    assert set(opened) <= set(loaded)


def test_the_bare_probes_descriptors_are_right_for_the_real_cudnn(host):
    script = f"""
import ctypes
from cudafit.frameworks import bare_convolution as bare
cudnn = bare.checked(ctypes.CDLL("{CUDNN}"), "cuDNN")
x, w, convolution, _ = bare._descriptors(cudnn)
shape = [ctypes.c_int() for _ in range(4)]
cudnn("cudnnGetConvolution2dForwardOutputDim", convolution, x, w, *map(ctypes.byref, shape))
print([number.value for number in shape] == [1, bare.FILTERS, bare.OUT, bare.OUT])
"""
    assert host.run("python3 -B -", stdin=script.encode()) == "True"


def test_impostor_and_dangling_links_are_named_and_moved_aside(host):
    host.write("/opt/libcuda.so.515.43.04", disguises.library("libcuda.c", "libcuda.so.1"))
    host.run(f"ln -s /opt/libcuda.so.515.43.04 {TOOLKIT}/lib64/libcudnn.so.8")
    host.run("ln -s /gone/libcufft.so.11 lib/libcufft.so.11", user="alice")
    found = quick(host)
    assert [(item["cause"], item["severity"]) for item in found["findings"]] == [
        ("library-impostor", "error"),
        ("library-missing", "warning"),
    ]
    assert "a link to /opt/libcuda.so.515.43.04, the driver's library" in found["findings"][0]["evidence"]

    planned = repair(host, "--check")
    assert (planned.report["status"], [step["component"] for step in planned.report["steps"]]) == (
        "planned",
        ["aside"] * 2,
    )
    assert host.exists(f"{TOOLKIT}/lib64/libcudnn.so.8")
    assert not host.exists("/var/lib/cudafit")

    run = repair(host)
    assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", [])
    moved = json.loads(host.run("cat /var/lib/cudafit/ledger.json"))["aside"]
    assert [host.run(f"readlink {move['aside']}") for move in moved] == [
        "/gone/libcufft.so.11",
        "/opt/libcuda.so.515.43.04",
    ]


def test_the_toolkits_stub_of_the_driver(host):
    prefix = STATE / "stub"
    if not prefix.exists():
        channel = ["--override-channels", "--channel", Request().conda_url]
        create = [tools.micromamba(str(STATE), Request().conda_url), "create", "--yes", "--quiet", "--no-rc", *channel]
        options = ["--root-prefix", STATE / "conda", "--ssl-verify", "/etc/ssl/certs/ca-certificates.crt", "--no-deps"]
        subprocess.run([*create, *options, "--prefix", prefix, "cuda-driver-dev_linux-64=12"], check=True)
    stub = next(prefix.rglob("libcuda.so")).read_bytes()
    for directory in ("stubs", "copied"):  # by its place, and by its answer
        host.write(f"/home/alice/{directory}/libcuda.so.1", stub, user="alice")
        (finding,) = quick(host, before=f"LD_LIBRARY_PATH=~/{directory}")["findings"]
        assert finding["cause"] == "library-impostor"
        assert "the toolkit's stub" in finding["evidence"]


def test_a_cudnn_too_new_for_the_gpu_beside_a_missing_driver(host):
    host.run(f"{UV} pip install -p env --no-deps --target new nvidia-cudnn-cu12==9.11.0.98", user="alice")
    bare = ("--python", "/usr/bin/python3")
    setting = "LD_LIBRARY_PATH=~/new/nvidia/cudnn/lib"
    try:
        disguises.bare_metal(host, disguises.GTX_1080_TI)
        found = quick(host, *bare, before=setting)
        assert found["causes"] == ["driver-missing", "cudnn-version-mismatch"]
        assert "is cuDNN 9.11.0, where one from 9 and below 9.11" in found["findings"][1]["evidence"]
        disguises.bare_metal(host, disguises.A100)
        assert quick(host, *bare, before=setting)["causes"] == ["driver-missing"]
        disguises.bare_metal(host, disguises.K80)
        assert "gpu-unsupported" in quick(host)["causes"]
    finally:
        disguises.take_off(host)


def test_the_drivers_surroundings(host):
    try:
        disguises.bare_metal(host, disguises.A100, disguises.A100)
        host.run("install -m 660 /dev/null /dev/nvidiactl")
        causes = quick(host, before="CUDA_VISIBLE_DEVICES='7, 8, 9'")["causes"]
        assert causes == ["device-permission", "devices-hidden", "driver-missing"]
        host.run("rm /dev/nvidiactl; echo docker > /run/systemd/container")
        assert quick(host, before="CUDA_VISIBLE_DEVICES='1, 0'")["causes"] == ["container-runtime-missing"]
        disguises.wsl(host)
        host.install("libnvidia-compute-580=580.95.05-0ubuntu1", "nvidia-persistenced=580.95.05-0ubuntu1")
        assert quick(host)["causes"] == ["wsl-driver-conflict"]
        host.run("dpkg --purge --force-depends nvidia-persistenced")
        assert quick(host)["causes"] == ["apt-dependency-conflict", "wsl-driver-conflict"]
    finally:
        host.run("dpkg --purge libnvidia-compute-580")
        disguises.take_off(host)


def test_environments_that_cannot_use_a_gpu(host):
    host.run(f"{UV} venv cpu && {UV} pip install -p cpu --no-deps tensorflow-cpu==2.16.1", user="alice")
    assert quick(host, "--python", "cpu")["causes"] == ["cpu-only-build"]
    host.run(f"{UV} pip install -p env --target numpy2 'numpy==2.2.*'", user="alice")
    assert doctor(host, before="PYTHONPATH=~/numpy2")["causes"] == ["framework-import-failed"]


def test_the_bundle_names_no_one(host):
    host.write("/etc/apt/sources.list.d/private.list", "deb https://bob:hunter22@apt.lab.example/t0ken/cuda /\n")
    quick(host, "--bundle", "report.json", before="HF_TOKEN=hf_sesame42 XLA_FLAGS=--dump_to=/hf_sesame42")
    host.run("rm /etc/apt/sources.list.d/private.list")
    text = host.run("cat /home/alice/report.json")
    assert [
        word for word in ("alice", "by-hand", "bob", "hunter22", "lab.example", "t0ken", "sesame") if word in text
    ] == []
    assert "libcudnn8 8.9.7.29-1+cuda12.2 installed" in json.loads(text)["packages"]
    assert "/home/<user>/env" in text


def test_apt_is_mended(host, mirror, tmp_path):
    with mirrors.Signer() as retired, mirrors.Signer() as other:
        host.write("/etc/apt/trusted.gpg", retired.keys + other.keys)
    own_matrix = tmp_path / "matrix.yml"
    own_matrix.write_text(matrix.SHIPPED.read_text().replace("F60F4B3D7FA2AF80", f'"{retired.fingerprint[-16:]}"'))
    entry = f"deb {mirror.url}/ubuntu2204/x86_64 /\n"
    host.write("/etc/apt/sources.list.d/cuda.list", entry)
    host.run("echo 'deb file:///var/cuda-repo-gone /' >> /etc/apt/sources.list")
    with open(next((mirrors.ROOT / mirrors.REPOSITORY).glob("cuda-toolkit-config-common_12.3*")), "rb") as package:
        host.run("cat > /root/half.deb && dpkg --unpack /root/half.deb", stdin=package.read())
    assert "Conflicting values" in host.attempt("apt-get update").stderr
    assert set(quick(host)["causes"]) == {"apt-source-conflict", "dpkg-interrupted"}

    run = repair(host, matrix=str(own_matrix))
    assert (run.returncode, run.causes) == (0, [])
    assert host.run("apt-get -qq update 2>&1 && dpkg --audit") == ""
    assert host.run("sha256sum < /etc/apt/trusted.gpg") == host.run("sha256sum", stdin=other.keys)

    # Only the old tutorial's entry and the retired key.
    host.run(f"dpkg --purge cuda-keyring && printf '{entry}' > /etc/apt/sources.list.d/cuda.list")
    host.write("/etc/apt/trusted.gpg.d/cuda.gpg", retired.keys)
    assert "NO_PUBKEY" in host.attempt("apt-get update").stderr
    run = repair(host, matrix=str(own_matrix), **{name[8:]: value for name, value in mirror.variables().items()})
    assert (run.returncode, run.causes) == (0, [])
    assert "cuda-keyring" in host.packages()
    assert host.run("apt-get -qq update 2>&1") == ""


def test_a_wrong_cudnn_is_cured_once_the_environment_may_be_changed(host):
    install_cudnn(host, "11.8")
    (finding,) = quick(host)["findings"]
    assert (finding["cause"], "for CUDA 11.8" in finding["evidence"]) == ("cudnn-version-mismatch", True)

    host.run("ln -s ~/wheels/cudnn/lib/libcudnn_cnn_train.so.8 lib", user="alice")
    assert any("Parts of two cuDNNs" in item["evidence"] for item in quick(host)["findings"])

    host.run(f"rm -r {TOOLKIT}/bin {TOOLKIT}/nvvm")
    run = repair(host)
    assert (run.returncode, run.causes[-1], run.changed) == (2, "environment-not-adopted", False)

    run = repair(host, adopt=True)
    assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", [])
    assert host.packages()["libcudnn8"] == "8.9.7.29-1+cuda11.8"


def test_uninstall_puts_the_files_back_and_deletes_none(host):
    assert host.uninstall().report["status"] == "absent"
    # cuda.list was written anew after the first repair, so that repair's copy stays beside it.
    left = ["/etc/apt/sources.list.d/cudafit-aside.cuda.list.bak", "/usr/local/bin/cudafit"]
    assert host.run("find /etc /usr/local /home -name '*cudafit*'").split() == left
    assert host.run(f"readlink {TOOLKIT}/lib64/libcudnn.so.8") == "/opt/libcuda.so.515.43.04"
    assert "deb file:///var/cuda-repo-gone /" in host.run("cat /etc/apt/sources.list").splitlines()
