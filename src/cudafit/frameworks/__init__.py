"""The frameworks that cudafit serves. Ansible ships a host only what is imported, so each is named here."""

import re
from typing import Dict

from ..model.codec import Json
from ..model.matrix import Matrix, parse_matrix
from . import torch_index
from .base import Framework
from .ctranslate2 import CTranslate2
from .cuda import Cuda
from .cupy import Cupy
from .jax import Jax
from .onnxruntime import OnnxRuntime
from .tensorflow import TensorFlow
from .torch import Torch

# An environment that has several counts as the first one's.
ALL = {framework.name: framework for framework in (TensorFlow(), Torch(), Jax())}
# Python packages that need CUDA's libraries, and get a stack as a framework does.
LIBRARIES = {library.name: library for library in (OnnxRuntime(), Cupy(13), Cupy(12), Cupy(11), CTranslate2())}
CUDA = Cuda()
# All that an environment can hold.
IN_PYTHON: Dict[str, Framework] = {**ALL, **LIBRARIES}
# All that a stack can be made for.
SERVED: Dict[str, Framework] = {**IN_PYTHON, CUDA.name: CUDA}


def of(requirement: str) -> Framework:
    """Return the framework of one of cudafit's own requirements, such as torch==2.8.0."""
    return SERVED[re.split(r"[^\w-]", requirement)[0]]


def matrix_of(document: Json) -> Matrix:
    """Read a document in the shape of matrix.yml, which has the releases of each of them."""
    matrix = parse_matrix(document, {name: framework.table for name, framework in SERVED.items()})
    for version, on_pypi in matrix.releases[Torch.name].items():
        on_pypi.extend(torch_index.builds(version, on_pypi, matrix.torch_index))
    return matrix
