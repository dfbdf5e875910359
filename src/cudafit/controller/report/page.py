"""reports/report.html: one page that needs no other file."""

import base64
import hashlib
from pathlib import Path

import jinja2

from ...model.report import Result
from . import fleet

_FILES = Path(__file__).with_name("page_files")


def render(hosts: dict[str, Result]) -> str:
    """Make the page from the hosts' entries."""
    script, style, page = ((_FILES / name).read_text("utf-8") for name in ("report.js", "report.css", "report.html.j2"))
    # The page's policy lets this one script run, whatever a host's text may hold.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined).from_string(page)
    text = template.render(script=script, digest=digest, style=style, **fleet.overview(hosts)._asdict())
    return text.encode("utf-8", "replace").decode()  # a host's text may not be valid Unicode
