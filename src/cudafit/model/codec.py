"""Records as JSON."""

from typing import Any, Dict

Json = Dict[str, Any]
