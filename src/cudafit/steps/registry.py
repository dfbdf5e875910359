"""The components, in the order in which their roles run."""

from typing import List

from .base import Component
from .cdi import Cdi
from .compiler import Compiler
from .containers import Containers
from .cudnn import Cudnn
from .dcgm import Dcgm
from .driver import Driver
from .fabric import Fabric
from .framework import Framework
from .health import Health
from .profile import Profile
from .repository import Repository
from .settings import Settings
from .subnet import Subnet
from .toolkit import Toolkit

ALL: List[Component] = [
    Repository(),
    Settings(),
    Subnet(),
    Driver(),
    Fabric(),
    Dcgm(),
    Toolkit(),
    Cudnn(),
    Compiler(),
    Containers(),
    Cdi(),
    Framework(),
    Profile(),
    Health(),
]


def names() -> List[str]:
    """Name the components, in the order in which their roles run."""
    return [component.name for component in ALL]


def in_planning_order() -> List[Component]:
    """List the components by their stage."""
    return sorted(ALL, key=lambda component: component.stage)
