"""The frameworks that cudafit serves. Ansible ships a host only what is imported, so each is named here."""

import re

from ..model.codec import Json
from ..model.matrix import Matrix, parse_matrix
from .base import Framework
from .jax import Jax
from .tensorflow import TensorFlow
from .torch import Torch

# An environment that has several counts as the first one's.
ALL = {framework.name: framework for framework in (TensorFlow(), Torch(), Jax())}


def of(requirement: str) -> Framework:
    """Return the framework of one of cudafit's own requirements, such as torch==2.8.0."""
    return ALL[re.split(r"\W", requirement)[0]]


def matrix_of(document: Json) -> Matrix:
    """Read a document in the shape of matrix.yml, which has the releases of each of them."""
    return parse_matrix(document, ALL)
