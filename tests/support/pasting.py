"""Following cudafit's advice on a test host as a person would: read the command, and paste it into a login shell."""

import json
import shutil
import sys

UV = "uv --quiet --system-certs"


def add_uv(host):
    with open(shutil.which("uv", path=sys.prefix + "/bin"), "rb") as uv:
        host.write("/usr/local/bin/uv", uv.read(), "755")


class Person:
    """`setting` is what stands before each command, such as a variable. `program` is how cudafit is started."""

    def __init__(self, host, user="alice", program="cudafit", setting=""):
        self.host, self.user, self.program, self.setting = host, user, program, setting

    def attempt(self, command, **options):
        return self.host.attempt(f"{self.setting}\n{command}", user=self.user, login=True, **options)

    def run(self, command):
        return self.host.run(f"{self.setting}\n{command}", user=self.user, login=True)

    def ask(self, arguments):
        done = self.attempt(f"{self.program} {arguments} --json")
        assert done.stdout.startswith("{"), done.stderr
        return json.loads(done.stdout)

    def errors(self, arguments=""):
        return [one["cause"] for one in self.ask(f"doctor {arguments}")["findings"] if one["severity"] == "error"]

    def paste(self, command, then="true"):
        """On a terminal, with a yes for each question. Returns what was printed. `then` runs in the same shell."""
        self.host.write(f"/tmp/pasted-by-{self.user}", f"{self.setting}\n{command}\n{then}\n", user=self.user)
        terminal = f"script -qec 'bash -l /tmp/pasted-by-{self.user}' /dev/null"
        # The terminal closes with its input, so the answers go on for as long as it runs.
        done = self.host.attempt(f"while echo y; do sleep 1; done | {terminal}", user=self.user)
        print(done.stdout)
        return done.stdout.replace("\r", "")

    def cure(self, cause, arguments="", addresses=""):
        """The doctor names the cause, its command is pasted, and the doctor no longer does. Returns the finding.

        `addresses` are added to a command that would turn to NVIDIA's server, and lead to the stand-in.
        """
        findings = self.ask(f"doctor {arguments}")["findings"]
        finding = next((one for one in findings if one["cause"] == cause), None)
        assert finding and finding["fix"]["command"], findings
        again = f"{self.program} doctor {arguments} --json > /tmp/after-{self.user}"
        finding["printed"] = self.paste(f"{finding['fix']['command']} {addresses}", again)
        finding["after"] = json.loads(self.run(f"cat /tmp/after-{self.user}"))["findings"]
        left = [one for one in finding["after"] if (one["cause"], one["severity"]) == (cause, finding["severity"])]
        assert left == []
        return finding


def listing(host, directory):
    """Each file and link below a directory, with its size and time, less bytecode."""
    fields = "-type d -printf '%p\\n' -o -printf '%p %s %T@ %l\\n'"
    return sorted(host.run(f"find {directory} -name __pycache__ -prune -o {fields}").splitlines())
