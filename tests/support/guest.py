"""A Debian 12 guest with a real kernel, under qemu's software emulation and OVMF."""

import json
import shutil
import subprocess
import time

from . import disguises
from .hosts import KEY, SSH_OPTIONS, Host, free_port, process_start, stop

GATEWAY = "10.0.2.2"  # this machine's loopback, as qemu shows it
_NETWORK = "[Match]\nName=e*\n[Network]\nDHCP=ipv4\n"
_GRUB = """search --no-floppy --label guest --set root
linux /vmlinuz root=LABEL=guest rw console=ttyS0 mitigations=off
initrd /initrd.img
boot
"""
# qemu has no NVIDIA device, so one is put on the bus after udev's work. nouveau loads unless it is blacklisted.
_GPU = """[Unit]
Before=ssh.service
[Service]
Type=oneshot
ExecStart=/bin/mount --bind /srv/pci /sys/bus/pci/devices
ExecStart=/sbin/modprobe --use-blacklist nouveau
[Install]
WantedBy=multi-user.target
"""
# Compiling the driver takes hours under emulation, so DKMS's `make` runs on a native host with the same headers.
_MAKE = """#!/bin/bash
case "$PWD $*" in *clean*) ;; /var/lib/dkms/*)
    set -o pipefail
    there="rm -rf $PWD; mkdir -p $PWD && cd $PWD && tar -x && make $(printf '%q ' "$@") >&2"
    tar -c . | ssh {options} -i /root/key -p {port} root@{gateway} "$there && tar -c *.ko" | tar -xm
    exit ;;
esac
exec /usr/bin/make.distrib "$@"
"""


class Guest(Host):
    def build(self, native):
        """From the files of a `native` test host, which then gets every kernel's headers to compile with."""
        self.destroy()
        root = self.directory / "root"
        root.mkdir(parents=True)
        native.install("udev", "initramfs-tools", "zstd", "build-essential", "python3-numpy", "mokutil")
        native.write("/etc/initramfs-tools/conf.d/small", "MODULES=list\nCOMPRESSLEVEL=1\n")
        native.write("/etc/initramfs-tools/modules", "virtio_pci\nvirtio_blk\next4\ncrc32c_generic\n")
        # The point release's kernel, so that the security archive has a later one.
        native.install("linux-image-amd64/bookworm", "shim-signed", "grub-efi-amd64-signed")
        native.run("apt-get clean")
        port = native.record["port"]
        ssh = f"ssh {SSH_OPTIONS} -i {KEY} -p {port} root@127.0.0.1"
        subprocess.run(f"{ssh} tar -c --one-file-system -C / . | tar -xp -C {root}", shell=True, check=True)
        subprocess.run(["chroot", root, "dpkg-divert", "--quiet", "--local", "--rename", "/usr/bin/make"], check=True)
        device = {"vendor": "0x10de", "class": "0x030000", "device": "0x" + disguises.GTX_1080_TI}
        for name, text in {
            "etc/ssh/sshd_config.d/test.conf": "AuthorizedKeysFile /etc/key\n",
            "etc/systemd/network/all.network": _NETWORK,
            "etc/systemd/system/gpu.service": _GPU,
            "etc/resolv.conf": "nameserver 10.0.2.3\n",
            "root/key": KEY.read_text(),
            "usr/bin/make": _MAKE.format(options=SSH_OPTIONS, port=port, gateway=GATEWAY),
            **{f"srv/pci/0000:3b:00.0/{name}": value for name, value in device.items()},
        }.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        (root / "root/key").chmod(0o600)
        (root / "usr/bin/make").chmod(0o755)
        subprocess.run(["systemctl", "--quiet", "--root", root, "enable", "gpu", "systemd-networkd"], check=True)
        self._make_disks(root)
        native.install("linux-headers-amd64", "linux-headers-$(ls /lib/modules)")
        return self

    def _make_disks(self, root):
        (self.directory / "grub.cfg").write_text(_GRUB)
        for command in (
            "mke2fs -q -t ext4 -L guest -d root disk 8G",
            "mformat -C -T 65536 -i esp ::",
            "mmd -i esp ::EFI ::EFI/BOOT ::EFI/debian",
            "mcopy -i esp root/usr/lib/shim/shimx64.efi.signed ::EFI/BOOT/BOOTX64.EFI",
            "mcopy -i esp root/usr/lib/grub/x86_64-efi-signed/grubx64.efi.signed ::EFI/BOOT/grubx64.efi",
            "mcopy -i esp grub.cfg ::EFI/debian",
        ):
            subprocess.run(command.split(), cwd=self.directory, check=True)
        shutil.rmtree(root)

    def boot(self, secure=False):
        """With `secure`, the firmware has Microsoft's keys and enforces them."""
        if (self.directory / "record.json").exists():
            self.run("sync")
            stop(self.record)
        shutil.copy(f"/usr/share/OVMF/OVMF_VARS_4M{'.ms' if secure else ''}.fd", self.directory / "variables")
        port = free_port()
        command = (
            "qemu-system-x86_64 -machine q35,smm=on -accel tcg -cpu Nehalem -smp 2 -m 3G -display none "
            "-serial file:boot.log -global driver=cfi.pflash01,property=secure,value=on "
            "-drive if=pflash,format=raw,readonly=on,file=/usr/share/OVMF/OVMF_CODE_4M.secboot.fd "
            "-drive if=pflash,format=raw,file=variables -drive if=virtio,format=raw,file=esp "
            "-drive if=virtio,format=raw,cache=unsafe,file=disk -device virtio-rng-pci "
            f"-netdev user,id=net,ipv6=off,hostfwd=tcp:127.0.0.1:{port}-:22 -device virtio-net-pci,netdev=net,romfile="
        )
        child = subprocess.Popen(command.split(), cwd=self.directory, stdin=subprocess.DEVNULL, start_new_session=True)
        record = {"pid": child.pid, "started": process_start(child.pid), "port": port}
        (self.directory / "record.json").write_text(json.dumps(record))
        deadline = time.time() + 900
        while self.attempt("test ! -e /run/nologin").returncode:
            assert child.poll() is None and time.time() < deadline, (self.directory / "boot.log").read_bytes()[-3000:]
            time.sleep(2)
        return self

    def connection(self, user="admin"):
        return {**super().connection(user), "ansible_timeout": 120}
