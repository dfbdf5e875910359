"""cudafit's part in two files that belong to the admin: Docker's settings and dnf's version locks."""

import json
from typing import Optional

from ..model.codec import Json
from ..model.findings import Fault
from ..model.words import Cause
from . import files, paths

# As `nvidia-ctk runtime configure` writes it.
RUNTIME = {"args": [], "path": "nvidia-container-runtime"}


def _settings(text: str) -> Optional[Json]:
    try:
        settings = json.loads(text.lstrip("\ufeff").strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return settings if isinstance(settings, dict) and isinstance(settings.get("runtimes") or {}, dict) else None


def _text(settings: Json) -> str:
    return json.dumps(settings, indent=4, ensure_ascii=False) + "\n"


def with_runtime(text: str) -> str:
    """Add NVIDIA's runtime to Docker's settings. One of that name that the admin has set up stays as it is."""
    settings = _settings(text)
    if settings is None:
        raise Fault(
            Cause.BAD_REQUEST, f"{paths.DOCKER} does not hold Docker's settings as JSON.", "Mend it, and run again."
        )
    runtimes = settings.get("runtimes") or {}
    return text if "nvidia" in runtimes else _text({**settings, "runtimes": {**runtimes, "nvidia": RUNTIME}})


def uses_runtime(text: str) -> bool:
    """Say whether the admin has since built on it, so that Docker would not start without it."""
    settings = _settings(text) or {}
    changed = (settings.get("runtimes") or {}).get("nvidia", RUNTIME) != RUNTIME
    return changed or settings.get("default-runtime") == "nvidia"


def _without_runtime(text: str, before: str) -> str:
    settings = _settings(text)
    if not settings or (settings.get("runtimes") or {}).get("nvidia") != RUNTIME:
        return text
    if _settings(before) is not None and settings == _settings(with_runtime(before)):
        return before
    del settings["runtimes"]["nvidia"]
    return _text({name: value for name, value in settings.items() if value or name != "runtimes"})


def undone(path: str, text: str, before: str) -> str:
    """Return a file's text less our part. Where nothing else has changed, that is `before` to the byte."""
    if path == paths.DOCKER:
        return _without_runtime(text, before)
    rest = files.without_block(text)
    return before if rest.rstrip("\n") == before.rstrip("\n") else rest
