"""How each GPU is, as nvidia-smi tells it: its memory, its clocks, its links and its place in the fabric."""

import re
from concurrent.futures import ThreadPoolExecutor
from typing import Dict, List, NamedTuple, Sequence

from ..model.host import pci_address
from . import smi

Fields = Dict[str, List[str]]  # by their headings, as in ECC Errors/Volatile/DRAM Uncorrectable


class Condition(NamedTuple):
    """What a GPU or its driver does not report counts as sound."""

    address: str
    name: str = ""
    uncorrectable: int = 0  # ECC errors since the driver was loaded
    sram_is_worn: bool = False  # it has had more errors in its life than NVIDIA allows
    remap_is_pending: bool = False  # or a page's retirement, on a GPU before Ampere
    remap_has_failed: bool = False
    recovery: str = ""  # the action that the driver asks for
    slowdowns: Sequence[str] = ()
    lanes: int = 0
    most_lanes: int = 0
    saves_power: bool = False  # an idle GeForce, which may turn lanes off
    fabric_state: str = ""
    fabric_failure: str = ""
    links_up: int = 0
    links_down: Sequence[str] = ()
    has_no_link_up: bool = False
    has_mig: bool = False
    slices: Sequence[str] = ()  # their profiles


def _fields(section: str) -> Fields:
    """Read the indented lines of one GPU. Each MIG slice repeats its headings, so a field may have several values."""
    fields: Fields = {}
    headings: List[str] = []
    for indent, name, value in re.findall(r"^( +)(\S.*?)(?: +: (.*?))?[ \r]*$", section, re.M):
        headings[len(indent) // 4 - 1 :] = [name]
        if value and value not in ("N/A", "None", "Not Supported"):
            fields.setdefault("/".join(headings), []).append(value)
    return fields


def _by_uuid(listing: str) -> Dict[str, str]:
    """Split an answer that has a line for each GPU, with more below it."""
    return dict(re.findall(r"^GPU \d+: .*\(UUID: (\S+)\).*\n((?:(?!GPU \d).*\n)*)", listing + "\n", re.M))


def _condition(address: str, fields: Fields, links: Dict[str, str], slices: Dict[str, str]) -> Condition:
    def values(pattern: str) -> List[str]:
        return [value for name in fields if re.fullmatch(pattern, name) for value in fields[name]]

    def text(pattern: str) -> str:
        return "".join(values(pattern)[:1])

    def number(pattern: str) -> int:
        return max((int(digits) for value in values(pattern) for digits in re.findall(r"\d+", value)), default=0)

    its_links = links.get(text("GPU UUID"), "")
    failures = [status for status in values("Fabric/Status") if status != "Success"]
    failures += [summary for summary in values("Fabric/Health/Summary") if summary == "Unhealthy"]
    active = [name.rpartition("/")[2] for name in fields if name.startswith("Clocks") and fields[name] == ["Active"]]
    return Condition(
        address=pci_address(address),
        name=text("Product Name"),
        uncorrectable=number(r"(MIG Device/)?ECC Errors/Volatile/(.*Uncorrectable.*|Double Bit/Total)"),
        sram_is_worn=text("ECC Errors/Aggregate/SRAM Threshold Exceeded") == "Yes",
        remap_is_pending="Yes" in values("(Remapped Rows|Retired Pages)/Pending.*"),
        remap_has_failed=text("Remapped Rows/Remapping Failure Occurred") == "Yes",
        recovery=text("GPU Recovery Action"),
        slowdowns=[reason for reason in active if reason.startswith("HW ")],
        lanes=number("PCI/GPU Link Info/Link Width/Current"),
        most_lanes=number("PCI/GPU Link Info/Link Width/Max"),
        saves_power=text("Product Brand") == "GeForce" and number("Performance State") >= 5,
        fabric_state=text("Fabric/State"),
        fabric_failure=", ".join(failures),
        links_up=len(re.findall(r"Link \d+: \d", its_links)),
        links_down=re.findall(r"Link (\d+): <inactive>", its_links),
        has_no_link_up="all links are inactive" in its_links.lower(),
        has_mig=text("MIG Mode/Current") == "Enabled",
        slices=re.findall(r"^ +MIG (\S+)", slices.get(text("GPU UUID"), ""), re.M),
    )


def parse(everything: str, nvlinks: str = "", listing: str = "") -> List[Condition]:
    """Read the answers to `nvidia-smi -q`, `nvlink -s` and `-L`."""
    sections = re.findall(r"^GPU ([0-9A-Fa-f:]+\.\d)\s*\n((?:(?!GPU ).*\n)*)", everything + "\n", re.M)
    links, slices = _by_uuid(nvlinks), _by_uuid(listing)
    return [_condition(address, _fields(section), links, slices) for address, section in sections]


def survey() -> List[Condition]:
    """Ask the three questions side by side, as each may take half a minute."""
    with ThreadPoolExecutor() as pool:
        return parse(*(answer or "" for answer in pool.map(smi.ask, (smi.EVERYTHING, smi.NVLINKS, smi.LIST))))
