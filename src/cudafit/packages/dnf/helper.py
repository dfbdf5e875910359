"""Questions to dnf, which changes nothing for them. This file is passed as text to the Python that dnf itself runs on.

dnf's command cannot try a module stream without enabling it, nor simulate for an ordinary user. Its library can.
"""

import json
import os
import re
import sys
from typing import Any, Dict, List

MARK = "cudafit-dnf "
# These write files, or would apply the locks that the plan is about to replace.
_PLUGINS_OFF = ["versionlock", "subscription-manager", "product-id", "upload-profile", "nvidia"]
_OF_INTEREST = re.compile(
    r"cuda|nvidia|^libcu|^libnv|^kernel.*-(devel|modules)|^dkms$|^epel-release$"
    r"|^datacenter-gpu-manager|^nvlsm$|^infiniband-diags$"
)


def _base(dnf: Any, scratch: str, repositories: List[str]) -> Any:
    base = dnf.Base()
    conf = base.conf
    conf.read()
    conf.substitutions.update_from_etc("/")
    conf.cachedir = conf.persistdir = conf.logdir = scratch
    conf.reposdir = repositories
    conf.install_weak_deps = conf.clean_requirements_on_remove = False
    if "SSL_CERT_FILE" in os.environ:
        conf.sslcacert = os.environ["SSL_CERT_FILE"]
    base.init_plugins(_PLUGINS_OFF)
    base.pre_configure_plugins()
    base.read_all_repos()
    base.configure_plugins()
    for repository in base.repos.iter_enabled():
        repository.repo_gpgcheck = False  # it would ask to import a key. The real install checks
    return base


def _told(package: Any) -> Dict[str, Any]:
    facts = {"name": package.name, "version": package.evr, "architecture": package.arch}
    if package.installed:
        return facts
    sizes = {"download": package.downloadsize, "disk": package.installsize}
    where = {"repository": package.reponame, "url": package.remote_location() or ""}
    kind, digest = package.returnIdSum()
    return {**facts, **sizes, **where, "sha256": digest if kind == "sha256" else ""}


def _lock(dnf: Any, base: Any, locks: List[str]) -> None:
    """As the versionlock plugin does: an entry hides the other versions of its names, and one with ! hides itself."""
    everything = base.sack.query().available()
    locked = base.sack.query().filter(empty=True)
    for lock in locks:
        matching = dnf.subject.Subject(lock.lstrip("!")).get_best_query(base.sack, with_provides=False)
        if lock.startswith("!"):
            base.sack.add_excludes(matching.available())
        else:
            locked = locked.union(matching)
    base.sack.add_excludes(everything.filter(name=list({package.name for package in locked})).difference(locked))


def answer(dnf: Any, question: str, scratch: str, repositories: List[str], **given: Any) -> Any:
    """Answer one question with the real dnf."""
    base = _base(dnf, scratch, repositories)
    if question == "repositories":
        return {
            one.id: {"baseurl": list(one.baseurl), "list": one.metalink or one.mirrorlist or ""}
            for one in base.repos.iter_enabled()
        }
    for repository in base.repos.iter_enabled():
        repository.module_hotfixes = repository.module_hotfixes or question == "packages"  # those of every stream
    base.fill_sack(load_available_repos=question != "remove")
    if question == "packages":
        return [_told(one) for one in base.sack.query().available() if _OF_INTEREST.search(one.name)]
    if given.get("stream"):
        from dnf.module.module_base import ModuleBase

        ModuleBase(base).enable(["nvidia-driver:" + given["stream"]])
    _lock(dnf, base, given.get("locks", []))
    for spec in given["specs"]:
        base.remove(spec) if question == "remove" else base.install(spec)
    base.resolve(allow_erasing=True)
    # An upgrade is in both.
    coming, going = base.transaction.install_set, base.transaction.remove_set
    return {"install": list(map(_told, coming)), "remove": list(map(_told, going))}


if __name__ == "__main__":
    import dnf

    try:
        told = {"answer": answer(dnf, **json.loads(sys.argv[1]))}
    except dnf.exceptions.Error as error:
        told = {"error": " ".join(str(error).split()), "unreachable": isinstance(error, dnf.exceptions.RepoError)}
    print("\n" + MARK + json.dumps(told))
