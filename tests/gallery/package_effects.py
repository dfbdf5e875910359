"""Runs on a gallery host after dpkg or dnf, and leaves the files that the real packages and DKMS would."""

import glob
import os
import re
import shutil
import subprocess

if shutil.which("dnf"):
    names = subprocess.check_output(
        ["rpm", "-qa", "--qf", r"%{NAME}-%{VERSION}-%{RELEASE}.%{ARCH}\n"], text=True
    ).split()
    image, headers, has_dkms = "kernel-core-", "kernel-devel-", any(name.startswith("kmod-nvidia") for name in names)
else:
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", r"${db:Status-Status} ${Package}\n"], text=True)
    names = re.findall(r"^installed (\S+)", listing, re.M)
    image, headers, has_dkms = "linux-image-", "linux-headers-", any(name.startswith("nvidia-dkms") for name in names)

for path in glob.glob("/boot/vmlinuz-*"):
    os.unlink(path)
shutil.rmtree("/usr/lib/modules", ignore_errors=True)
for release in (name[len(image) :] for name in names if re.match(image + r"\d", name)):
    has_headers = headers + release in names
    is_prebuilt = any(re.fullmatch(f"linux-modules-nvidia-.*-{re.escape(release)}", name) for name in names)
    os.makedirs(f"/usr/lib/modules/{release}/{'build' if has_headers else ''}")
    with open(f"/boot/vmlinuz-{release}", "w"), open(f"/usr/lib/modules/{release}/modules.dep", "w") as index:
        index.write("kernel/nvidia.ko:\n" if is_prebuilt or (has_dkms and has_headers) else "")
