import re
from pathlib import Path

import pytest

from cudafit import frameworks
from cudafit.controller import matrix
from cudafit.fit import hardware
from cudafit.frameworks import tensorflow
from cudafit.model import versions
from cudafit.model.findings import Fault
from cudafit.model.host import Gpu
from cudafit.model.matrix import Build
from tests.support.planning import MATRIX, ROWS

PCI_IDS = Path("/usr/share/misc/pci.ids")
# The first letters of a chip's name, and the compute capabilities of such chips.
CHIPS = {
    "GF": "2.0",
    "GK": "3.0 3.5 3.7",
    "GM": "5.0 5.2",
    "GP": "6.0 6.1",
    "GV": "7.0",
    "TU": "7.5",
    "GA": "8.0 8.6",
    "AD": "8.9",
    "GH": "9.0",
    "GB": "10.0 12.0",
}


def test_every_series_from_2_4_to_2_22_has_a_row():
    assert {versions.minor(version) for version in ROWS["tensorflow"]} >= {f"2.{minor}" for minor in range(4, 23)}


@pytest.mark.skipif(not PCI_IDS.exists(), reason="pci.ids is not installed")
def test_the_device_ranges_agree_with_pci_ids():
    nvidia = re.search(r"^10de .*?(?=^\w)", PCI_IDS.read_text(errors="replace"), re.M | re.S).group()
    devices = re.findall(rf"^\t(\w{{4}})  ({'|'.join(CHIPS)})\d{{3}}\w* \[(.*)\]", nvidia, re.M)
    devices = [row for row in devices if "Switch" not in row[2]]
    assert len(devices) > 600
    assert [
        row for row in devices if hardware.capability(Gpu("", device=row[0]), MATRIX) not in CHIPS[row[1]].split()
    ] == []


@pytest.mark.parametrize(
    ("name", "capability"),
    {
        "NVIDIA GeForce RTX 5060 Ti": "12.0",
        "NVIDIA RTX PRO 6000 Blackwell": "12.0",
        "NVIDIA H100 80GB HBM3": "9.0",
        "NVIDIA RTX 5000 Ada Generation": "8.9",
        "NVIDIA L40S": "8.9",
        "NVIDIA RTX A6000": "8.6",
        "NVIDIA A10G": "8.6",
        "NVIDIA A100-SXM4-40GB": "8.0",
        "Quadro RTX 5000": "7.5",
        "NVIDIA T1000": "7.5",
        "GeForce GTX 1660 SUPER": "7.5",
        "Tesla P100-PCIE-16GB": "6.0",
        "TITAN X (Pascal)": "6.1",
        "GeForce GTX TITAN X": "5.2",
        "Tesla K40m": "3.5",
    }.items(),
)
def test_product_names(name, capability):
    assert hardware.capability(Gpu(name), MATRIX) == capability


def test_a_build_that_names_no_version_is_read_from_its_headers():
    texts = {
        tensorflow.BUILD_INFO: "build_info = collections.OrderedDict([('is_cuda_build', True)])",
        tensorflow.CUDA_CONFIG[0]: '#define TF_CUDA_VERSION "12.5.1"\n#define TF_CUFFT_VERSION "11"\n'
        "#define TF_CUDA_COMPUTE_CAPABILITIES 60, 89, 90\n",
        tensorflow.CUDNN_HEADER: "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 10\n#define CUDNN_PATCHLEVEL 0\n",
    }
    expected = Build("12.5", "9.10.0", [60, 89, 90], 90, {"cudart": "12.5.1", "cufft": "11"})
    assert frameworks.ALL["tensorflow"].read(lambda name: texts.get(name, "")) == expected
    assert frameworks.ALL["tensorflow"].read(lambda name: texts.get(name, "").replace("True", "False")) is None


def test_a_copy_saved_on_windows_reads_the_same(tmp_path):
    copy = tmp_path / "matrix.yml"
    copy.write_bytes(b"\xef\xbb\xbf" + matrix.SHIPPED.read_bytes().replace(b"\n", b"\r\n"))
    assert matrix.load(str(copy)) == MATRIX


@pytest.mark.parametrize(
    ("old", "new"), [('cuda: "12.3"', "cuda: 12.3"), ("generations:", "generation:"), ("systems:", "[")]
)
def test_a_damaged_copy_is_refused(tmp_path, old, new):
    (tmp_path / "matrix.yml").write_text(matrix.SHIPPED.read_text().replace(old, new))
    with pytest.raises(Fault, match=r"matrix\.yml"):
        matrix.load(str(tmp_path / "matrix.yml"))
