"""The parsers on what real machines printed: `pytest tests/outside/test_recordings.py --recordings FOLDER`.

The folder has nvidia-smi/*.txt, as utkuozdemir/nvidia_gpu_exporter captures them, and logs/lspci*.
"""

import csv
import re
from pathlib import Path

import pytest

from cudafit.diagnose import errors, wear
from cudafit.diagnose.logs import scan
from cudafit.fit import gpu_names
from cudafit.model.host import Gpu, Host, pci_address
from cudafit.survey import conditions, smi
from tests.support.planning import MATRIX


@pytest.fixture
def recorded(request):
    folder = request.config.getoption("recordings") or pytest.skip("--recordings names no folder")

    def read(pattern):
        texts = {path.name: path.read_text() for path in sorted(Path(folder).glob(pattern))}
        assert texts
        return texts

    return read


def answers(capture, command):
    """What a command printed, idle and under load."""
    return re.findall(rf"^# \$ nvidia-smi {command}.*\n#+\n((?:(?!####).*\n)*)", capture, re.M)


def rows(answer):
    return list(csv.DictReader(answer.strip().splitlines(), skipinitialspace=True))


def test_each_gpus_name_gives_the_capability_that_its_driver_reports(recorded):
    for capture in recorded("nvidia-smi/*.txt").values():
        (gpu, *_) = rows(answers(capture, "--query-gpu")[0])
        assert gpu_names.capabilities(gpu["name"], MATRIX) == [gpu["compute_cap"]]
        assert gpu_names.of_device(gpu["pci.device_id"][2:6].lower(), MATRIX) == gpu["compute_cap"]
        assert smi.parse_addresses(gpu["pci.bus_id"] + "\r\n") == [gpu["pci.bus_id"][4:].lower()]


def test_mig_slices_and_memory_holders(recorded):
    for name, capture in recorded("nvidia-smi/*.txt").items():
        (listing,) = answers(capture, "-L")
        assert len(smi.parse_mig_slices(listing)) == listing.count("  MIG ")
        assert bool(smi.parse_mig_slices(listing)) == ("mig" in name)
        for processes in map(rows, answers(capture, "--query-compute-apps")):
            asked = "".join(
                f"{one['pid']}, {one['used_gpu_memory [MiB]']}, {one['process_name']}\n" for one in processes
            )
            assert len(smi.parse_memory_holders(asked)) == len(processes)


def test_a_healthy_machines_output_is_no_fault_and_xid_119_is_one(recorded):
    for capture in recorded("nvidia-smi/*.txt").values():
        assert scan.findings([capture.encode()]) == []
    for log in recorded("logs/*xid-119*").values():
        assert errors.of_text(log) == "gpu-hardware-fault"


def test_a_cloud_nodes_gpus_keep_their_own_addresses(recorded):
    for listing in recorded("logs/lspci*").values():
        lines = re.findall(r"^.*3D controller.*$", listing, re.M)
        assert len({pci_address(line.split()[0]) for line in lines}) == len(lines) > 0
        assert {gpu_names.capabilities(line, MATRIX)[0][0] for line in lines} == {"8"}


def wear_of(everything, links, listing="", **facts):
    (condition,) = conditions.parse(everything, links, listing)
    machine = Host("ubuntu:24.04", gpus=[Gpu(condition.name, condition.address)], **facts)
    return [(one.cause, one.severity) for one in wear.findings(machine, [condition])]


def test_every_machine_is_sound_idle_and_under_load(recorded):
    states = 0
    for name, capture in recorded("nvidia-smi/*.txt").items():
        (links,), (listing,) = answers(capture, "nvlink -s"), answers(capture, "-L")
        for everything in answers(capture, "-q"):
            (condition,) = conditions.parse(everything, links, listing)
            assert (condition.lanes, len(condition.slices)) == (16, listing.count("  MIG "))
            assert condition.links_up == links.count("GB/s")
            assert wear_of(everything, links, listing, switches=4 * bool(re.search("h[12]00", name))) == []
            states += 1
    assert states == 20


@pytest.mark.parametrize(
    ("pattern", "value", "finding", "machines"),
    [
        (r"Volatile\s+(?:.*\n){0,4}? +DRAM Uncorrectable +: ", "2", ("ecc-uncorrectable", "error"), 5),
        (r"Remapped Rows\s+(?:.*\n){0,5}? +Pending +: ", "Yes", ("row-remap-pending", "warning"), 3),
        (r"Remapping Failure Occurred +: ", "Yes", ("row-remap-failed", "error"), 3),
        (r"GPU Recovery Action +: ", "Drain and Reset", ("gpu-needs-reset", "error"), 10),
        (r"HW Slowdown +: ", "Active", ("gpu-slowdown", "warning"), 10),
        (r"Link Width\s+Max.*\s+Current +: ", "4x", ("pcie-link-narrow", "warning"), 10),
        (r"Fabric\s+State +: (?=Completed)", "Not Started", ("fabric-not-ready", "error"), 4),
        (r"Fabric\s+State +: Completed\s+Status +: ", "Timeout", ("fabric-not-ready", "error"), 4),
        (r"Link 7: ", "<inactive>", ("nvlink-down", "error"), 2),
    ],
)
def test_each_fault_is_found_where_a_recording_is_edited_to_show_it(recorded, pattern, value, finding, machines):
    found = []
    for capture in recorded("nvidia-smi/*.txt").values():
        texts = [answers(capture, "-q")[-1], *answers(capture, "nvlink -s")]
        edited = [re.sub(f"({pattern})(?!N/A).*", rf"\g<1>{value}", text) for text in texts]
        if edited != texts:
            found.append(wear_of(*edited))
    assert found == [[finding]] * machines
