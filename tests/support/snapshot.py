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

EXCUSED = [pattern for group in EXCEPTIONS.values() for pattern in group]
_LIST = r"""
import hashlib, json, os, sys
found = {"/dev/null": "%o" % os.stat("/dev/null").st_mode}
HASHES = "/var/tmp/snapshot-hashes.json"
hashes = json.load(open(HASHES)) if os.path.exists(HASHES) else {}
is_first = not hashes
for top in ("/etc", "/opt", "/usr", *sys.argv[1:]):
    for directory, folders, names in os.walk(top):
        for path in (os.path.join(directory, name) for name in folders + names):
            status = os.lstat(path)
            if os.path.islink(path):
                content = os.readlink(path)
            elif os.path.isfile(path):
                key = "%s %d" % (path, status.st_ctime_ns)
                content = hashes[key] = hashes.get(key) or hashlib.sha1(open(path, "rb").read()).hexdigest()
            else:
                content = ""
            found[path] = "%o %d:%d %s" % (status.st_mode, status.st_uid, status.st_gid, content)
if is_first:
    json.dump(hashes, open(HASHES, "w"))
print(json.dumps(found))
"""


def take(host, *more):
    """`more` are further directories."""
    files = json.loads(host.run(f"python3 -B - {' '.join(more)}", stdin=_LIST.encode()))
    return {
        "more": more,
        "packages": {**host.packages(), **host.rpms()},
        "manual": host.run("apt-mark showmanual").split(),
        "files": files,
    }


def _files_of(host, packages):
    listed = host.run(f"dpkg -L {' '.join(packages)}").splitlines() if packages else []
    return {*listed, *("/usr" + path for path in listed)}


def differences(host, before, exact=False):
    """What differs now, less the exceptions unless `exact`."""
    now = take(host, *before["more"])
    old, new = before["packages"], now["packages"]
    upgraded = [name for name in old.keys() & new.keys() if old[name] != new[name] and new[name][0].isdigit()]
    upgraded = [] if exact else upgraded
    found = [
        f"package {name}" for name in old.keys() | new.keys() if old.get(name) != new.get(name) and name not in upgraded
    ]
    found += [f"mark {name}" for name in set(before["manual"]) ^ set(now["manual"])]
    excused = _files_of(host, upgraded)
    patterns = [] if exact else EXCUSED
    for path in before["files"].keys() | now["files"].keys():
        differs = before["files"].get(path) != now["files"].get(path)
        if differs and path not in excused and not any(fnmatch.fnmatch(path, pattern) for pattern in patterns):
            found.append(path)
    return sorted(found)
