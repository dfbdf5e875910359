"""A host's packages and its files under /etc, /opt and /usr, to compare before an install and after the uninstall."""

import fnmatch
import json

# What may differ after an uninstall, beside the files of a dependency that apt upgraded. docs/uninstall.md agrees.
EXCEPTIONS = {
    "a system account that a package added": [
        *("/etc/passwd", "/etc/group", "/etc/shadow", "/etc/gshadow"),
        *("/etc/passwd-", "/etc/group-", "/etc/shadow-", "/etc/gshadow-"),
    ],
    "caches that package scripts rebuild": ["/etc/ld.so.cache", "/usr/lib/modules/*/modules.*"],
}

_LIST = r"""
import hashlib, json, os
found = {"/dev/null": "%o" % os.stat("/dev/null").st_mode}
for top in ("/etc", "/opt", "/usr"):
    for directory, folders, names in os.walk(top):
        for path in (os.path.join(directory, name) for name in folders + names):
            status = os.lstat(path)
            if os.path.islink(path):
                content = os.readlink(path)
            else:
                content = hashlib.sha1(open(path, "rb").read()).hexdigest() if os.path.isfile(path) else ""
            found[path] = "%o %d:%d %s" % (status.st_mode, status.st_uid, status.st_gid, content)
print(json.dumps(found))
"""


def take(host):
    files = json.loads(host.run("python3 -B -", stdin=_LIST.encode()))
    return {
        "packages": {**host.packages(), **host.rpms()},
        "manual": host.run("apt-mark showmanual").split(),
        "files": files,
    }


def _files_of(host, packages):
    listed = host.run(f"dpkg -L {' '.join(packages)}").splitlines() if packages else []
    return {*listed, *("/usr" + path for path in listed)}


def differences(host, before, exact=False):
    """What differs now, less the exceptions unless `exact`."""
    now = take(host)
    old, new = before["packages"], now["packages"]
    upgraded = [name for name in old.keys() & new.keys() if old[name] != new[name] and new[name][0].isdigit()]
    upgraded = [] if exact else upgraded
    found = [
        f"package {name}" for name in old.keys() | new.keys() if old.get(name) != new.get(name) and name not in upgraded
    ]
    found += [f"mark {name}" for name in set(before["manual"]) ^ set(now["manual"])]
    excused = _files_of(host, upgraded)
    patterns = [] if exact else [pattern for group in EXCEPTIONS.values() for pattern in group]
    for path in before["files"].keys() | now["files"].keys():
        differs = before["files"].get(path) != now["files"].get(path)
        if differs and path not in excused and not any(fnmatch.fnmatch(path, pattern) for pattern in patterns):
            found.append(path)
    return sorted(found)
