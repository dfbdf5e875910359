"""Each command of the walk-throughs is typed into a terminal, and prints what its page shows."""

import re

import pytest

from tests.support import terminal
from tests.support.hosts import CHECKOUT

REQUIREMENTS = "tensorflow==2.16.1\nscikit-learn\n"
TRAIN = """import keras
from sklearn.datasets import load_digits

images, labels = load_digits(return_X_y=True)
model = keras.Sequential([keras.layers.Conv2D(8, 3), keras.layers.Flatten(), keras.layers.Dense(10, "softmax")])
model.compile("adam", "sparse_categorical_crossentropy")
model.fit(images.reshape(-1, 8, 8, 1), labels, verbose=0)
print("trained")
"""


def sessions(page):
    """Yield each command of a page, with the lines that follow it."""
    for block in re.findall(r"(?s)```console\n(.*?)```", (CHECKOUT / "docs" / page).read_text()):
        for part in re.split(r"(?m)^\$ ", block)[1:]:
            command, *lines = part.splitlines()
            yield command, lines


def shape(line):
    """Times, speeds and the versions of other packages differ from one run to the next."""
    return re.sub(r"\d[\d.,e-]*", "0", " ".join(line.split()))


def follow(host, page, user):
    place, missing = "true", []
    for command, lines in sessions(page):
        if command.startswith(("cd ", "source ")):
            place += " && " + command
            continue
        answers = [(line.removesuffix(" y"), "y") for line in lines if line.endswith("[y/N] y")]
        printed = iter(map(shape, terminal.run(host, f"{place} && {command}", user, answers).lines))
        missing += [line for line in lines if line.strip() not in ("", "...") and shape(line) not in printed][:1]
    assert missing == []


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("walk-throughs")
    host.install("python3-venv")
    host.add_checkout("/srv/cudafit")
    host.run("chmod -R a+rX /srv && /srv/cudafit/scripts/cudafit --version")
    host.write("/usr/local/bin/cudafit", host.run("cat /srv/cudafit/.venv/bin/cudafit") + "\n", "755")
    return host


def test_a_first_install(host):
    follow(host, "first-install.md", "admin")


def test_a_project(host):
    host.write("/home/alice/digits/requirements.txt", REQUIREMENTS, user="alice")
    host.write("/home/alice/digits/train.py", TRAIN, user="alice")
    follow(host, "project-walk-through.md", "alice")


def test_a_broken_environment(host):
    host.run("cudafit uninstall --scope user --yes", user="alice")  # whose profile would mend it
    pip = "env/bin/pip install --quiet --cert /etc/ssl/certs/ca-certificates.crt --no-cache-dir --no-compile"
    host.run(f"python3 -m venv env && {pip} 'tensorflow[and-cuda]==2.16.1'", user="alice")
    log = "W dso_loader.cc:64] Could not load dynamic library 'libcudnn.so.8'; dlerror: libcudnn.so.8: cannot open"
    host.write("/home/alice/train.log", log + " shared object file: No such file or directory\n", user="alice")
    follow(host, "broken-environment.md", "alice")
