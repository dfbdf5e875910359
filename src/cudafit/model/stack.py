"""A stack: one framework with its environment, its CUDA toolkit and its cuDNN, as the ledger records it."""

from typing import Dict, List, NamedTuple, Optional, Union

from .codec import Rest, omitting


class WheelFile(NamedTuple):
    name: str
    version: str
    sha256: str
    size: int
    rest: Rest = Rest()


class CondaFile(NamedTuple):
    name: str
    version: str
    build: str
    sha256: str
    size: int
    file: str = ""  # its place in the channel
    rest: Rest = Rest()


class Part(NamedTuple):
    """A toolkit or a cuDNN."""

    source: str
    version: str
    packages: Dict[str, str]  # an empty version leaves the choice to the package manager
    wheels: List[WheelFile]
    conda: List[CondaFile] = []
    bundled: bool = False  # the framework requires it as wheels, so it comes with the environment
    asked: str = ""  # cudafit_source when it was chosen, or `repair`
    kind: str = ""  # cudafit_toolkit when it was chosen
    rest: Rest = omitting("conda", "bundled", "asked", "kind")


class Interpreter(NamedTuple):
    source: str  # host or conda
    version: str
    path: str
    rest: Rest = Rest()


class StackEnvironment(NamedTuple):
    """A stack's Python environment. The fields after `owner` are set only for one that cudafit builds."""

    ours: bool
    path: str
    site: str
    owner: str
    python: Interpreter = Interpreter("", "", "")
    requirements: List[str] = []
    bounds: List[str] = []  # on the packages that the framework needs
    inherited: bool = False  # from an account that is gone
    rest: Rest = omitting("python", "requirements", "bounds", "inherited")


class Hook(NamedTuple):
    """The file in an environment that makes its framework load the stack's libraries."""

    path: str
    owner: str
    conda: str = ""  # the root of a conda environment, which gets activation scripts too
    rest: Rest = omitting("conda")


class StackNeeds(NamedTuple):
    driver: str
    cudnn_min: str
    cudnn_below: str
    rest: Rest = Rest()


class Stack(NamedTuple):
    name: str
    framework: str  # as name==version
    version: str
    asked: List[str]  # the other requirements that have led to it
    cuda: str
    libraries: Dict[str, Union[str, int]]  # the number after `.so.` of each
    needs: StackNeeds
    python: str
    home: str
    environment: StackEnvironment
    hook: Optional[Hook]
    wsl: bool
    memory_growth: bool
    toolkit: Part
    cudnn: Part
    requirement: str = ""  # the one that gives exactly this build
    module: Optional[str] = None  # its file for Lmod
    kernel: Optional[str] = None  # its directory for Jupyter
    rest: Rest = Rest()

    @property
    def parts(self) -> List[Part]:
        return [self.toolkit, self.cudnn]

    def entry(self) -> object:
        """Return the item of cudafit_frameworks that means exactly this stack."""
        if self.environment.ours:
            return self.requirement or self.framework
        return {"python": self.python}

    def is_fitted_like(self, other: "Stack") -> bool:
        """Say whether two records differ in nothing but how they were asked for."""
        return self._replace(asked=[]) == other._replace(asked=[])
