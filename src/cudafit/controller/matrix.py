"""Loading the version matrix."""

import functools
import hashlib
from pathlib import Path

import yaml

from .. import frameworks
from ..fit.needs import builds
from ..model.codec import Json
from ..model.findings import Fault
from ..system import files

SHIPPED = Path(__file__).parent.parent / "matrix.yml"
GPU_MODELS = SHIPPED.with_name("gpu_models.yml")
_PARTS = (
    "systems",
    "keys",
    "cuda",
    "generations",
    "pci_devices",
    "gpu_names",
    "driver",
    "tensorflow_rules",
    "tensorflow",
)
_ROW = ("cuda", "cudnn", "sm", "ptx", "libraries", "python", "download", "disk")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_FIX = "Start from a copy of cudafit's own matrix.yml, and quote every version."


@functools.cache
def code(path: str = "") -> str:
    """Tells one version of the matrix and of cudafit's code from another."""
    own = [*SHIPPED.parent.glob("[a-z]*/**/*.py"), SHIPPED, GPU_MODELS]
    digest = hashlib.sha256(files.read_bytes(str(Path(path).expanduser())))
    for file in sorted(own):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def load(path: str = "") -> Json:
    file = Path(path).expanduser() if path else SHIPPED
    try:
        matrix = yaml.load(file.read_bytes(), _LOADER)
    except (OSError, yaml.YAMLError) as error:
        raise Fault("bad-request", f"The matrix {file} cannot be read: {' '.join(str(error).split())}.", _FIX) from None
    missing = [part for part in _PARTS if not isinstance(matrix, dict) or not matrix.get(part)]
    if missing:
        raise Fault("bad-request", f"The matrix {file} lacks {', '.join(missing)}.", _FIX)
    for name in frameworks.ALL:
        if name not in matrix:  # a copy from before cudafit served it
            matrix.update({part: value for part, value in load().items() if part in (name, name + "_rules")})
        for version in matrix[name]:
            for row in builds(matrix, name, version):
                _check(row, version, file)
    return {"gpu_models": yaml.load(GPU_MODELS.read_bytes(), _LOADER), **matrix}


def for_planning(path: str = "") -> Json:
    """The matrix with the version of the code, by which a plan sees whether an installed health check is current."""
    return {**load(path), "code": code(path)}


def _check(row: Json, version: str, file: Path) -> None:
    whole = isinstance(row, dict) and all(name in row for name in _ROW)
    if not whole or not all(isinstance(text, str) for text in [version, row["cuda"], row["cudnn"], *row["python"]]):
        raise Fault("bad-request", f"Row {version} of {file} needs {', '.join(_ROW)}, with versions as text.", _FIX)
