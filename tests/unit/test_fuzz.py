"""Each parser of ours takes mangled forms of a real input. It gives an answer or a Fault, and never a traceback."""

import argparse
import contextlib
import gzip
import io
import json
import random
import sys
from pathlib import Path

import pytest

from cudafit.controller import matrix, variables
from cudafit.controller.report import store
from cudafit.diagnose import computations
from cudafit.doctor import elf, visible
from cudafit.fit import requirement
from cudafit.frameworks import ALL, ladder, tensorflow
from cudafit.model import versions
from cudafit.model.findings import Fault
from cudafit.model.host import Source
from cudafit.model.request import Request
from cudafit.packages import mirror_layout
from cudafit.packages.apt import database as apt_database
from cudafit.packages.apt import sandbox as apt_sandbox
from cudafit.packages.dnf import database as dnf_database
from cudafit.plan import repair_edits
from cudafit.portable import explain
from cudafit.probe.runner import parse_run
from cudafit.sources import conda_channel
from cudafit.state import lease, ledger_store
from cudafit.survey import driver, integrity, smi
from cudafit.system import download, files, network, openpgp, os_release, process, pypi, shared_files
from tests.support import light
from tests.support.planning import MATRIX
from tests.support.probes import on_gpus

DATA = Path(__file__).with_name("data")
SCRAPS = [
    b"\0",
    b"\xff",
    b"\n",
    b"\r\n",
    b"\n\n",
    b" ",
    b'"',
    b"'",
    b":",
    b"[",
    b"]",
    b"{",
    b"}",
    b"\\",
    b"-",
    b"=",
    b"%",
]
SCRAPS += [b"null", b"[]", b"9" * 5000, b"[" * 3000, "\u0663\u00b2".encode(), b"\xef\xbb\xbf", b","]
STATUS = (
    b"Package: libcuda1\nStatus: hold ok installed\nInstalled-Size: 12\nVersion: 1:535.1-2\nDepends: a (>= 1) | b, c\n"
)
SOURCES = b"deb [signed-by=/k.gpg] http://u:p@a.test:81/x/ /\n\nTypes: deb\nURIs: https://b.test/y\nSigned-By: /k\n"
REPOSITORY = b"[base]\nname=Base\nbaseurl=http://a.test/$basearch\nenabled=1\nmetalink=https://b.test/?x=1\n"
WHEEL = "a-1.0-py3-none-manylinux_2_17_x86_64.whl"
PAGE = json.dumps({"files": [{"filename": WHEEL, "url": "//a.test/a", "hashes": {"sha256": "ab"}, "size": 1}]})
LOG = b"E libcudnn.so.8: cannot open shared object file\nNVRM: Xid (PCI:0000:3b:00): 79, CUDA error 803\n"
NOTEBOOK = json.dumps({"cells": [{"outputs": [{"text": [LOG.decode()]}]}], "nbformat": 4}).encode()


def mangled(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(min(len(data), chance.choice([900, 10**9])) + 1)
        length = chance.choice([0, 1, 1, 3, 20, 10**9])
        other = chance.randrange(len(data) + 1)
        data[start : start + length] = chance.choice(
            [b"", chance.choice(SCRAPS), chance.randbytes(1), data[other:][:30]]
        )
    return bytes(data)


def text(parse):
    return lambda data, _: parse(data.decode("utf-8", "replace"))


def in_file(name, parse):
    def read(data, root):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
        return parse(str(root))

    return read


def served(parse):
    def read(data, _):
        answer = io.BytesIO(data)
        vars(answer).update(headers={}, geturl=lambda: "http://a.test/")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(download.urllib.request, "urlopen", lambda *_, **__: answer)
            patch.setattr(download, "ATTEMPTS", 1)
            return parse("http://a.test")

    return read


explained = in_file("log", lambda root: explain.run(argparse.Namespace(file=root + "/log", load_matrix=lambda: MATRIX)))


def every_variable(value):
    for field in Request._fields:
        with contextlib.suppress(Fault):
            variables.parse({"cudafit_" + field: value})


def judged(output):
    run = parse_run(process.Finished(0, output, ""))
    return run.done("end"), len(list(computations._sudden_end(run._replace(events=run.events[:1]))))


BUILD = b"".join(light.tensorflow_files("2.18.0")[name] for name in (tensorflow.BUILD_INFO, tensorflow.CUDA_CONFIG[0]))
BUILD += b"cuda = '12.6'\nNVCC_FLAGS_EXTRA code=sm_80\nName: jax-cuda12-plugin\nRequires-Dist: nvidia-cudnn-cu12>=9.1\n"
RECORD = {"name": "cudnn", "version": "8.1", "build": "0", "build_number": 0, "size": 1, "sha256": "a"}
RECORDS = json.dumps({"packages": {"cudnn-8.1-0.conda": RECORD}}).encode()
PARSERS = {
    "requirement": (b"TensorFlow[and-cuda] >= 2.16.1, !=2.17.*", text(lambda it: requirement.parse(it).admits("2.18"))),
    "variables": (b"[tensorflow==2.16.1, {python: /a/b}]", text(every_variable)),
    "numbers and addresses": (b"580", text(every_variable)),
    "versions": (
        b"1:580.95.05-0ubuntu1~2",
        text(lambda it: (versions.key(it), versions.dpkg_key(it), versions.digits(it))),
    ),
    "dpkg's status": (STATUS, in_file("var/lib/dpkg/status", apt_database.known)),
    "apt's lists": (SOURCES, in_file("etc/apt/sources.list", apt_database.sources)),
    "apt's stanzas": (SOURCES, in_file("etc/apt/sources.list.d/a.sources", apt_database.sources)),
    "apt's sources for a mirror": (SOURCES, text(lambda it: mirror_layout.apt_sources(it, "http://m"))),
    "apt's sources for a repair": (
        SOURCES,
        lambda data, _: repair_edits.source_list("a.sources", data, [Source("", "")]),
    ),
    "apt's output": (
        b"Remv a [1]\nE: b\n c : Depends: d\n",
        text(lambda it: (apt_sandbox.removals(it), apt_sandbox._errors(process.Finished(1, it, "")))),
    ),
    "apt's addresses": (b"'http://m/a.deb' a_1%3a2_all.deb 4 SHA256:ab\n", text(apt_sandbox.files_to_download)),
    "dnf's repositories": (REPOSITORY, text(lambda it: mirror_layout.rpm_repositories(it, "http://m"))),
    "dnf's locks": (files.with_block("a-0:1.*\n", ["b"]).encode(), text(dnf_database.their_locks)),
    "os-release": (b'ID=pop\nID_LIKE="ubuntu"\nVERSION_ID="22.04"\n', in_file("etc/os-release", os_release.bases)),
    "the driver's banner": (
        b"NVRM version: Open Kernel Module  580.95.05  Tue\n",
        in_file("proc/driver/nvidia/version", lambda root: driver.survey({}, root)),
    ),
    "nvidia-smi": (
        b"GPU 0: A (UUID: GPU-1)\n  MIG 1g (UUID: MIG-2)\n",
        text(lambda it: (smi.parse_mig_slices(it), smi.parse_addresses(it), smi.parse_memory_holders(it))),
    ),
    "CUDA_VISIBLE_DEVICES": (b"0, 1,GPU-ab", text(lambda it: visible.parse(it, 2, ["GPU-abc"]))),
    "Docker's settings": (
        b'{"runtimes": {"a": {}}}',
        text(lambda it: shared_files.undone("/etc/docker/daemon.json", shared_files.with_runtime(it), it)),
    ),
    "OpenPGP": (b"\x99\x00\x05\x04abcd\xc6\xc0\x01" + b"a" * 193, lambda data, _: openpgp.keys(data)),
    "ELF": (Path(sys.executable).resolve().read_bytes()[:20000], in_file("elf", lambda root: elf.read(root + "/elf"))),
    "PEM": (
        network.PEM.encode() + b"\nTUlJ\n-----END CERTIFICATE-----\n",
        in_file("ca", lambda root: network.certificates(root + "/ca")),
    ),
    "an index in JSON": (PAGE.encode(), served(lambda url: pypi.wheels(url, "a"))),
    "an index in HTML": (
        f'<a href="//a.test/x#sha256=ab">{WHEEL}</a>'.encode(),
        served(lambda url: pypi.wheels(url, "a")),
    ),
    "a conda channel": (RECORDS, served(lambda url: conda_channel.records(url, "x86_64"))),
    "a conda package": (
        b'{"paths": [{"_path": "lib/.", "path_type": "a", "size_in_bytes": 1}]}',
        in_file("info/paths.json", integrity.conda_is_intact),
    ),
    "a wheel's RECORD": (b"nvidia/a/lib/b,sha256=c,12\n", in_file("a.dist-info/RECORD", integrity.wheel_is_intact)),
    "a framework's build": (BUILD, text(lambda it: [framework.read(lambda _: it) for framework in ALL.values()])),
    "the probe's output": (
        "\n".join(ladder.MARK + json.dumps(event) for event in on_gpus(1)[:3]).encode(),
        text(judged),
    ),
    "a log": (LOG, explained),
    "a compressed log": (gzip.compress(LOG), explained),
    "a notebook": (NOTEBOOK, explained),
    "the ledger": (
        (DATA / "ledger-0.1.0.json").read_bytes(),
        in_file("l", lambda root: ledger_store.load(root + "/l")),
    ),
    "the lease": (
        b'{"run": {"pid": 1, "controller": "a", "started": "1"}, "taken": 1e12}',
        in_file("l", lambda root: lease.holder(root + "/l")),
    ),
    "a report": (
        (DATA / "report-format-1.json").read_bytes(),
        in_file("report.json", lambda root: store.save(Path(root), {})),
    ),
    "the matrix": (
        b"systems: {a: b}\ntensorflow: {'2.1': {cuda: '1'}}\n",
        in_file("m", lambda root: matrix.load(root + "/m")),
    ),
}


@pytest.mark.parametrize("name", PARSERS)
def test_a_mangled_input_gives_an_answer_or_a_fault(name, tmp_path):
    (sample, parse), chance = PARSERS[name], random.Random(name)
    for _ in range(60 if name == "a report" else 250):
        data = mangled(sample, chance)
        try:
            parse(data, tmp_path)
        except Fault as fault:
            assert fault.fix
        except Exception as error:
            raise AssertionError(f"{error!r:.100} for {data[:200]}") from error
