"""Three test hosts under Debian's real Slurm."""

import time

from .hosts import free_port

SLURM = """ClusterName=farm
SlurmctldHost=farm1(127.0.0.1)
SlurmctldPort={port}
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
HealthCheckProgram=/usr/local/sbin/cudafit-health-slurm
HealthCheckInterval=0
{nodes}
PartitionName=all Nodes=ALL Default=YES
"""


def template(new_host, *packages):
    """A host with Slurm's settings, from which the nodes are copied."""
    host = new_host("farm", "bookworm", "ubuntu:22.04")
    host.run("systemctl mask prometheus")  # only its promtool is wanted
    host.install("slurmctld", "slurmd", "slurm-client", "munge", "prometheus", *packages)
    host.run("systemctl disable slurmctld; mkdir -p /lib/modules/$(uname -r)/build")
    listed = "\n".join(f"NodeName=n{n} NodeHostname=farm{n} NodeAddr=127.0.0.1 Port={free_port()}" for n in (1, 2, 3))
    host.write("/etc/slurm/slurm.conf", SLURM.format(port=free_port(), nodes=listed))
    host.write("/etc/slurm/cgroup.conf", "CgroupPlugin=cgroup/v1\n")
    return host


def started(new_host, like):
    nodes = [new_host(f"farm{n}", like=like) for n in (1, 2, 3)]
    nodes[0].run("systemctl start slurmctld")
    for node in nodes:
        node.run("systemctl restart slurmd")
    wait_for(lambda: states(nodes) == ["idle"] * 3)
    return nodes


def wait_for(holds):
    for _ in range(240):
        if holds():
            return
        time.sleep(0.5)
    raise AssertionError("it did not happen")


def states(nodes):
    """Each node's, or its reason where it is out of service."""
    rows = [line.split("|") for line in nodes[0].run("sinfo -hN -o '%T|%E'").splitlines()]
    return [state.rstrip("*") if reason == "none" else reason for state, reason in rows]


def drivers(nodes):
    return [node.run("dpkg -l 'libnvidia-compute*' | awk '/^ii/ {print $3}'").partition("-")[0] for node in nodes]
