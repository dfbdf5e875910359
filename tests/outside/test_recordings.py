"""The parsers on what real machines printed: `pytest tests/outside/test_recordings.py --recordings FOLDER`.

The folder has nvidia-smi/*.txt, as utkuozdemir/nvidia_gpu_exporter captures them, and logs/lspci*.
"""

import csv
import re
from pathlib import Path

import pytest

from cudafit.diagnose import errors
from cudafit.diagnose.logs import scan
from cudafit.fit import gpu_names
from cudafit.model.host import pci_address
from cudafit.survey import smi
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
