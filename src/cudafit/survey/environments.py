"""Python interpreters and environments, read as files. Nothing in them is run."""

import glob
import os
import pwd
import re
from typing import Dict, List, Optional, Tuple

from .. import frameworks
from ..fit.requirement import normal_name
from ..model import versions
from ..model.findings import Fault
from ..model.host import Account, Environment
from ..system import files, process, trust


def distributions(site: str) -> Dict[str, str]:
    """The name and version of everything installed in a site-packages directory."""
    found = (os.path.basename(path)[: -len(".dist-info")] for path in glob.glob(glob.escape(site) + "/*.dist-info"))
    return {normal_name(name): version for name, _, version in (entry.rpartition("-") for entry in found)}


def system_pythons(root: str = "") -> Dict[str, str]:
    """The distribution's interpreters by version, the default first. uv needs 3.8, and before 3.10 their distutils."""
    found = {}
    for path in [os.path.realpath(root + "/usr/bin/python3")] + sorted(glob.glob(root + "/usr/bin/python3.*")):
        match = re.search(r"/python(3\.\d+)$", path)
        version = match.group(1) if match else ""
        has_distutils = glob.glob(f"{root}/usr/lib*/python{version}/distutils/dist.py")
        if versions.within(version, "3.8" if has_distutils else "3.10"):
            found[version] = path
    return found


def _sites(python: str, account: Account) -> List[str]:
    """Where an interpreter looks for packages, in its order."""
    real = os.path.realpath(python)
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
    sites = [site for pattern in patterns for site in sorted(glob.glob(pattern))]
    return [site for site in sites if not os.path.islink(os.path.dirname(site))]


def find(python: str, account: Account, only: Optional[str] = None) -> Tuple[str, Optional[Environment]]:
    """The interpreter's path, and its environment if that has a framework."""
    path = account.home + python[1:] if python.startswith("~/") else python
    if os.path.isdir(path):
        path = os.path.join(path, "bin", "python")
    if account.closed and os.geteuid() == 0 and path.startswith(account.home + "/"):
        evidence = f"Root may not read {account.home}, in which {path} lies."
        raise Fault("bad-request", evidence, f"Log in as {account.name}, and run the doctor or site.yml.")
    if not os.path.isfile(path):
        raise Fault("bad-request", f"There is no interpreter at {path}.", "Give the path of an environment's python.")
    top, sites = os.path.dirname(os.path.dirname(path)), _sites(path, account)
    for name, framework in frameworks.ALL.items():
        for site in sites if only in (None, name) else []:
            found = framework.installed(site, distributions(site))
            if found:
                conda = top if os.path.isdir(top + "/conda-meta") and site.startswith(top + "/") else ""
                exposure = trust.exposure(path) or trust.exposure(site)
                return path, Environment(path, site, _owner(site, account), *found, name, conda, exposure)
    return path, None


def survey(python: str, account: Account) -> Environment:
    if account.closed and os.geteuid() == 0:
        return Environment(*process.as_user(account.name, lambda: survey(python, account)))
    path, found = find(python, account)
    if found is None:
        fix = f"Install one of {', '.join(frameworks.ALL)} there with pip, or name a version to get a new environment."
        raise Fault("bad-request", f"The environment of {path} has no framework that cudafit can fit a stack to.", fix)
    return found


def _owner(site: str, account: Account) -> str:
    try:
        return pwd.getpwuid(os.stat(site).st_uid).pw_name
    except KeyError:
        return account.name
