from cudafit.model import codec
from cudafit.model.report import Result
from cudafit.portable.acceptance import record
from tests.support import fleet
from tests.support.planning import host


def test_a_record_shows_as_proven_only_what_was_ready_on_a_gpu():
    ready, unproven = (
        fleet.entry("ready", [("NVIDIA H100", 1.0)]),
        fleet.entry("unproven", [("NVIDIA T4", 1.0)], "550.1"),
    )
    ready["stacks"][0]["python"] = "/home/someone/env/bin/python"
    checks = [record.Check("a check", one is ready, codec.load(Result, one)) for one in (ready, unproven)]
    made = record.make("acceptance", host(), checks, {})
    assert record.proven(made)._asdict() == {
        "frameworks": ["tensorflow==2.18.1"],
        "gpus": ["NVIDIA H100"],
        "drivers": ["580.95.05"],
    }
    assert (made.passed, "someone" in str(made)) == (False, False)
    assert [record.make("probe", host(), listed, {}).passed for listed in (checks[:1], [])] == [True, False]
