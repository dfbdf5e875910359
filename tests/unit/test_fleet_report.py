"""The page, in real Chromium; the terminal's groups; and the merging of reports."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from cudafit.controller.cli.main import main
from cudafit.model.findings import finding
from cudafit.portable import text
from tests.support import fleet

MARKUP = "<img src=x onerror=\"document.title='run'\"></script></title>{{ 7 * 7 }}"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    trouble = []

    def show(hosts):
        url = fleet.save(tmp_path, hosts).with_suffix(".html").as_uri()
        page = browser.new_page()
        page.on("request", lambda request: request.url == url or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(url)
        return page

    yield show
    assert trouble == []


def shown(page):
    return page.locator("#grid tbody tr:not([hidden]) td:first-child").all_text_contents()


def test_the_page_of_a_thousand_hosts(show):
    page = show(fleet.hosts(1000))
    assert page.locator(".total").all_text_contents() == ["2 broken", "1 unreachable", "997 ready"]
    first = " ".join(page.locator(".cause").first.inner_text().split())
    assert first.startswith("error library-missing on 2 gpu3 gpu10") and "Fix: Install" in first
    assert page.locator("#differences td").all_inner_texts() == ["driver", "580.95.05 (998)", "570.195.03", "gpu9"]
    assert page.locator(".slow-gpu").all_inner_texts() == ["gpu7 0000:3d:00.0: 42%"]
    assert (page.locator("circle").count(), page.locator("circle.slow").count()) == (997 * 8, 1)


def test_it_filters_and_sorts(show):
    page = show(fleet.hosts(12))
    assert shown(page)[:3] == ["gpu10", "gpu12", "gpu3"]
    page.click("th >> text=Host >> nth=-1")
    assert shown(page) == [f"gpu{number}" for number in range(1, 13)]
    page.click("#grid th:first-child")
    page.fill("#filter", "a100 READY")
    assert (shown(page), page.inner_text("#shown")) == (["gpu9", "gpu6"], "2 of 12")
    page.click(".total >> text=broken")
    assert shown(page) == ["gpu10", "gpu3"]
    page.click(".slow-gpu a")
    assert shown(page) == ["gpu7"]


def test_a_hosts_text_stays_text(show):
    odd = fleet.entry(MARKUP, [(MARKUP, 1.0)], MARKUP, [finding(MARKUP, MARKUP + "\udc80", MARKUP, MARKUP)])
    page = show({MARKUP: odd, **fleet.hosts(12)})
    assert (page.title(), page.locator("img").count(), page.locator("script").count()) == ("cudafit report", 0, 1)
    page.click(f".cause a:text-is({json.dumps(MARKUP)})")
    assert shown(page) == [MARKUP]


def test_a_run_on_some_hosts_keeps_the_others_on_the_page(show):
    show(fleet.hosts(12))
    page = show({"gpu3": fleet.entry("ready", [("NVIDIA H100", 48_000)])})
    assert page.locator(".total").all_text_contents() == ["1 broken", "1 unreachable", "10 ready"]


def test_the_terminal_groups_equal_hosts_and_ends_with_the_failing():
    heads = [block.split()[:2] for _, block in text.fleet(fleet.records(fleet.hosts(12)))]
    assert heads == [
        ["gpu[1-2,4-5,7-8,11]", "ready"],
        ["gpu6", "ready"],
        ["gpu9", "ready"],
        ["gpu[3,10]", "broken"],
        ["gpu12", "unreachable"],
    ]
    assert (
        text.names(["n09", "n10", "n011", "login", "n", "10.0.0.1", "10.0.0.2"]) == "n[09-10,011],login,n,10.0.0.[1-2]"
    )


def test_merging_keeps_each_hosts_latest_entry_and_opens_one_with_no_time(tmp_path, capsys):
    late = {**fleet.entry("no-gpu"), "time": "2026-12-26T00:00:00Z"}
    released = {name: value for name, value in fleet.entry("broken").items() if name != "time"}
    for name, hosts in {
        "a": {"one": late},
        "b/c": {"one": fleet.entry("broken"), "two": late},
        "d": {"two": released},
    }.items():
        fleet.save(tmp_path / "in" / name, hosts)
    into = ["--into", str(tmp_path / "out")]
    assert (main(["report", str(tmp_path / "in"), *into]), main(["report", str(tmp_path / "in/d"), *into])) == (0, 0)
    assert "one,two  no-gpu" in capsys.readouterr().out


@pytest.mark.parametrize(
    "content", ["", "[]", '{"format": 2, "hosts": {}}', '{"format": 1, "hosts": {"a": {"status": []}}}']
)
def test_what_is_no_report_is_refused_before_anything_is_written(tmp_path, capsys, content):
    (tmp_path / "a.json").write_text(content)
    assert main(["report", str(tmp_path), "--into", str(tmp_path / "out")]) == 2
    assert ("a.json" in capsys.readouterr().err, (tmp_path / "out").exists()) == (True, False)


def merged(tmp_path, capsys, **reports):
    for name, hosts in reports.items():
        fleet.save(tmp_path / "in" / name, hosts)
    status = main(["report", "--json", str(tmp_path / "in"), "--into", str(tmp_path / "out")])
    document = json.loads(capsys.readouterr().out)
    return status, sorted(entry["status"] for entry in document["hosts"].values()), document["clashes"]


@pytest.mark.parametrize(("name", "time"), [("localhost", "2026-12-25T13:00:00Z"), ("gpu1", "2999-01-01T00:00:00Z")])
def test_a_broken_host_does_not_vanish_behind_another_machine_or_a_wrong_clock(tmp_path, capsys, name, time):
    reports = {"a": {name: fleet.entry("broken")}, "b": {name: {**fleet.entry("no-gpu"), "time": time}}}
    for _ in range(2):  # merging again adds nothing
        status, statuses, (clash,) = merged(tmp_path, capsys, **reports)
        assert (status, statuses, "cannot be merged" in clash) == (1, ["broken", "no-gpu"], True)


def test_a_failure_that_a_later_report_replaces_is_named(tmp_path, capsys):
    later = {**fleet.entry("no-gpu"), "time": "2026-12-25T12:00:01Z"}
    _, statuses, (clash,) = merged(tmp_path, capsys, a={"gpu1": fleet.entry("broken")}, b={"gpu1": later})
    assert (statuses, clash.startswith("gpu1 was broken in")) == (["no-gpu"], True)


def test_a_check_keeps_the_last_real_verdict_and_the_page_shows_it(show, tmp_path):
    broken = fleet.hosts(12)["gpu3"]
    for entry in (broken, fleet.entry("planned")):
        fleet.save(tmp_path, {"gpu3": entry})
    page = show({"gpu3": fleet.entry("planned")})
    entry = json.loads((tmp_path / "report.json").read_text())["hosts"]["gpu3"]
    assert (entry["status"], entry["last_verdict"]) == ("planned", broken)
    page.select_option("#status", "planned")
    assert "planned last verdict, of 2026-12-25 12:00: broken" in page.inner_text("#grid tbody")
    assert "library-missing" in page.inner_text(".cause")


@pytest.mark.parametrize("damaged", [None, fleet.entry("ready", [("T4", 1.0)], driver=580.95)])
def test_a_damaged_entry_gets_a_message_from_the_command_and_does_not_stop_a_run(tmp_path, capsys, damaged):
    sound = {"gpu1": fleet.entry("ready", [("T4", 1.0)])}
    fleet.save(tmp_path / "in", sound)
    text = json.dumps({"format": 1, "hosts": {**sound, "gpu2": damaged}})
    (tmp_path / "report.json").write_text(text)
    assert main(["report", str(tmp_path / "in"), "--into", str(tmp_path)]) == 2
    assert ("'gpu2' is damaged" in capsys.readouterr().err, (tmp_path / "report.json").read_text()) == (True, text)
    assert json.loads(fleet.save(tmp_path, {}).read_text())["hosts"] == sound
    assert (tmp_path / "report.json.unreadable").read_text() == text
