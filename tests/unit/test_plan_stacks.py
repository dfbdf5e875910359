import random

import pytest

from cudafit.model import codec, versions
from cudafit.model.findings import Fault
from cudafit.model.host import Account, Disk, Driver, Environment, Source
from cudafit.model.matrix import Build
from cudafit.system import paths
from tests.support.carrying_out import applied
from tests.support.nvidia_packages import CUDNN_8_FOR_11, CUDNN_8_FOR_12
from tests.support.nvidia_packages import Package as Stanza
from tests.support.planning import (
    MATRIX,
    NVIDIA,
    ROWS,
    FakeIndex,
    host,
    packages,
    pins,
    plan,
)

TF, OLD, NEW = "tensorflow==2.16.1", "tensorflow==2.14.1", "tensorflow==2.18.1"
DEBIAN = [
    Stanza("nvidia-cuda-toolkit", "11.8.89~11.8.0-5~deb12u1", ["libcuda1"]),
    Stanza("libcuda1", "535.261.03-1"),
    *(Stanza(name, "11.8") for name in ("libcudart11.0", "libcublas11", "libcupti11.8", "libnvrtc11.2")),
]


def libraries(made):
    return packages(made, "toolkit") + packages(made, "cudnn")


@pytest.mark.parametrize(
    ("framework", "expected"),
    [
        (TF, ["cuda-toolkit-12-3", "libcudnn8=8.9.7.29-1+cuda12.2"]),
        (OLD, ["cuda-toolkit-11-8", "libcudnn8=8.9.7.29-1+cuda11.8"]),
        (NEW, ["cuda-toolkit-12-5", "libcudnn9-cuda-12=9.3.0.75-1"]),
    ],
)
def test_nvidias_packages_and_the_pin_that_keeps_cudnn(framework, expected):
    made = plan(host(), framework)
    assert libraries(made) == expected
    assert f"Pin: version {expected[1].partition('=')[2]}\nPin-Priority: 990" in pins(made)
    assert [step["component"] for step in made["steps"]] == ["repository", "toolkit", "cudnn", "framework", "profile"]


def test_the_runtime_toolkit():
    made = plan(host(), TF, toolkit="runtime")
    assert packages(made, "toolkit") == ["cuda-libraries-12-3", "cuda-nvcc-12-3", "cuda-cupti-12-3"]


def test_a_1080_ti_never_gets_cudnn_9_11():
    made = plan(host("GTX 1080 Ti"), "tensorflow==2.22.0", driver="skip")
    assert packages(made, "cudnn") == ["nvidia-cudnn-cu12==9.10.2.21"]
    assert packages(plan(host("A100"), "tensorflow==2.22.0"), "cudnn") == ["libcudnn9-cuda-12=9.11.0.98-1"]


def test_blackwell_gets_libraries_that_have_its_kernels():
    made = plan(host("RTX 5090"), "tensorflow==2.20.0", driver="skip")
    assert {"nvidia-cuda-runtime-cu12==12.9.79", "nvidia-cudnn-cu12==9.29.0.40"} <= set(libraries(made))


def test_a_repository_that_starts_at_12_5_without_cudnn_8():
    index = FakeIndex(nvidia=[stanza for stanza in NVIDIA if "12-3" not in stanza.name and stanza.name != "libcudnn8"])
    made = plan(host(system="ubuntu:24.04"), TF, index=index, source="nvidia")
    assert libraries(made) == ["cuda-toolkit-12-5", "nvidia-cudnn-cu12==8.9.7.29"]
    assert "nvidia has no libcudnn8" in made["steps"][2]["reason"]
    assert made["work"]["profile"]["loader"][0]["content"].endswith("\n/opt/cudafit/stacks/tensorflow-2.16.1/lib64\n")


def test_two_stacks_that_want_two_builds_of_libcudnn8():
    assert packages(plan(host(), OLD, TF), "cudnn") == ["libcudnn8=8.9.7.29-1+cuda11.8", "nvidia-cudnn-cu12==8.9.7.29"]


def test_the_admins_own_cudnn_stays_and_is_pinned():
    made = plan(host(packages={"libcudnn8": "8.6.0.163-1+cuda11.8"}), TF)
    assert packages(made, "cudnn") == ["nvidia-cudnn-cu12==8.9.7.29"]
    assert "Package: libcudnn8*\nPin: version 8.6.0.163-1+cuda11.8" in pins(made)
    assert "libcudnn8" not in made["ledger"]["packages"]


def test_a_toolkit_installed_by_hand_is_not_overwritten():
    made = plan(host(toolkit_directories=["/usr/local/cuda-12.3"]), TF)
    assert {step["source"] for step in made["steps"] if step["component"] == "toolkit"} == {"wheels"}


def test_several_gpus_get_nccl():
    assert packages(plan(host("A100", "A100"), TF), "toolkit") == ["cuda-toolkit-12-3", "nvidia-nccl-cu12==2.19.3"]


def test_debians_toolkit_never_brings_a_driver():
    made = plan(host(system="debian:12", wsl=True), OLD, index=FakeIndex(distro=DEBIAN), source="distro")
    assert {"libcudart11.0", "libcupti11.8", "nvidia-cuda-nvcc-cu11==11.8.89"} <= set(packages(made, "toolkit"))
    assert not {"libcuda1", "nvidia-cuda-toolkit"} & set(made["ledger"]["packages"])
    assert "would bring parts of a driver (libcuda1)" in made["steps"][1]["reason"]


def test_debians_full_toolkit_beside_debians_driver():
    machine = host("A100", system="debian:12", packages={"libcuda1": "535.261.03-1"})
    machine = machine._replace(driver=Driver("535.261.03", "535.261.03", "proprietary", "package"))
    made = plan(machine, OLD, index=FakeIndex(distro=DEBIAN), source="distro")
    assert libraries(made) == ["nvidia-cuda-toolkit", "nvidia-cudnn-cu11==8.7.0.84"]


def test_a_silent_source_is_passed_over_only_under_auto():
    made = plan(host(), TF, index=FakeIndex(down=["nvidia"]), toolkit="runtime")
    assert [(found["cause"], found["severity"]) for found in made["findings"]] == [("source-unreachable", "warning")]
    assert "repository" not in made["work"]
    with pytest.raises(Fault, match="nvidia is down"):
        plan(host(), TF, index=FakeIndex(down=["nvidia"]), source="nvidia")


def test_the_admins_own_entry_for_the_repository_is_used_as_it_is():
    entry = Source("/etc/apt/sources.list", "http://developer.download.nvidia.com/compute/cuda/repos/ubuntu2204/x86_64")
    made = plan(host(sources=[entry]), TF)
    assert made["work"]["repository"]["keyring"] is None
    assert [text["path"] for text in made["work"]["repository"]["files"]] == [paths.PINS]
    assert "Package: *" not in pins(made)


def test_a_local_repo_file_is_judged_by_its_content():
    made = plan(host(), TF, index=FakeIndex(local=[CUDNN_8_FOR_12]), source="wheels", cudnn_local_repo="/local.deb")
    assert packages(made, "cudnn") == ["libcudnn8=8.9.7.29-1+cuda12.2"]
    assert packages(made, "repository") == ["cudnn-local-repo"]
    with pytest.raises(Fault, match=r"holds libcudnn8 8\.9\.7\.29-1\+cuda11\.8.*for CUDA 12"):
        plan(host(), TF, index=FakeIndex(local=[CUDNN_8_FOR_11]), cudnn_local_repo="/local.deb")


def test_old_releases_get_a_python_and_bounds_that_fit():
    (stack,) = plan(host(pythons={"3.12": "/usr/bin/python3.12"}), "tensorflow==2.7.1")["verify"]
    assert (stack["environment"]["python"]["source"], stack["environment"]["python"]["version"]) == ("conda", "3.9")
    assert {"numpy<2", "protobuf<3.21"} <= set(stack["environment"]["bounds"])


@pytest.mark.parametrize("release", ["2.20.0", "2.21.0", "2.22.0", "2.22.1"])
def test_tensorflow_gets_no_numpy_that_breaks_its_import(release):
    (stack,) = plan(host(), "tensorflow==" + release, source="wheels")["verify"]
    assert "numpy<2.6" in stack["environment"]["bounds"]


def test_tensorflow_2_4_takes_cuda_11_0_alone():
    assert libraries(plan(host(), "tensorflow==2.4.1")) == [
        "cudatoolkit==11.0.3",
        "nvidia-cuda-nvcc-cu11==11.8.89",
        "cudnn==8.0.5.39",
    ]
    with pytest.raises(Fault, match="conda is down"):
        plan(host(), "tensorflow==2.4.1", index=FakeIndex(down=["conda"]))
    focal = [Stanza("cuda-toolkit-11-0", "11.0.3-1"), Stanza("libcudnn8", "8.0.5.39-1+cuda11.0"), *NVIDIA]
    made = plan(host(system="ubuntu:20.04"), "tensorflow==2.4.1", index=FakeIndex(nvidia=focal))
    assert libraries(made) == ["cuda-toolkit-11-0", "libcudnn8=8.0.5.39-1+cuda11.0"]


def theirs(build, owner="alice"):
    found = Environment(
        "/home/alice/env/bin/python", "/home/alice/env/site", owner, "2.99.0.dev1", codec.load_optional(Build, build)
    )
    return {"python": found.python}, host(environments={found.python: found})


def test_an_environment_goes_by_its_own_build_info():
    entry, machine = theirs(
        {name: ROWS["tensorflow"]["2.18.1"][name] for name in ("cuda", "cudnn", "sm", "ptx", "libraries")}
    )
    made = plan(machine, entry)
    assert libraries(made) == ["cuda-toolkit-12-5", "libcudnn9-cuda-12=9.3.0.75-1"]
    assert made["verify"][0]["hook"] is None
    assert not any(tree.startswith("/home") for tree in made["ledger"]["trees"])
    assert plan(machine, entry, adopt=True)["verify"][0]["hook"]["owner"] == "alice"
    with pytest.raises(Fault, match="Root runs nothing that a user can write"):
        plan(machine._replace(account=Account("root")), entry)


def test_a_cpu_only_environment_is_refused():
    entry, machine = theirs(None)
    with pytest.raises(Fault) as refusal:
        plan(machine, entry)
    assert refusal.value.cause == "cpu-only-build"


@pytest.mark.parametrize(
    ("facts", "variables", "cause"),
    [
        (
            {"disks": {"prefix": Disk("/opt", 10**9), "system": Disk("/", 10**12), "package_cache": Disk("/", 10**12)}},
            {},
            "disk-full",
        ),
        ({}, {"packages": ["no-such-package>=1"]}, "bad-request"),
        ({}, {"require_gpu": True}, "gpu-missing"),
        ({}, {"profile": "user"}, "bad-request"),
        ({"architecture": "ppc64le"}, {}, "unsupported-os"),
        ({"prefix_entries": ["/opt/cudafit/tools"]}, {}, "bad-request"),
    ],
)
def test_refusals(facts, variables, cause):
    with pytest.raises(Fault) as refusal:
        plan(host(**facts), TF, **variables)
    assert refusal.value.cause == cause


def test_a_bare_name_stays_at_its_first_release(monkeypatch):
    newest = max(ROWS["tensorflow"], key=versions.key)
    machine, ledger = applied(host(), plan(host(), "tensorflow"))
    releases = MATRIX.releases["tensorflow"]
    monkeypatch.setitem(releases, "2.99.0", releases[newest])
    assert plan(machine, "tensorflow", ledger=ledger)["stacks"][0]["framework"] == "tensorflow==" + newest
    assert plan(machine, ledger=ledger)["stacks"][0]["framework"] == "tensorflow==" + newest
    assert plan(host(), "tensorflow")["stacks"][0]["framework"] == "tensorflow==2.99.0"


def test_the_ledger_keeps_a_source_until_another_is_named():
    machine, ledger = applied(host(), plan(host(), TF, index=FakeIndex(down=["nvidia"])))
    assert plan(machine, TF, ledger=ledger)["steps"] == []
    assert packages(plan(machine, TF, ledger=ledger, source="nvidia"), "toolkit") == ["cuda-toolkit-12-3"]


def test_a_stack_goes_only_with_prune():
    machine, ledger = applied(host(), plan(host(), TF, NEW))
    assert "removal" not in plan(machine, NEW, ledger=ledger)["work"]
    going = packages(plan(machine, NEW, ledger=ledger, prune=True), "removal")
    assert {"cuda-toolkit-12-3", "libcudnn8", "/opt/cudafit/envs/tensorflow-2.16.1"} <= set(going)
    assert not {"cuda-toolkit-12-5", "cuda-keyring", "/opt/cudafit/tools", paths.PINS} & set(going)


def test_every_plan_fits_its_gpus_and_converges():
    chance, planned = random.Random(2), 0
    caps = {
        "K80": ("8.8", 470),
        "GTX 980": ("9.11", 580),
        "V100": ("9.11", 580),
        "T4": None,
        "H100": None,
        "B200": None,
    }
    for _ in range(300):
        gpus = chance.sample(sorted(caps), chance.randint(0, 2))
        frameworks = ["tensorflow==" + version for version in chance.sample(sorted(ROWS["tensorflow"]), 2)]
        variables = {
            "source": chance.choice(["auto", "nvidia", "wheels"]),
            "toolkit": chance.choice(["full", "runtime"]),
        }
        before = host(*gpus, wsl=chance.random() < 0.2)
        try:
            made = plan(before, *frameworks, **variables)
        except Fault:
            continue
        planned += 1
        for stack in made["verify"]:
            row = ROWS["tensorflow"][stack["version"]]
            assert versions.within(stack["toolkit"]["version"], row["cuda"], str(versions.major(row["cuda"]) + 1))
            assert versions.within(stack["cudnn"]["version"], row["cudnn"], str(versions.major(row["cudnn"]) + 1))
            if not before.wsl and gpus:
                assert versions.within(made["driver"]["version"], stack["needs"]["driver"])
            for cudnn_below, branch in filter(None, map(caps.get, gpus)):
                assert versions.within(stack["cudnn"]["version"], "0", cudnn_below)
                assert before.wsl or versions.major(made["driver"]["version"]) <= branch
        machine, ledger = applied(before, made)
        index = FakeIndex()
        again = plan(machine, *frameworks, ledger=ledger, index=index, **variables)
        assert (again["steps"], again["ledger"], index.asked) == ([], None, []), (gpus, frameworks, variables)
    assert planned > 100


@pytest.mark.parametrize(
    ("variables", "cached", "directory"),
    [
        ({}, [], "login"),
        ({"source": "nvidia"}, ["/lib/x86_64-linux-gnu/libcudnn.so.8"], "login"),
        ({}, ["/usr/local/cuda/lib64/libcudnn.so.8"], "cudnn"),
        ({"prefix": "/data/#1"}, [], "lib64"),
    ],
)
def test_the_profile_hides_no_wheels_library_or_warns(variables, cached, directory):
    made = plan(
        host(loader_cache={"libcudnn.so.8": cached}), TF, **{"source": "wheels", "toolkit": "runtime", **variables}
    )
    assert [path.rpartition("/")[2] for path in made["work"]["profile"]["libraries"]] == [directory]
    assert [found["cause"] for found in made["findings"]] == ([] if directory == "login" else ["profile-shadows"])
