"""The compute capability of a GPU that is known only by what people or lspci call it."""

import re
from typing import Dict, List

from ..model import versions
from ..model.matrix import Matrix

_VENDOR_WORDS = r"\b(NVIDIA|CORPORATION|GEFORCE|TESLA|QUADRO)\b"
_CHIP = re.compile(r"\b((?:G[FKMPVAHB]|TU|AD)\d{3})[A-Z]{0,4}\b", re.I)
# What lspci and nvidia-smi -L put around a name. Their hex digits would pass for an A2, an A10 or a B100.
_SURROUNDINGS = re.compile(
    r"^(?:[0-9a-f]{4,8}:)?[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]\s+(?:[^:]*:\s)?|^GPU \d+:|\((?:rev |prog-if |UUID:)[^)]*\)",
    re.I,
)


def plain(text: str) -> str:
    """Take the name out of a line of lspci or nvidia-smi -L."""
    return " ".join(_SURROUNDINGS.sub("", text.strip()).replace("_", " ").split())


def key(name: str) -> str:
    """Spell a product's name as gpu_models.yml does: GeForce GTX 1080 Ti gives GTX1080TI."""
    return re.sub(r"[^A-Z0-9]", "", re.sub(_VENDOR_WORDS, "", name.upper()))


def chip(text: str) -> str:
    """Return the chip that a text names, such as GP102, or nothing."""
    match = _CHIP.search(text)
    return match.group(1).upper() if match else ""


def of_device(device: str, matrix: Matrix) -> str:
    """Look up a PCI device id, such as 1b06."""
    return str(matrix.pci_devices[max(first for first in matrix.pci_devices if first <= device)])


def _listed(word: str, table: Dict[str, str]) -> List[str]:
    return sorted((capability for capability, words in table.items() if word in words.split()), key=versions.key)


def capabilities(text: str, matrix: Matrix) -> List[str]:
    """List what a name may stand for, oldest first. NVIDIA has sold a few names with chips of two generations."""
    device = re.search(r"\b10de:([0-9a-f]{4})\b|\bDevice ([0-9a-f]{4})$", plain(text), re.I)
    if device:
        return [of_device((device.group(1) or device.group(2)).lower(), matrix)]
    name, models = plain(text), matrix.gpu_models
    by_chip = _listed(chip(name), models.chips)
    product = key(re.sub(r".*\[|\].*", "", name))
    spellings = [series + product for series in ("", "RTX", "GTX", "GT")]
    by_product = next(filter(None, (_listed(one, models.products) for one in spellings)), [])
    by_pattern = [str(capability) for pattern, capability in matrix.gpu_names if re.search(str(pattern), name, re.I)]
    return [one for one in by_chip if one in by_product] or by_chip or by_product or by_pattern[:1]
