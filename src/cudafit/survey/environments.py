"""Python interpreters and environments, read as files. Nothing in them is run."""

import glob
import os
import pwd
import re
from typing import Dict, List, Optional, Tuple

from .. import frameworks
from ..fit.requirement import normal_name
from ..model import codec, versions
from ..model.findings import Fault
from ..model.host import Account, Environment
from ..model.words import Cause
from ..system import files, process, trust
from ..system.reader import disk

# A package's metadata, by its name and version. conda and the distributions often ship the older .egg-info.
METADATA = re.compile(r"([^/]+?)-(\d[^/-]*)(?:-py[^/]*)?\.(?:dist|egg)-info")


def distributions(site: str) -> Dict[str, str]:
    """List the name and version of everything installed in a site-packages directory. A .dist-info counts first."""
    entries = [path for kind in ("egg", "dist") for path in disk.glob(f"{glob.escape(site)}/*.{kind}-info")]
    matches = (METADATA.fullmatch(os.path.basename(path)) for path in entries)
    return {normal_name(match.group(1)): match.group(2) for match in matches if match}


def system_pythons(root: str = "") -> Dict[str, str]:
    """List the distribution's interpreters, the default first. uv needs 3.8, and before 3.10 their distutils."""
    by_version = {}
    for path in [disk.realpath(root + "/usr/bin/python3")] + sorted(disk.glob(root + "/usr/bin/python3.*")):
        match = re.search(r"/python(3\.\d+)$", path)
        version = match.group(1) if match else ""
        has_distutils = disk.glob(f"{root}/usr/lib*/python{version}/distutils/dist.py")
        if versions.within(version, "3.8" if has_distutils else "3.10"):
            by_version[version] = path
    return by_version


def sites(python: str, account: Account) -> List[str]:
    """List where an interpreter looks for packages, in its order."""
    real = disk.realpath(python)
    version = re.search(r"python(3\.\d+)$", real)
    library = "/lib/python" + (version.group(1) if version else "3.*")
    top, base = (glob.escape(os.path.dirname(os.path.dirname(path))) for path in (python, real))
    settings = files.read(os.path.dirname(os.path.dirname(python)) + "/pyvenv.cfg")
    patterns = [f"{top}{library}/site-packages"] if settings else []
    if not settings or re.search(r"include-system-site-packages\s*=\s*true", settings, re.I):
        patterns += [f"{glob.escape(account.home)}/.local{library}/site-packages"] if account.home else []
        patterns += [f"{base}{library}/site-packages", f"{base}/local{library}/dist-packages"]
        patterns += [f"{base}/lib/python3/dist-packages"]
    # conda links lib/python3.1 to lib/python3.10.
    matching = [site for pattern in patterns for site in sorted(disk.glob(pattern))]
    return [site for site in matching if not disk.islink(os.path.dirname(site))]


def interpreter(python: str, account: Account) -> str:
    """Return the path of an interpreter that is named by that, or by its environment's. Raises if there is none."""
    path = account.home + python[1:] if python.startswith("~/") else python
    if disk.isdir(path):
        path = os.path.join(path, "bin", "python")
    if account.closed and os.geteuid() == 0 and path.startswith(account.home + "/"):
        evidence = f"Root may not read {account.home}, in which {path} lies."
        raise Fault(Cause.BAD_REQUEST, evidence, f"Log in as {account.name}, and run the doctor or site.yml.")
    if not disk.isfile(path):
        raise Fault(
            Cause.BAD_REQUEST, f"There is no interpreter at {path}.", "Give the path of an environment's python."
        )
    return path


def find(
    python: str, account: Account, only: Optional[str] = None, to_examine: bool = False
) -> Tuple[str, Optional[Environment]]:
    """Return the interpreter's path, and its environment if that has a framework.

    One that is only `to_examine` need not be one that a stack can be fitted to.
    """
    path = interpreter(python, account)
    top, searched = os.path.dirname(os.path.dirname(path)), sites(path, account)
    for name, framework in (frameworks.IN_PYTHON if to_examine else frameworks.ALL).items():
        for site in searched if only in (None, name) else []:
            read = framework.examinable if to_examine else framework.installed
            installed = read(site, distributions(site))
            if installed:
                conda = top if disk.isdir(top + "/conda-meta") and site.startswith(top + "/") else ""
                exposure = trust.exposure(path) or trust.exposure(site)
                version, build = installed
                return path, Environment(path, site, _owner(site, account), version, build, name, conda, exposure)
    return path, None


def survey(python: str, account: Account) -> Environment:
    """Read a user's environment, or raise if it has no framework."""
    if account.closed and os.geteuid() == 0:
        return codec.load(Environment, process.as_user(account.name, lambda: survey(python, account)))
    path, environment = find(python, account)
    if environment is None:
        fix = f"Install one of {', '.join(frameworks.ALL)} there with pip, or name a version to get a new environment."
        raise Fault(
            Cause.BAD_REQUEST, f"The environment of {path} has no framework that cudafit can fit a stack to.", fix
        )
    return environment


def _owner(site: str, account: Account) -> str:
    try:
        return pwd.getpwuid(disk.stat(site).st_uid).pw_name
    except KeyError:
        return account.name
