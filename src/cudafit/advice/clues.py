"""What a log tells beside its fault: whose it is, and from which environment and system it comes."""

import re
from typing import Dict, NamedTuple

# What gives away each program. Those that are built on another count as that one.
_PROGRAMS = {
    "onnxruntime": r"onnxruntime|ExecutionProvider",
    "ctranslate2": r"ctranslate2|faster.whisper",
    "cupy": r"cupy",
    "jax": r"\bjax|XlaRuntimeError",
    "torch": r"torch|CUDA error: [a-z]|CUDA out of memory|\bc10|3c10|_ZN2at"
    r"|vllm|xformers|bitsandbytes|flash.?att|deepspeed|triton|DataLoader|KV cache",
    "tensorflow": r"(?<!org_)tensorflow|keras|dso_loader|gpu_device\.cc|_bfc\b|No algorithm worked|OOM when alloc"
    r"|ResourceExhaustedError|Failed to get convolution|Blas \w+ launch|Dst tensor",
    "other": r"ollama|ggml|llama\.cpp|source=gpu\.go",
}
_MANAGERS = {
    "dnf": r"\bdnf\b|\byum\b|akmod|\.el\d|\.fc\d|modular filtering|nothing provides"
    r"|none of the providers|Public key for",
    "pacman": r"pacman|mkinitcpio|==> (?:ERROR|WARNING|dkms)|-arch\d",
    "apt": r"\bapt\b|apt-get|dpkg|Depends:|ubuntu|debian|-generic\b",
}
_WINDOWS = r"\.dll\b|\b[A-Z]:\\|native Windows|Microsoft Visual Studio"
_ENVIRONMENT = r"(?<![\w.~/])(/[\w./+@-]{1,300}?)/lib/python3\.\d+/site-packages"


class Excerpt(NamedTuple):
    """A fault's place in a log. Each text is on one line."""

    line: str
    near: str
    ends: str  # the log's last and first pages


class Clues(NamedTuple):
    program: str  # a key of the table above, or nothing
    manager: str
    python: str  # the interpreter of its environment
    is_windows: bool


def _most_named(table: Dict[str, str], excerpt: Excerpt) -> str:
    """Pick the key whose words are most frequent in the nearest text that has any. The first wins a tie."""
    for text in excerpt:
        counts = {name: len(re.findall(pattern, text, re.I)) for name, pattern in table.items()}
        if any(counts.values()):
            return max(counts, key=counts.__getitem__)
    return ""


def _python(excerpt: Excerpt) -> str:
    """A user's own ~/.local has packages, and no interpreter."""
    roots = [root for text in excerpt for root in re.findall(_ENVIRONMENT, text)]
    return next((root + "/bin/python" for root in roots if not root.endswith(("/.local", "/usr", "/usr/local"))), "")


def of(excerpt: Excerpt) -> Clues:
    """Read them."""
    is_windows = bool(re.search(_WINDOWS, excerpt.near))
    return Clues(_most_named(_PROGRAMS, excerpt), _most_named(_MANAGERS, excerpt), _python(excerpt), is_windows)
