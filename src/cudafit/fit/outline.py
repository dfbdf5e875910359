"""The decisions of a plan that need no source's index: the GPUs, the releases and what becomes of the driver."""

import functools
from typing import Dict, NamedTuple, Sequence

from ..model import versions
from ..model.host import Environment, Host
from ..model.ledger import Ledger
from ..model.matrix import Matrix
from ..model.request import Request
from . import driver, hardware, releases
from .driver import Decision
from .hardware import Card
from .releases import Chooser, Wanted


class Outline(NamedTuple):
    cards: Sequence[Card]
    stacks: Sequence[Wanted]
    driver: Decision


def decide(
    request: Request, host: Host, environments: Dict[str, Environment], ledger: Ledger, matrix: Matrix
) -> Outline:
    """Choose the releases, and the driver that serves both them and the stacks that stay."""
    cards = hardware.identify(host.gpus, matrix)
    of_gpus = hardware.driver_need(cards, matrix)
    check_driver = functools.partial(driver.check_stack, request, host, of_gpus)
    may_replace_driver = request.reboot or bool(request.branch)
    stacks = releases.choose(
        request, ledger, Chooser(host, environments, cards, matrix, check_driver, may_replace_driver)
    )
    floors = [wanted.needs.driver_least for wanted in stacks]
    if not request.prune:
        floors += [stack.needs.driver for stack in ledger.stacks if of_gpus.admits(stack.needs.driver + ".999")]
    need = of_gpus._replace(least=versions.newest(of_gpus.least, *floors))
    return Outline(cards, stacks, driver.decide(request, host, need))
