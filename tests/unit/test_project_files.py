"""Dependency files as people save them, and what a described host makes of them. Nothing is resolved or fetched."""

import json
import socket

import pytest

from cudafit.controller import variables
from cudafit.controller.cli.main import main
from cudafit.controller.projects import local_sources, reading
from cudafit.model.findings import Fault
from tests.support.projects import write

INDEX = "--extra-index-url https://download.pytorch.org/whl/"
CONDA = "name: any\nchannels: [pytorch, defaults]\ndependencies:\n"


def conda(*packages, pip=()):
    return CONDA + "".join(f"  - {one}\n" for one in packages) + "  - pip:\n" + "".join(f"    - {one}\n" for one in pip)


def pyproject(python, *dependencies):
    return f"[project]\nname = 'any'\nrequires-python = '{python}'\ndependencies = {json.dumps(dependencies)}\n"


@pytest.fixture
def plan(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a described host needs no network"))

    def run(files, *arguments, gpu="A100"):
        monkeypatch.chdir(write(tmp_path / "Model X", files))
        main(["plan", "--json", "--os", "ubuntu:22.04", "--gpu", gpu, *(arguments or ["."])])
        answer = json.loads(capsys.readouterr().out)
        return answer.get("error") or {**answer["stacks"][0], "findings": answer["findings"], "all": answer["stacks"]}

    return run


# The lines of public projects that concern the GPU, and the framework, CUDA, Python and further frameworks for them.
PUBLIC = {
    "stable-diffusion": (
        {
            "environment.yaml": conda(
                "python=3.8.5", "cudatoolkit=11.3", "pytorch=1.11.0", "torchvision=0.12.0", pip=["-e ."]
            )
        },
        ["torch==1.11.0+cu113", "11.3", "3.8", "torchvision==0.12.0+cu113"],
    ),
    "gaussian-splatting": (
        {
            "environment.yml": conda(
                "cudatoolkit=11.6", "python=3.7.13", "pytorch=1.12.1", pip=["submodules/simple-knn"]
            )
        },
        ["torch==1.12.1+cu116", "11.6", "3.7"],
    ),
    "yolov5": (
        {"requirements.txt": "torch>=1.8.0  # see the site\ntorchvision>=0.9.0\n"},
        ["torch==2.16.0", "13.2", "3.12", "torchvision==0.29.2"],
    ),
    "vllm": (
        {"requirements/cuda.txt": "torch==2.14.0\ntorchaudio==2.11.0\ntorchvision==0.29.0 # why\n"},
        ["torch==2.14.0", "13.0", "3.12", "torchaudio==2.11.0", "torchvision==0.29.0"],
    ),
    "whisperX": (
        {"pyproject.toml": pyproject(">=3.10, <3.12", "ctranslate2>=4.5.0", "torch~=2.8.0", "torchaudio~=2.8.0")},
        ["torch==2.8.0", "12.8", "3.11", "ctranslate2==4.9.6", "torchaudio==2.8.0"],
    ),
    "OneTrainer": (
        {"requirements-cuda.txt": INDEX + "cu128\ntorch==2.10.0+cu128\nonnxruntime-gpu==1.23.2\n"},
        ["torch==2.10.0+cu128", "12.8", "3.12", "onnxruntime-gpu==1.23.2"],
    ),
    "kohya_ss": (
        {
            "requirements_linux.txt": f"torch==2.0.1+cu118 torchvision==0.15.2+cu118 {INDEX}cu118 # why\n"
            "tensorflow==2.14.0\n"
        },
        ["torch==2.0.1+cu118", "11.8", "3.11", "tensorflow==2.14.0", "torchvision==0.15.2+cu118"],
    ),
    "alphafold3": (
        {"pyproject.toml": pyproject(">=3.12", "jax==0.10.2", "jax[cuda12]==0.10.2; sys_platform != 'darwin'")},
        ["jax==0.10.2", "12.1", "3.12"],
    ),
    "keras": (
        {"requirements-tensorflow-cuda.txt": f"tensorflow[and-cuda]==2.20.0\n{INDEX}cpu\ntorch\njax[cpu]\n"},
        ["tensorflow==2.20.0", "12.5", "3.12"],
    ),
}


def summary(stack):
    return [
        stack["framework"],
        stack["cuda"],
        stack["python_version"],
        *stack.get("others", []),
        *stack.get("packages", []),
    ]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_project_is_one_stack_with_the_right_builds(plan, name):
    files, expected = PUBLIC[name]
    stack = plan(files)
    assert (summary(stack), [one["name"] for one in stack["all"]]) == (expected, ["model-x"])


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("jax==0.4.13\ntensorflow-cpu==2.16.1\n", "jax==0.4.38"),
        ("tensorflow==1.5\nkeras==2.1.0\n", "tensorflow==2.3.0"),
    ],
    ids=["alphafold", "Mask_RCNN"],
)
def test_one_that_is_too_old_is_refused_with_the_nearest_release(plan, text, nearest):
    refusal = plan({"requirements.txt": text})
    assert (refusal["cause"], f"works here is {nearest}." in refusal["message"]) == ("unknown-version", True)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbftorch==2.5.1\r\n\r\n",
        "torch==2.5.1\r\n".encode("utf-16"),
        b"# caf\xe9\n  Torch == 2.5.1\t# mine",
        b"torch==2.5.1 \\\n    --hash=sha256:00 \\\n    --hash=sha256:11\n",
        b"torch==2.5.1 ; sys_platform == 'linux'\ntorch==2.2.2; sys_platform == 'darwin'\n",
        b"torch==2.5.1; python_version >= '3.9'\ntorch==2.4.1; python_version < '3.9'\n",
        b"torch>=2.5.0a0\n-c pins/constraints.txt\n",
        b"-rpins/base.txt\n",
        b"--requirement=pins/base.txt\n--prefer-binary\n-i https://pypi.org/simple\n",
    ],
)
def test_each_way_to_write_a_requirements_file_gives_the_same_stack(plan, tmp_path, content):
    pins = {"pins/constraints.txt": "torch<2.6\n", "pins/base.txt": "-c constraints.txt\ntorch\n"}
    (write(tmp_path / "Model X", pins) / "requirements.txt").write_bytes(content)
    assert plan({})["framework"] == "torch==2.5.1"


@pytest.mark.parametrize(
    ("packages", "framework"),
    [
        (["pytorch::pytorch=2.1", "pytorch-cuda=11.8"], "torch==2.1.2+cu118"),
        (["pytorch==2.1.0", "pytorch-cuda==12.1"], "torch==2.1.0"),
        (["pytorch=1.12.1=py3.9_cuda11.3_cudnn8.3.2_0", "_libgcc_mutex=0.1=main"], "torch==1.12.1+cu113"),
        (["PyTorch >=2.2, <2.4"], "torch==2.3.1"),
        (["pytorch 2.4.*"], "torch==2.4.1"),
        (["torchvision=0.20.1"], "torch==2.5.1"),
        (["tensorflow-gpu=2.10", "cudatoolkit=11.2", "cudnn=8.1"], "tensorflow==2.10.1"),
    ],
)
def test_condas_pins_become_the_matching_build(plan, packages, framework):
    assert plan({"environment.yml": conda(*packages)})["framework"] == framework


def test_a_cuda_that_the_gpu_cannot_use_gives_way_with_a_warning(plan):
    stack = plan({"environment.yml": conda("pytorch=1.12.1", "cudatoolkit=10.2")})
    assert (stack["framework"], [one["cause"] for one in stack["findings"]]) == (
        "torch==1.12.1+cu116",
        ["project-adapted"],
    )


def test_a_lock_file_holds_its_release_in_the_build_that_fits(plan):
    lock = "[[package]]\nname = 'torch'\nversion = '2.8.0+cu128'\nsource = {registry = 'https://example.org'}\n"
    files = {"pyproject.toml": pyproject(">=3.10", "torch"), "uv.lock": lock, ".python-version": "3.10\n"}
    assert summary(plan(files)) == ["torch==2.8.0", "12.8", "3.10"]
    assert plan(files, gpu="GTX 1080 Ti")["framework"] == "torch==2.8.0+cu126"


@pytest.mark.parametrize(
    ("files", "cause", "words"),
    [
        ({"requirements.txt": "ultralytics\n"}, "bad-request", "needs a real host"),
        ({"requirements.txt": "torch==2.7.1+cpu\n"}, "cpu-only-build", "torch as built for the CPU"),
        ({"environment.yml": conda("pytorch", "cpuonly")}, "cpu-only-build", "for the CPU"),
        ({"environment.yml": conda("python=3.12", "pytorch=1.13")}, "unsupported-version", "Python 3.12"),
        ({"environment.yml": conda("python=2.7", "pytorch")}, "unsupported-version", "3.7 to 3.15"),
        ({"requirements.txt": "torch==2.7.1\ntorchvision==0.20.1\n"}, "package-mismatch", "torchvision==0.22.1"),
        ({"requirements.txt": "torch\nnumpy=1.26\n"}, "bad-request", "line 2: 'numpy=1.26' is not"),
        ({"requirements.txt": "torch\n-r gone.txt\n"}, "bad-request", "gone.txt, which"),
        ({"requirements.txt": "-r requirements.txt\n"}, "bad-request", "includes itself"),
        ({"requirements.txt": "--frobnicate\n"}, "bad-request", "no option"),
        ({"requirements.txt": "torch\n-i https://me:secret@example.org/x\n"}, "bad-request", "***@example.org"),
        ({"requirements.txt": "".join(f"p{n}\n" for n in range(5001))}, "bad-request", "over 5000"),
        ({"requirements-a.txt": "", "requirements-b.txt": ""}, "bad-request", "Name one, with -r"),
        ({"README.md": ""}, "bad-request", "has none of"),
        ({"pyproject.toml": "[project\n"}, "bad-request", "line 1"),
        ({"pyproject.toml": "[project]\ndependencies = 3\n"}, "bad-request", "not laid out"),
        ({"environment.yml": "dependencies:\n\t- x"}, "bad-request", "line 2"),
        ({"environment.yml": "dependencies:\n  - conda: [x]"}, "bad-request", "not laid out"),
    ],
)
def test_a_refusal_names_its_cause(plan, files, cause, words):
    refusal = plan(files)
    assert (refusal["cause"], words in refusal["message"], "secret" in refusal["message"]) == (cause, True, False)


def test_git_and_paths_and_indexes_are_kept_for_uv(tmp_path):
    lines = [
        "-e git+https://example.org/a.git@main#egg=first",
        "git+ssh://git@example.org/b.git",
        "third[x] @ https://example.org/c.whl ; sys_platform == 'linux'",
        "https://download.pytorch.org/whl/cu118/torch-2.1.0%2Bcu118-cp310-cp310-linux_x86_64.whl",
        "-e ./own[extra]",
        "./windows ; os_name == 'nt'",
        "-f https://example.org/wheels.html --extra-index-url https://example.org/simple",
    ]
    project = reading.read(write(tmp_path, {"requirements.txt": "\n".join(lines), "own/setup.py": ""}), False)
    assert [line.text.replace("@ ", " @ ").replace("  ", " ") for line in project.requirements] == [
        "first @ git+https://example.org/a.git@main",
        "git+ssh://git@example.org/b.git",
        "third[x] @ https://example.org/c.whl",
        "torch==2.1.0+cu118",
    ]
    assert [(one.label, one.editable, one.extras) for one in project.sources] == [("own", True, ["extra"])]
    assert project.index_options == [
        "--find-links=https://example.org/wheels.html",
        "--index=https://example.org/simple",
        "--index-strategy=unsafe-best-match",
    ]


def test_a_local_packages_digest_follows_its_source_and_nothing_else(tmp_path):
    write(tmp_path, {"setup.py": "from torch.utils.cpp_extension import CUDAExtension", "a.cu": "", "own/a.py": ""})
    first = local_sources.describe(tmp_path, False, False)
    assert (first.is_compiled, first.uses_cuda, first.needs_framework) == (True, True, True)
    write(
        tmp_path, {"build/a.o": "", "own.egg-info/x": "", "own/__pycache__/a.pyc": "", "env/pyvenv.cfg": "", "a.cu": ""}
    )
    assert local_sources.describe(tmp_path, False, False) == first
    write(tmp_path, {"own/a.py": "changed"})
    assert local_sources.describe(tmp_path, False, False).digest != first.digest


def test_the_command_line_names_files_packages_and_cuda(plan):
    assert plan({"a/gpu.txt": "jax==0.6.2"}, "-r", "a/gpu.txt", "--name", "Mine")["name"] == "mine"
    assert summary(plan({}, "torchvision", "torch==2.7.1", "--python-version", "3.10"))[2:] == [
        "3.10",
        "torchvision==0.22.1",
    ]
    assert len(plan({}, "torch", "jax")["all"]) == 2
    assert "not clear which" in plan({}, "torch", "jax", "pandas")["message"]
    assert "does not name a framework" in plan({"torhc/requirements.txt": "torch"}, "torhc")["message"]
    stack = plan({}, "cuda==12.3", "cudnn==8")
    assert (stack["name"], stack["cuda"], stack["cudnn"]) == ("cuda-12.3-cudnn-8", "12.3", {"min": "8", "below": "9"})
    assert (
        "both be the stack model-x" in plan({"a.txt": "torch", "b.txt": "jax"}, "-r", "a.txt", "-r", "b.txt")["message"]
    )


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ({"framework": "torch", "python_version": 3.1}, "reads a bare 3.10"),
        ({"framework": "torch", "python": "3.10"}, "python_version"),
        ({"project": ".", "nmae": "x"}, "Did you mean name"),
        ({"project": ".", "name": "../x"}, "letters, digits"),
        ({"cuda": "12.3", "packages": ["x"]}, "only cuda, cudnn, name"),
        ({"cudnn": "8"}, "each have one of"),
        ("cudnn==8", "each cuDNN has its CUDA"),
        ("cuda", "have versions"),
    ],
)
def test_a_malformed_item_is_refused(item, words):
    with pytest.raises(Fault, match=words):
        variables.parse({"cudafit_frameworks": [item]})


def test_an_unknown_release_of_a_library_does_not_hold_up_the_framework(plan):
    stack = plan({"requirements.txt": "torch==2.0.1\nonnxruntime-gpu==1.14.1\n"})
    assert (summary(stack), "release of onnxruntime-gpu" in stack["findings"][0]["evidence"]) == (
        ["torch==2.0.1", "11.7", "3.11"],
        True,
    )
    assert "works here is onnxruntime-gpu==1.16.0" in plan({"requirements.txt": "onnxruntime-gpu==1.14.1"})["message"]
