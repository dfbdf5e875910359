"""A pass is true now: whatever a kept answer or a proof rests on, a change to it is seen."""

import json

from tests.support import light

ENV = "/opt/cudafit/envs/tensorflow-2.18.0"
SITE = ENV + "/lib/python3.11/site-packages"
CUDNN = "/opt/cudafit/wheels/nvidia-cudnn-cu12-9.3.0.75/nvidia/cudnn/lib"
# The damage, the status that it must give, and what undoes it where the run cannot.
DAMAGE = [
    (f"mv {SITE}/tensorflow/python /var/tmp/python", "no-gpu", ""),
    (f"rm {ENV}/pyvenv.cfg", "no-gpu", ""),
    (f"rm {ENV}/bin/activate", "no-gpu", ""),
    ("chmod 700 /opt/cudafit", "broken", "chmod 755 /opt/cudafit"),
    ("chmod 777 /opt/cudafit", "refused", "chmod 755 /opt/cudafit"),
    ("chmod 777 /opt", "refused", "chmod 755 /opt"),
    (f"chmod 750 {CUDNN}", "broken", f"chmod 755 {CUDNN}"),
    (f"chmod 700 {SITE}/tensorflow/python/platform", "broken", f"chmod 755 {SITE}/tensorflow/python/platform"),
]


def test_no_damage_hides_behind_a_kept_answer(host, play):
    play(source="wheels")
    host.run(f"echo 'export MINE=1' >> {ENV}/bin/activate.fish")
    for damage, status, undo in DAMAGE:
        assert play().status == "no-gpu"
        kept = json.loads(host.run("cat /var/lib/cudafit/settled.json"))["state"]
        assert play().report["stacks"][0]["proof"]["reused"]
        assert json.loads(host.run("cat /var/lib/cudafit/settled.json"))["state"] == kept
        host.run(damage)
        run = play()
        assert (damage, run.status, bool(run.report["steps"])) == (damage, status, not undo)
        host.run(undo or "true")
    assert host.run(
        f". {ENV}/bin/activate && python -c 'import tensorflow' && tail -1 {ENV}/bin/activate.fish"
    ).endswith("MINE=1")


def test_the_health_check_sees_a_library_that_is_cut_short(host, play):
    play(health=True)
    assert host.run("cudafit-health") == "No fault was found."
    host.run("truncate -s 10 /usr/lib/x86_64-linux-gnu/libcudnn.so.9")
    assert "tensorflow-2.18.0 is damaged" in host.run("cudafit-health")
    host.run("cat > /usr/lib/x86_64-linux-gnu/libcudnn.so.9", stdin=(light.ROOT / "parts/libcudnn.so.9").read_bytes())
    play(health=True, source="wheels")
    host.run(f"truncate -s 10 {CUDNN}/libcudnn.so.9")
    assert "tensorflow-2.18.0 is damaged" in host.run("cudafit-health")
