"""Which downloads a plan has fetched ahead, and for which step."""

from tests.support.carrying_out import applied
from tests.support.planning import host, plan


def ahead(made):
    return {
        one["component"]: sorted(name for name in one if name != "component" and one[name]) for one in made["fetches"]
    }


def test_each_download_is_fetched_for_the_step_that_uses_it():
    made = plan(host("A100"), "tensorflow==2.16.1")
    assert list(ahead(made).items()) == [
        ("repository", []),  # which only starts the others
        ("driver", ["packages"]),
        ("toolkit", ["packages"]),
        ("framework", ["environments"]),
    ]
    for fetch in made["fetches"][1:3]:
        names = {deb["name"].partition("_")[0] for deb in fetch["packages"]}
        assert names >= {spec.partition("=")[0] for spec in made["work"][fetch["component"]]["packages"]}
    assert {name for name, work in made["work"].items() if work.get("is_fetched_ahead")} == set(ahead(made))


def test_wheels_are_fetched_for_their_own_steps():
    made = plan(host(), "tensorflow==2.16.1", source="wheels")
    assert ahead(made) == {"toolkit": ["wheels"], "cudnn": ["wheels"], "framework": ["environments"]}


def test_nothing_is_fetched_ahead_where_that_gains_nothing_or_nodes_take_turns():
    machine, ledger = applied(host("A100"), plan(host("A100"), "tensorflow==2.16.1"))
    assert plan(machine, "tensorflow==2.16.1", ledger=ledger)["fetches"] == []
    assert plan(host(), "torch==2.7.1")["fetches"] == []
    assert plan(host(manager=""), "tensorflow==2.16.1", scope="user", jupyter=False, profile="none")["fetches"] == []
