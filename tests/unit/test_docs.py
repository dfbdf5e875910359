"""The manual's links lead somewhere, and its errors have the causes that it names."""

import json
import re

import pytest
import yaml

from cudafit.controller.cli.main import main
from tests.support.hosts import CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(CHECKOUT.glob("docs/*.md"))]
WORDS = yaml.safe_load((CHECKOUT / ".config/error-words.yml").read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_page_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert linked == {page.name for page in PAGES[2:]}


@pytest.mark.parametrize("message", sorted({message for messages in WORDS.values() for message in messages}))
def test_explain_gives_each_listed_error_its_causes(message, tmp_path, capsys):
    (tmp_path / "log").write_text(message + "\n")
    main(["explain", "--json", str(tmp_path / "log")])
    causes = {one["cause"] for one in json.loads(capsys.readouterr().out)["findings"]}
    assert causes == {name for name, messages in WORDS.items() if message in messages}
