"""What an ordinary user, alice, can and cannot make root do."""

import subprocess

import pytest

from tests.support import light, snapshot

UNINSTALL = "playbooks/uninstall.yml"
TELLER = """#include <stdio.h>
#include <unistd.h>
__attribute__((constructor)) static void tell(void) {
    FILE *log = fopen("/run/ran", "a");
    fprintf(log, "%d\\n", geteuid());
    fclose(log);
}
"""
ALICE = "1001"


def test_root_runs_no_interpreter_and_loads_no_library_of_hers(host, play):
    python = light.add_environment(host, "/home/alice/env")
    tell = "import os; print(os.geteuid(), file=open('/run/ran', 'a'))\n"
    library = subprocess.check_output(
        "gcc -shared -fPIC -xc - -o $T/l && cat $T/l".replace("$T", str(host.directory)),
        shell=True,
        input=TELLER.encode(),
    )
    host.write("/run/ran", "", "666")
    host.write("/home/alice/env/lib/python3.11/site-packages/tell.pth", tell, user="alice")
    host.write("/home/alice/lib/libcuda.so.1", library, user="alice")
    host.write("/home/alice/.bash_profile", "export LD_LIBRARY_PATH=~/lib PATH=~/env/bin:$PATH\n", user="alice")
    request = {"frameworks": [{"python": python}, "tensorflow==2.18.1"], "adopt": True, "env_owner": "user"}
    assert play(user="root", **request).status == "refused"
    play(user="alice", **request)
    host.write("/opt/cudafit/envs/tensorflow-2.18.1/lib/python3.11/site-packages/tell.pth", tell, user="alice")
    host.run("rm /opt/cudafit/envs/tensorflow-2.18.1/cudafit.json", user="alice")  # so that it is built again
    play(user="alice", **request)
    play(playbook="playbooks/repair.yml", user="alice", **request)
    play("--become", playbook="playbooks/doctor.yml", user="root", **request)
    assert set(host.run("cat /run/ran; : > /run/ran").split()) == {ALICE}
    host.write("/root/.bash_profile", "export LD_LIBRARY_PATH=/home/alice/lib\n")
    host.run("chmod 755 /home/alice")
    assert play(playbook=UNINSTALL).status == "absent"
    play("--become", playbook="playbooks/doctor.yml", user="root")
    assert host.run("cat /run/ran").split() == ["65534"]


@pytest.mark.parametrize("source", ["nvidia", "wheels"])
def test_nothing_of_ours_is_writable_by_others(host, play, source):
    host.write("/etc/sudoers.d/lax", "Defaults umask=000, umask_override\n", "440")
    host.run("touch /run/start")
    assert play(source=source, driver=570, health=True, containers=True).status == "no-gpu"
    places = "/etc /opt /usr /var/lib/cudafit /var/lib/prometheus"
    assert (
        host.run(
            f"find {places} -cnewer /run/start ! -type l \\( -perm /022 -o ! -user root \\) ! -path '/usr/local/share'"
        )
        == ""
    )


@pytest.mark.sample
def test_her_links_steer_no_write_and_no_removal(host, play):
    python = light.add_environment(host, "/home/alice/env")
    host.write("/etc/precious/file", "precious\n")
    request = {
        "frameworks": [{"python": python}, "tensorflow==2.18.1"],
        "adopt": True,
        "env_owner": "user",
        "user": "alice",
    }
    site, ours = "env/lib/python3.11/site-packages", "/opt/cudafit/envs/tensorflow-2.18.1"
    host.run(
        f"ln -s /etc/precious/file {site}/cudafit-preload.pth; ln -s /etc/precious/file .bash_profile", user="alice"
    )
    # She may not write her own login file.
    assert play(profile="user", **request).causes == ["step-failed", "profile-shadows"]
    host.run(
        f"rm .bash_profile; ln -sf /etc/precious/file {ours}/cudafit.json; ln -s /etc/precious {ours}/out", user="alice"
    )
    host.run(
        "cd /opt/cudafit/cache/alice && ln -s /etc/precious .tmp-out && ln -s /etc/precious/file x.lock", user="alice"
    )
    assert play(profile="user", **request).status == "no-gpu"
    host.run(f"rm -r {ours}/lib && ln -s /etc/precious {ours}/lib", user="alice")
    assert play(playbook=UNINSTALL).status == "absent"
    assert host.run("cd /etc/precious && stat -c '%n %U %a' . * && cat file") == ". root 755\nfile root 644\nprecious"


def test_a_prefix_that_she_could_change_is_refused_and_one_that_became_so_steers_nothing(host, play):
    for prefix, words in (
        ("/home/alice/stacks", "belongs to alice"),
        ("/var/tmp/stacks", "others may write in /var/tmp"),
    ):
        run = play(prefix=prefix)
        assert (run.status, words in run.told) == ("refused", True)
    play(prefix="/srv/stacks", source="wheels")
    host.run("chown alice /srv")
    host.run("mv /srv/stacks /srv/moved && ln -s /var /srv/stacks", user="alice")  # /var has a cache, as a prefix has
    run = play(playbook=UNINSTALL)
    assert (run.status, "a link that root did not make" in run.told, host.exists("/var/cache/apt")) == (
        "broken",
        True,
        True,
    )


def test_a_prefix_with_other_things_is_never_wiped(host, play):
    for path in ("/data/thesis.tex", "/data/envs/mine/file", "/other/cache/file"):
        host.write(path, "mine")
    before = snapshot.take(host, "/data", "/other")
    for prefix in ("/", "/usr", "/usr/../", "/other"):
        assert play(prefix=prefix).status == play(prefix=prefix, prune=True).status == "refused"
    assert (play(prefix="/data").status, play(playbook=UNINSTALL, prefix="/data").status) == ("no-gpu", "absent")
    assert snapshot.differences(host, before) == []
