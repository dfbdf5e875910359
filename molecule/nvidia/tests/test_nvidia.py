def test_the_packages_of_the_manual_procedure_came_and_no_driver(machine):
    packages = machine.packages()
    assert packages["cuda-keyring"] == "1.1-1"
    assert packages["cuda-toolkit-12-3"] == "12.3.2-1"
    assert packages["libcudnn8"] == "8.9.7.29-1+cuda12.2"
    assert packages["cuda-toolkit-12-5"] == "12.5.1-1"
    assert packages["libcudnn9-cuda-12"] == "9.3.0.75-1"
    assert [name for name in packages if "nvidia" in name or "driver" in name] == []


def test_each_stack_loads_the_versions_that_it_was_built_with(machine):
    found = [
        [stack["libraries"][name]["version"] for name in ("cudart", "cudnn")] for stack in machine.report()["stacks"]
    ]
    assert found == [["12.3", "8.9.7"], ["12.5", "9.3.0"]]


def test_the_profile_names_the_first_stacks_toolkit(machine):
    told = machine.run(
        "echo $CUDA_HOME ${PATH%%:*} $LD_LIBRARY_PATH $TF_FORCE_GPU_ALLOW_GROWTH", user="alice", login=True
    )
    libraries = "/opt/cudafit/stacks/tensorflow-2.16.1/login"
    assert told.split() == ["/usr/local/cuda-12.3", "/usr/local/cuda-12.3/bin", libraries, "true"]


def test_apt_upgrade_takes_nothing_from_the_repository(machine):
    assert "NVIDIA" not in machine.run("apt-get -qq update && apt-get --simulate dist-upgrade")


def test_apt_knows_only_the_mirror(machine):
    assert "nvidia.com" not in machine.run("apt-get update --print-uris")


def test_a_converged_run_asks_the_mirror_nothing(scenario, machine):
    asked = scenario.mirror.requests()
    run = machine.play({**scenario.variables, "cudafit_verify": "never"})
    assert (run.returncode, run.changed, run.report["status"]) == (0, False, "unproven")
    assert scenario.mirror.requests() == asked


def test_a_removed_package_comes_back(scenario, machine):
    machine.run("apt-get -qq -y remove libcurand-12-3")
    run = machine.play({**scenario.variables, "cudafit_verify": "never"})
    assert [step["packages"] for step in run.report["steps"] if step["component"] == "toolkit"] == [
        ["cuda-toolkit-12-3"]
    ]
    assert "libcurand-12-3" in machine.packages()
