import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import textwrap
import tomllib
import zlib
from pathlib import Path

import pytest

from cudafit.advice import logs
from cudafit.controller.cli.main import main
from cudafit.diagnose import codes, errors
from cudafit.diagnose.logs import patterns, scan, stream
from cudafit.diagnose.logs.signatures import DRIVER_ANSWERS, SIGNATURES
from cudafit.model import codec
from cudafit.model.causes import CAUSES
from cudafit.model.findings import Fault
from tests.support.planning import MATRIX

LOGS = tomllib.loads((Path(__file__).parent / "data" / "logs.toml").read_text())
MISSING = LOGS["library-missing"][0]


def each_line(change):
    return lambda log: "\n".join(map(change, log.split("\n"))).encode()


def notebook(log, source=""):
    outputs = [{"output_type": "stream", "text": log.splitlines(keepends=True)}, {"data": {"image/png": "A" * 9000}}]
    return json.dumps({"cells": [{"source": [source], "outputs": outputs}], "nbformat": 4}, indent=1).encode()


SAVED = {
    "plain": str.encode,
    "CRLF and a BOM": lambda log: ("\ufeff" + log.replace("\n", "\r\n")).encode(),
    "PowerShell": lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda log: log.encode("utf-16-le"),
    "upper case": lambda log: log.upper().encode(),
    "colours": each_line(lambda line: " ".join(f"\x1b[1;31m{word}\x1b[0m" for word in line.split(" "))),
    "cut at 37 columns": each_line(lambda line: "\n".join(line[at : at + 37] for at in range(0, len(line), 37))),
    "cut at 80 columns": each_line(lambda line: "\r\n".join(line[at : at + 80] for at in range(0, len(line), 80))),
    "wrapped and quoted": each_line(lambda line: textwrap.fill(line, 50, initial_indent="> ", subsequent_indent="> ")),
    "prefixed": each_line(lambda line: "web_1  | 2025-01-02T03:04:05Z " + line),
    "JSON lines": each_line(lambda line: json.dumps({"log": line + "\n"}, ensure_ascii=False)),
    "gzip": lambda log: gzip.compress(log.encode()),
    "notebook": notebook,
}


def advise(cause, excerpt):
    return logs.advise(cause, excerpt, "apt", MATRIX)


def explain(data):
    return codec.dump(scan.explain(stream.read(io.BytesIO(data), []), advise))


def causes(data):
    return [found["cause"] for found in explain(data)["findings"]]


@pytest.mark.parametrize("saved", SAVED)
def test_every_log_however_it_was_saved(saved):
    answers = [(log, cause, (causes(SAVED[saved](log)) or ["none"])[0]) for cause, logs in LOGS.items() for log in logs]
    assert [answer for answer in answers if answer[1] != answer[2]] == []


def test_every_cause_that_a_log_can_show_has_a_log():
    assert {signature.code.cause for signature in SIGNATURES if signature.code} - {
        codes.HARMLESS,
        DRIVER_ANSWERS,
    } == set(LOGS) - {"none"}
    assert set(LOGS) - {"none"} <= set(CAUSES)


def test_every_signature_compiles_and_has_an_anchor():
    for signature in SIGNATURES:
        assert not patterns.expression(signature.pattern).search(b"")
        assert patterns.anchors(signature.pattern), signature.pattern


def test_error_names_and_numbers():
    for program, table in {"CUDA": codes.CUDA, "cuDNN": codes.CUDNN, "NVML": codes.NVML}.items():
        for number, code in table.items():
            texts = [f"{program} error {number}", *(text for text in code.spellings if "{" not in text)]
            assert {text: errors.of_text(text) or "none" for text in texts} == dict.fromkeys(texts, code.cause)


def test_no_algorithm_worked_alone_has_two_causes_and_beside_a_better_line_one():
    alone = LOGS["gpu-memory-exhausted"][0]
    assert causes(alone.encode()) == ["gpu-memory-exhausted", "model-shape-mismatch"]
    assert causes(f"{alone}\n{LOGS['model-shape-mismatch'][0]}".encode()) == ["model-shape-mismatch"]


def test_an_effect_follows_its_cause_as_a_warning():
    found = explain(LOGS["module-build-failed"][0].encode())["findings"]
    assert [(item["cause"], item["severity"]) for item in found] == [
        ("module-build-failed", "error"),
        ("driver-missing", "warning"),
    ]


def test_harmless_lines_are_listed():
    assert [item["evidence"][:30] for item in explain(LOGS["none"][0].encode())["harmless"]] == [
        "line 1: Unable to register cuD",
        "line 2: TF-TRT Warning: Could ",
    ]


@pytest.mark.parametrize("saved", ["plain", "notebook", "PowerShell"])
def test_a_line_that_lies_across_two_blocks_is_found_and_numbered(monkeypatch, saved):
    monkeypatch.setattr(stream, "BLOCK", 61)
    for padding in range(0, 61, 7):
        (found,) = explain(SAVED[saved]("é fine\n" * 999 + " " * padding + MISSING + "\n"))["findings"]
        assert found["evidence"].startswith("line 1000: W dso_loader.cc:60] Could not load")


def test_a_notebooks_code_is_no_log():
    assert causes(notebook("fine", source=f"# {MISSING}")) == []


def test_a_log_that_was_cut_off_or_holds_nuls_is_read():
    assert causes(gzip.compress((MISSING + "\nmore" * 5000).encode())[:-9]) == ["library-missing"]
    assert causes(b"\0" * 40 + MISSING.encode()) == ["library-missing"]


class Endless(io.RawIOBase):
    def __init__(self, byte):
        self.byte = byte

    def readable(self):
        return True

    def readinto(self, buffer):
        buffer[:] = self.byte * len(buffer)
        return len(buffer)


@pytest.mark.parametrize(
    ("file", "words"),
    [(Endless(b"x"), "line longer than"), (Endless(b"\0"), "binary"), (io.BytesIO(bytes(range(256)) * 9), "binary")],
)
def test_what_is_no_log_gets_a_clear_answer(file, words):
    with pytest.raises(Fault, match=words):
        scan.findings(stream.read(file, []))


def test_a_terminal_that_knows_only_ascii():
    command = [Path(sys.executable).with_name("cudafit"), "explain", "-"]
    done = subprocess.run(
        command, input=f"Zoë {MISSING}".encode(), env={"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"line 1: Zo? W" in done.stdout


def test_an_empty_log_is_not_called_free_of_faults(tmp_path, capsys):
    (tmp_path / "empty").touch()
    assert main(["explain", str(tmp_path / "empty")]) == 0
    assert capsys.readouterr().out == "The log is empty. Did the command that was to write it fail?\n"


@pytest.mark.parametrize("saved", ["plain", "CRLF and a BOM", "PowerShell", "colours", "notebook"])
def test_an_error_that_is_not_known_is_shown_and_is_no_finding(saved):
    log = f"Epoch 1 - val_error: 0.12\n{LOGS['none'][0]}\nTraceback (most recent call last):\nKeyError: 'label'\n"
    document = explain(SAVED[saved](log))
    line = log.splitlines().index("KeyError: 'label'") + 1
    assert (document["findings"], document["unrecognised"]) == (
        [],
        [{"line": line, "evidence": f"line {line}: KeyError: 'label'"}],
    )


def test_a_known_line_is_never_called_unrecognised():
    logs = [log for cause, of_cause in LOGS.items() for log in of_cause if cause != "none" and "\n" not in log]
    assert [log for log in logs if explain(f"{log}\n{log}".encode())["unrecognised"]] == []


def test_an_unknown_error_is_told_with_status_0_and_a_flood_of_them_is_cut(tmp_path, capsys):
    (tmp_path / "log").write_text(
        "".join(f"ValueError: no {chr(97 + n % 26)}{chr(97 + n // 26 % 26)}\n" for n in range(500))
    )
    assert main(["explain", str(tmp_path / "log")]) == 0
    first, *lines = capsys.readouterr().out.splitlines()
    assert ("does not recognise" in first, len(lines), lines[-1]) == (True, 10, "  line 500: ValueError: no ft")


def test_the_exit_statuses(tmp_path, capsys):
    (tmp_path / "bad").write_text(MISSING)
    (tmp_path / "good").write_text(LOGS["none"][0])
    assert [main(["explain", str(tmp_path / name)]) for name in ("good", "bad", "absent", "")] == [0, 1, 2, 2]
    assert "Run: cudafit fix --framework tensorflow" in capsys.readouterr().out


def explained(tmp_path, capsys, content):
    (tmp_path / "log").write_bytes(content)
    main(["explain", "--json", str(tmp_path / "log")])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"metadata": {"pod": "train"}, "log": MISSING}).encode() + b"\n",
        b"\0" * 30_000_001 + MISSING.encode(),
        b"start\n" + b"\0" * 30_000_001 + MISSING.encode(),
        b"\0" * 5000 + MISSING.encode("utf-16-le"),
        bz2.compress(MISSING.encode(), 1),
    ],
    ids=["JSON lines", "a hole first", "a hole inside", "a hole and UTF-16", "bzip2 -1"],
)
def test_a_log_in_another_form_is_read(tmp_path, capsys, content):
    document = explained(tmp_path, capsys, content)
    assert ([found["cause"] for found in document["findings"]], document["warnings"]) == (["library-missing"], [])


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_a_log_that_is_cut_off_is_read_with_a_warning(tmp_path, capsys, compress):
    lines = "".join(f"\nstep {number**3}" for number in range(100))
    document = explained(tmp_path, capsys, compress((MISSING + lines).encode())[:-100])
    assert (document["findings"][0]["cause"], "cut off" in document["warnings"][0]) == ("library-missing", True)


def test_an_xz_file_that_needs_more_memory_than_there_is_gets_a_message(tmp_path):
    packed = bytearray(lzma.compress(MISSING.encode()))
    packed[16] = 40  # the block header's dictionary size, here 4 GiB, which the header's checksum follows
    packed[20:24] = zlib.crc32(packed[12:20]).to_bytes(4, "little")
    (tmp_path / "log.xz").write_bytes(packed)
    command = f"ulimit -v 1000000; exec {Path(sys.executable).with_name('cudafit')} explain {tmp_path}/log.xz"
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True)
    assert (done.returncode, "more memory than there is" in done.stderr) == (2, True)
