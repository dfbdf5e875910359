"""Real systemd hosts for tests: a Debian base from mmdebstrap, an overlay for each host, systemd-nspawn and sshd."""

import contextlib
import fcntl
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
STATE = Path(os.environ.get("TEST_HOSTS_DIR", "/var/tmp/cudafit-tests"))
KEY = STATE / "ssh-key"
# On every test host NVIDIA's server is this loopback address, so no test ever reaches the real one.
NVIDIA_ADDRESS = "127.0.77.1"
SSH_OPTIONS = "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR -o IdentitiesOnly=yes"
BASE_PACKAGES = "systemd,systemd-sysv,dbus,openssh-server,python3,python3-apt,sudo,ca-certificates,iproute2,kmod,procps"


@contextlib.contextmanager
def locked(name):
    STATE.mkdir(parents=True, exist_ok=True)
    with open(STATE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def base(release):
    path = STATE / "bases" / release
    with locked("bases"):
        if not KEY.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", KEY], check=True)
        if not path.exists():
            partial = path.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.parent.mkdir(exist_ok=True)
            components = "main,contrib,non-free"
            if release != "bullseye":
                components += ",non-free-firmware"
            options = ["--quiet", "--variant=minbase", "--format=directory", f"--components={components}"]
            subprocess.run(["mmdebstrap", *options, f"--include={BASE_PACKAGES}", release, partial], check=True)
            for user in ("admin", "alice"):
                subprocess.run(["chroot", partial, "useradd", "-m", "-s", "/bin/bash", "-p", "*", user], check=True)
            partial.rename(path)
    return path


def gateway(number):
    return f"198.51.100.{4 * number + 1}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def process_start(pid):
    """Tells a process from a later one with the same id. None once it has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields[19]


def children(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()]


def stop(record):
    """End the process group whose leader `record` names by its id and start time, if that still runs."""
    for ending in (signal.SIGTERM, signal.SIGKILL):
        if process_start(record["pid"]) == record["started"]:
            os.killpg(record["pid"], ending)
        for _ in range(300):
            if process_start(record["pid"]) != record["started"]:
                return
            time.sleep(0.1)


class Host:
    """`admin` may use sudo, and `alice` is an ordinary user."""

    ansible = Path(sys.executable).with_name("ansible-playbook")

    def __init__(self, name, **settings):
        """`settings` are further variables of Ansible's process."""
        self.name, self.settings = name, settings
        self.directory = STATE / "hosts" / name

    @property
    def record(self):
        return json.loads((self.directory / "record.json").read_text())

    @property
    def address(self):
        return self.record.get("address", "127.0.0.1")

    def _isolate(self, number):
        """A network namespace whose one link ends at this machine, at `gateway(number)`. It has no route beyond."""
        space, address = "cudafit-" + self.name, f"198.51.100.{4 * number + 2}"
        for command in (
            f"netns add {space}",
            f"link add cudafit{number} type veth peer name eth0 netns {space}",
            f"address add {gateway(number)}/30 dev cudafit{number}",
            f"link set cudafit{number} up",
            f"-n {space} address add {address}/30 dev eth0",
            f"-n {space} link set eth0 up",
            f"-n {space} link set lo up",
        ):
            subprocess.run(["ip", *command.split()], check=True)
        return address, ["nsenter", f"--net=/run/netns/{space}"]

    def create(self, release="bookworm", system=None, isolated=None, home=None, like=None):
        """`system`, such as ubuntu:22.04, is what the host's os-release claims.

        `isolated` is the number of its network, where it is to reach nothing else. `home` is mounted as alice's.
        `like` is a host whose files it starts from, and which is shut down for that.
        """
        self.destroy()
        lower, port = base(release), free_port()
        if like:
            stop(like.record)
            lower = f"{like.directory}/upper:{like.record['lower']}"
        address, enter = ("127.0.0.1", []) if isolated is None else self._isolate(isolated)
        for name in ("upper", "work", "root"):
            (self.directory / name).mkdir(parents=True)
        texts = {
            "etc/ssh/sshd_config.d/test.conf": f"Port {port}\nListenAddress {address}\nAuthorizedKeysFile /etc/key\n",
            "etc/key": KEY.with_suffix(".pub").read_text(),
            "etc/sudoers.d/admin": "admin ALL=(ALL) NOPASSWD: ALL\n",
            "etc/hostname": self.name + "\n",
            "etc/hosts": f"127.0.0.1 localhost {self.name}\n{NVIDIA_ADDRESS} developer.download.nvidia.com\n",
            "etc/ssl/certs/ca-certificates.crt": Path("/etc/ssl/certs/ca-certificates.crt").read_text(),
            "etc/apt/apt.conf.d/99-test": 'APT::Periodic::Enable "0";\n',
            "etc/dpkg/dpkg.cfg.d/test": "force-unsafe-io\n",
        }
        if system:
            texts["usr/lib/os-release"] = 'ID={}\nVERSION_ID="{}"\n'.format(*system.split(":"))
        for name, text in texts.items():
            (self.directory / "upper" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.directory / "upper" / name).write_text(text)
        # The mount is in a namespace of its own, so it ends with the host. Status 133 asks for a reboot.
        boot = (
            f"mount -t overlay overlay -o lowerdir={lower},upperdir=upper,workdir=work,volatile root && trap : TERM && "
            f"while systemd-nspawn -q -D root -M {self.name} --register=no --keep-unit --resolv-conf=copy-host "
            + (f"--bind={home}:/home/alice " if home else "")
            + "--timezone=off --console=passive -b; [ $? = 133 ]; do :; done"
        )
        with open(self.directory / "boot.log", "w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            child = subprocess.Popen(
                [*enter, "unshare", "--mount", "sh", "-c", boot], cwd=self.directory, start_new_session=True, **streams
            )
        record = {"pid": child.pid, "started": process_start(child.pid), "port": port, "address": address}
        (self.directory / "record.json").write_text(json.dumps({**record, "lower": str(lower)}))
        for _ in range(200):
            if self.attempt("test ! -e /run/nologin").returncode == 0:
                return self
            if child.poll() is not None:
                break
            time.sleep(0.2)
        raise RuntimeError(f"{self.name} did not boot: {(self.directory / 'boot.log').read_text()}")

    def cut_power(self):
        """End all of its processes at once. A host that is made `like` it is the same machine, started again."""
        pid = self.record["pid"]
        for nspawn in children(pid) if process_start(pid) == self.record["started"] else []:
            for init in children(nspawn):
                os.kill(init, signal.SIGKILL)
        stop(self.record)

    def destroy(self):
        if (self.directory / "record.json").exists():
            self.cut_power()
        if Path("/run/netns/cudafit-" + self.name).exists():
            subprocess.run(["ip", "-n", "cudafit-" + self.name, "link", "delete", "eth0"])
            subprocess.run(["ip", "netns", "delete", "cudafit-" + self.name], check=True)
        shutil.rmtree(self.directory, ignore_errors=True)

    def ssh(self, user, *options):
        login = ["-i", KEY, "-p", str(self.record["port"]), f"{user}@{self.address}"]
        return ["ssh", "-F", "/dev/null", *SSH_OPTIONS.split(), *options, *login]

    def attempt(self, command, user="root", stdin=b"", login=False):
        command = f"bash -lc {shlex.quote(command)}" if login else command
        done = subprocess.run([*self.ssh(user), command], input=stdin, capture_output=True)
        return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())

    def run(self, command, **options):
        done = self.attempt(command, **options)
        assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        return done.stdout.strip()

    def write(self, path, content, mode="644", user="root"):
        content = content.encode() if isinstance(content, str) else content
        parent, path = shlex.quote(os.path.dirname(path)), shlex.quote(path)
        self.run(f"mkdir -p {parent} && cat > {path} && chmod {mode} {path}", stdin=content, user=user)

    def exists(self, path):
        return self.attempt(f"test -e {shlex.quote(path)} -o -L {shlex.quote(path)}").returncode == 0

    def install(self, *packages):
        options = "-qq -y --no-install-recommends"
        self.run(f"apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get {options} install {' '.join(packages)}")

    def add_checkout(self, directory):
        left_out = [
            f"--exclude={name}" for name in (".venv*", ".git", ".ansible", ".*_cache", "__pycache__", "reports")
        ]
        tree = subprocess.run(["tar", "-c", *left_out, "."], cwd=CHECKOUT, capture_output=True, check=True).stdout
        self.run("mkdir -p {0} && tar -x -C {0}".format(shlex.quote(directory)), stdin=tree)

    def add_cudafit(self):
        """The `cudafit` command, for every user."""
        self.install("python3-yaml", "python3-jinja2", "python3-packaging")
        pack = ["tar", "-c", "--exclude=__pycache__", "cudafit"]
        source = subprocess.run(pack, cwd=CHECKOUT / "src", capture_output=True, check=True).stdout
        self.run("cd /usr/lib/python3/dist-packages && tar -x && python3 -m compileall -q cudafit", stdin=source)
        script = "#!/usr/bin/python3 -B\nfrom cudafit.controller.cli.main import main\nraise SystemExit(main())\n"
        self.write("/usr/local/bin/cudafit", script, "755")

    def packages(self):
        """Each package that dpkg has on record, with its state and version."""
        listing = self.run("dpkg-query -W -f '${Package} ${db:Status-Status} ${Version}\\n'")
        rows = (line.split() for line in listing.splitlines())
        return {row[0]: row[2] if row[1] == "installed" else row[1] for row in rows if row[1] != "not-installed"}

    def rpms(self):
        listing = self.run("! command -v rpm > /dev/null || rpm -qa --qf '%{NAME}-%{VERSION}-%{RELEASE} %{VERSION}\\n'")
        return dict(line.split() for line in listing.splitlines())

    def connection(self, user="admin"):
        return {
            "ansible_host": self.address,
            "ansible_port": self.record["port"],
            "ansible_user": user,
            "ansible_ssh_private_key_file": str(KEY),
            "ansible_ssh_common_args": SSH_OPTIONS,
        }

    def playbook_command(self, playbook, variables, *arguments, user="admin", beside=()):
        inventory = {"all": {"hosts": {one.name: {**one.connection(user), **variables} for one in [self, *beside]}}}
        (self.directory / "inventory.json").write_text(json.dumps(inventory))
        reports = f"cudafit_report_dir={self.directory}"
        return [self.ansible, "-i", self.directory / "inventory.json", playbook, "-e", reports, *arguments]

    def play(self, variables=None, *arguments, playbook="site.yml", user="admin", beside=(), checkout=CHECKOUT):
        """Run a playbook of a checkout against this host. The result also has the host's `report` and `changed`.

        The hosts `beside` it are in the same run, and `reports` has the entries of all.
        """
        (self.directory / "report.json").unlink(missing_ok=True)
        command = self.playbook_command(playbook, variables or {}, *arguments, user=user, beside=beside)
        done = subprocess.run(
            command,
            cwd=checkout,
            env={**ansible_environment(), "ANSIBLE_CONFIG": f"{checkout}/ansible.cfg", **self.settings},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        print(done.stdout)
        done.report, done.reports = self.report(), json.loads((self.directory / "report.json").read_text())["hosts"]
        # A test host has no compiler, so nearly every first install warns of that. Those warnings are kept apart.
        findings = done.report["findings"]
        of_tools = [one for one in findings if (one["cause"], one["severity"]) == ("build-tools-missing", "warning")]
        done.causes = [one["cause"] for one in findings if one not in of_tools]
        done.lacking_tools = [one["stack"] for one in of_tools]
        done.changed = done.stdout.count(" changed=0 ") <= len(beside)
        return done

    def uninstall(self, *arguments, variables=None, **options):
        return self.play(variables, *arguments, playbook="playbooks/uninstall.yml", **options)

    def report(self):
        return json.loads((self.directory / "report.json").read_text())["hosts"][self.name]


def ansible_environment():
    """This process's environment, less molecule's settings and less what slows each start of Ansible."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "PYTHONDONT"))}
    return {**kept, "ANSIBLE_CONFIG": str(CHECKOUT / "ansible.cfg"), "ANSIBLE_NOCOLOR": "1"}


def run_locally(playbook, inventory, *arguments):
    """Run a playbook with no test host, and raise if it fails. The playbook must install nothing."""
    command = [Host.ansible, playbook, "-c", "local", "-i", inventory, *arguments]
    subprocess.run(command, cwd=CHECKOUT, env=ansible_environment(), stdin=subprocess.DEVNULL, check=True)
