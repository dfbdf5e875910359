"""The decisions of a plan that need no source's index: the GPUs, the releases and what becomes of the driver."""

import functools
from typing import Dict, NamedTuple, Optional, Sequence

from ..model import versions
from ..model.host import Environment, Host
from ..model.ledger import Ledger
from ..model.matrix import Matrix
from ..model.request import Request
from . import driver, hardware, stacks
from .driver import Decision
from .hardware import Card
from .projects import Resolving
from .releases import Chooser
from .wanted import Wanted

_OLDEST_CUDA = "11"  # that the driver of a host with no stack must serve


class Outline(NamedTuple):
    cards: Sequence[Card]
    stacks: Sequence[Wanted]
    driver: Decision


def decide(
    request: Request,
    host: Host,
    environments: Dict[str, Environment],
    ledger: Ledger,
    matrix: Matrix,
    resolving: Optional[Resolving],
) -> Outline:
    """Choose the releases, and the driver that serves both them and the stacks that stay."""
    cards = hardware.identify(host.gpus, matrix)
    of_gpus = driver.with_module(hardware.driver_need(cards, matrix), request)
    check_driver = functools.partial(driver.check_stack, request, host, of_gpus)
    chooser = Chooser(request, host, cards, matrix, check_driver)
    chosen = stacks.choose(stacks.Stacks(chooser, environments, ledger.stacks, resolving), ledger)
    floors = [needs.driver_least for wanted in chosen for needs in wanted.members if not needs.compat]
    if not request.prune:
        staying = [member for stack in ledger.stacks if not stack.compat for member in stack.members()]
        floors += [member.needs.driver for member in staying if of_gpus.admits(member.needs.driver + ".999")]
    if not chosen:
        floors.append(matrix.cuda.least_driver[_OLDEST_CUDA])
    need = of_gpus._replace(least=versions.newest(of_gpus.least, *floors))
    return Outline(cards, chosen, driver.decide(request, host, need))
