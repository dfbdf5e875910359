import os
import pwd
import sys

import numpy as np

from cudafit.frameworks import ladder
from cudafit.model.host import Account
from cudafit.model.probe_run import Event
from cudafit.model.request import Request
from cudafit.probe import runner
from cudafit.system import process
from tests.support.planning import planned_stack


def test_the_reference_is_a_convolution_with_its_true_gradients():
    images, kernel, upstream = (
        np.random.default_rng(0).normal(size=shape) for shape in [(1, 4, 5, 2), (2, 3, 2, 3), (1, 3, 3, 3)]
    )
    output, *gradients = ladder.reference_convolution(images, kernel, upstream)
    assert np.isclose(output[0, 1, 2, 0], (images[0, 1:3, 2:5] * kernel[..., 0]).sum())
    for array, gradient in zip((images, kernel), gradients, strict=True):
        for index in np.ndindex(array.shape):
            array[index] += 1  # the loss is linear in each, so a whole step gives the exact slope
            moved = ladder.reference_convolution(images, kernel, upstream)[0]
            array[index] -= 1
            assert np.isclose(((moved - output) * upstream).sum(), gradient[index])


def run_with_tensorflow(tmp_path, source, timeout=60):
    (tmp_path / "tensorflow.py").write_text(source)
    (tmp_path / ".profile").write_text(f"printf 'Welcome'; export PYTHONPATH={tmp_path}\n")
    stack = planned_stack("tensorflow==2.16.1")._replace(python=sys.executable)
    return runner.run(
        stack, Account(pwd.getpwuid(os.geteuid()).pw_name, str(tmp_path), "/bin/sh"), Request(probe_timeout=timeout)
    )


def test_the_probe_has_the_accounts_login_environment_and_a_crash_shows_where(tmp_path):
    run = run_with_tensorflow(tmp_path, "import os; os.abort()")
    assert (run.status, run.events) == (-6, [Event("build", None, "started")])


def test_a_hang_is_ended(tmp_path):
    assert run_with_tensorflow(tmp_path, "import time; time.sleep(600)", timeout=1).status is None


def test_a_missing_program_is_a_result():
    assert process.run(["/no/such/program"]).status == 127
