import pytest

from cudafit.model.findings import Fault
from cudafit.model.host import Account, Package, pci_address
from cudafit.packages import managers
from cudafit.packages.apt import database as apt_database
from cudafit.survey import driver, environments, gpu_users, gpus, host, processes

OPEN_BANNER = "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.95.05  Release Build  (builder@host)\n"


@pytest.fixture
def tree(tmp_path):
    def make(texts=(), links=()):
        for name, content in [*dict(texts).items(), *dict(links).items()]:
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if name in dict(links):
                path.symlink_to(content)
            else:
                path.write_text(content)
                path.chmod(0o755)
        return str(tmp_path)

    return make


def test_gpus_are_found_with_no_driver(tree):
    devices = {"3b:00.0": "0x030000", "3b:00.1": "0x040300", "5e:00.0": "0x030200", "86:00.0": "0x030200"}
    texts = {"usr/share/misc/pci.ids": "10de  NVIDIA Corporation\n\t1b06  GP102 [GeForce GTX 1080 Ti]\n10df  Emulex\n"}
    for address, kind in devices.items():
        for name, value in {"vendor": "0x10de", "class": kind, "device": "0x1b06"}.items():
            texts[f"sys/bus/pci/devices/0000:{address}/{name}"] = value + "\n"
    root = tree(texts, {"sys/bus/pci/devices/0000:86:00.0/driver": "../../drivers/vfio-pci"})
    assert gpus.on_pci(root) == [("GeForce GTX 1080 Ti", f"0000:{at}", "1b06", "") for at in ("3b:00.0", "5e:00.0")]


def test_an_old_windows_driver_that_knows_no_compute_cap(tree):
    smi = '#!/bin/sh\ncase "$1" in *compute_cap*) exit 2;; esac\necho "GeForce RTX 3090, 00000000:0A:00.0, 472.12"\n'
    assert gpus.on_wsl(tree({"usr/lib/wsl/lib/nvidia-smi": smi})) == (
        [("GeForce RTX 3090", "0000:0a:00.0", "", "")],
        "472.12",
    )


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"run/systemd/system/unit": ""}, (False, False)),
        ({}, (False, True)),  # an image build
        (
            {"proc/sys/kernel/osrelease": "5.15.1-microsoft-standard-WSL2", "run/systemd/container": "wsl"},
            (True, False),
        ),
        ({"dev/dxg": ""}, (True, False)),
        ({".dockerenv": ""}, (False, True)),
        ({"run/systemd/container": "lxc\n"}, (False, True)),
    ],
)
def test_wsl_and_containers(tree, texts, expected):
    assert host.virtualisation(tree(texts)) == expected


@pytest.mark.parametrize("value", [0, 1])
def test_secure_boot(tree, value):
    name = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
    assert host.secure_boot(tree({name: "\x06\0\0\0" + chr(value)})) == bool(value)


def test_a_runfile_driver(tree):
    texts = {"usr/bin/nvidia-uninstall": "", "proc/driver/nvidia/version": OPEN_BANNER}
    texts["lib/modules/6.8.0-1/modules.dep"] = "kernel/drivers/video/nvidia.ko: kernel/drm.ko\n"
    texts["lib/modules/6.8.0-2/modules.dep"] = (
        "kernel/i2c-nvidia-gpu.ko:\nkernel/nvidiafb.ko.zst:\nkernel/typec_nvidia.ko:\n"
    )
    root = tree(texts, {"usr/lib/x86_64-linux-gnu/libcuda.so.1": "libcuda.so.580.95.05"})
    assert driver.survey({}, root) == ("580.95.05", "580.95.05", "open", "runfile", ["6.8.0-1"], False)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nvidia-kernel-dkms", ("535.1", "proprietary", "package")),
        ("nvidia-open-kernel-dkms", ("535.1", "open", "package")),
        ("nvidia-tesla-470-kernel-dkms", ("535.1", "proprietary", "package")),
        ("nvidia-kernel-source-535-server-open", ("535.1", "open", "package")),
        ("libcuda1", ("", "", "")),
    ],
)
def test_a_packaged_driver(tree, name, expected):
    state = driver.survey({name: Package("535.1-0ubuntu1")}, tree({"proc/modules": "nouveau 1 0 - Live\n"}))
    assert (state.installed, state.module, state.origin, state.nouveau) == (*expected, True)


def ubuntu_packages(*described):
    """Each is a name, a version and what it depends on."""
    return {name: Package(version, depends=[[other] for other in needs]) for name, version, *needs in described}


@pytest.mark.parametrize(
    ("installed", "expected"),
    [
        (
            ubuntu_packages(
                ("nvidia-dkms-520-open", "525.147.05-0ubuntu2", "nvidia-dkms-535"),
                ("nvidia-dkms-535", "535.288.01-0ubuntu0", "dkms", "nvidia-firmware-535-535.288.01"),
            ),
            ("535.288.01", "proprietary"),
        ),
        (
            ubuntu_packages(
                ("nvidia-kernel-common-580-server", "580.126.20-0ubuntu0"),
                ("linux-modules-nvidia-580-server-open-generic", "6.8.0-90.91"),
            ),
            ("580.126.20", "open"),
        ),
        (
            ubuntu_packages(
                ("kmod-nvidia-570.1-5.14.0-427", "3:570.1-3"), ("kmod-nvidia-580.2-5.14.0-503", "3:580.2-3")
            ),
            ("580.2", "proprietary"),
        ),
    ],
    ids=["transitional", "prebuilt modules alone", "a module for each kernel"],
)
def test_the_drivers_version_is_that_of_the_package_that_really_has_it(tree, installed, expected):
    state = driver.survey(installed, tree())
    assert (state.installed, state.module, state.origin) == (*expected, "package")


def test_rpm_fusions_one_package_has_the_flavour_that_is_loaded(tree):
    root = tree({"proc/driver/nvidia/version": OPEN_BANNER})
    assert driver.survey({"akmod-nvidia": Package("3:580.95.05-1")}, root).module == "open"


@pytest.mark.parametrize(
    ("written", "address"),
    [("00000001:00:00.0", "0001:00:00.0"), ("3B:00.0", "0000:3b:00.0"), ("00010000:01:00.0", "10000:01:00.0")],
)
def test_a_pci_address_keeps_its_domain(written, address):
    assert pci_address(written) == address


def test_who_uses_the_gpu(tree):
    """alice's desktop and browser draw, her notebook computes, and she has a job in an ssh session too."""
    desktop, ssh = "0::/user.slice/user-1000.slice/user@1000.service/app.slice", "0::/user.slice/session-9.scope"
    names = ["Xorg", "nv-hostengine", "nvsm_core", "nvidia-persiste", "firefox", "notebook", "train", "top"]
    texts = {f"proc/{pid}/comm": name + "\n" for pid, name in enumerate(names, 1)}
    texts.update({"proc/5/cgroup": desktop, "proc/6/cgroup": desktop, "proc/7/cgroup": ssh})
    links = {f"proc/{pid}/fd/5": "/dev/nvidia0" for pid in range(1, 8)} | {"proc/6/fd/6": "/dev/nvidia-uvm"}
    running = [one._replace(uid=0) for one in processes.running(tree(texts, links))]
    sessions = [gpu_users.Session("c1", 120, "gdm", True), gpu_users.Session("2", 1000, "alice", False)]
    assert gpu_users.classify(running, sessions, True) == (["notebook (6)", "train (7)"], ["alice"], True)
    assert gpu_users.classify(running[:4], sessions[:1], True) == ([], [], True)
    assert gpu_users.classify(running[1:4], [], True) == ([], [], False)


def test_dpkgs_status_and_apts_sources(tree):
    status = (
        "Package: a\nStatus: hold ok installed\nArchitecture: amd64\nVersion: 1:2-3\nDepends: b:any (>= 1) | c, d\n"
        "Description: x\n Version: not this\n\n"
        "Package: a\nStatus: deinstall ok config-files\nArchitecture: i386\nVersion: 1\n"
    )
    root = tree(
        {
            "var/lib/dpkg/status": status,
            "var/lib/apt/extended_states": "Package: a\nArchitecture: amd64\nAuto-Installed: 1\n",
            "etc/apt/sources.list": "# deb http://off/ /\r\ndeb [arch=amd64 signed-by=/k] http://one/ /\r\n",
            "etc/apt/sources.list.d/b.sources": "URIs: http://two/\n\nEnabled: no\nURIs: http://off/\n",
        }
    )
    assert managers.present(apt_database.known(root)) == {
        "a": ("1:2-3", True, True, "installed", [["b", "c"], ["d"]], [], 0)
    }
    assert [source.url for source in apt_database.sources(root)] == ["http://one/", "http://two/"]


def test_an_environment_is_read_and_never_run(tree):
    site = "env/lib/python3.10/site-packages"
    info = "raise SystemExit\nbuild_info = {'cuda_version': '11.8', 'cudnn_version': '8', 'is_cuda_build': True}"
    root = tree(
        {
            "env/bin/python": "",
            "env/pyvenv.cfg": "home = /usr/bin",
            f"{site}/tensorflow/python/platform/build_info.py": info,
        }
    )
    with pytest.raises(Fault, match="has no framework"):
        environments.survey(root + "/env/bin/python", Account())
    tree({f"{site}/tensorflow-2.14.0.dist-info/METADATA": ""})
    found = environments.survey("~/env", Account("alice", root))
    assert (found.site, found.version, found.build.cuda) == (f"{root}/{site}", "2.14.0", "11.8")


def test_a_conda_environment_has_no_pyvenv_cfg(tree):
    site = "conda/lib/python3.10/site-packages"
    root = tree(
        {"conda/bin/python3.10": "", f"{site}/tensorflow-2.10.1.dist-info/METADATA": ""},
        {"conda/bin/python": "python3.10"},
    )
    assert environments.survey(root + "/conda", Account()).site == f"{root}/{site}"
