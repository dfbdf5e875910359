import io
import json
import shutil
import urllib.response

import pytest

from cudafit.system import download, openpgp, pypi
from tests.support.mirror import Signer

FILES = {
    "nvidia_cudnn_cu12-9.3.0.75-py3-none-manylinux2014_x86_64.whl": False,
    "nvidia_cudnn_cu12-9.3.0.75-py3-none-manylinux2014_aarch64.whl": False,
    "nvidia_cudnn_cu12-9.3.0.75-py3-none-win_amd64.whl": False,
    "nvidia_cudnn_cu12-9.26.0.33.dev63203437-py3-none-manylinux_2_27_x86_64.whl": False,
    "nvidia_cudnn_cu12-9.4.0.58-py3-none-manylinux2014_x86_64.whl": True,
}
AS_JSON = [
    {"filename": name, "url": "../f", "hashes": {"sha256": "ab"}, "yanked": gone} for name, gone in FILES.items()
]
AS_HTML = [
    f'<a href="../f#sha256=ab" data-requires-python=">=3"{" data-yanked" if gone else ""}>{name}</a>'
    for name, gone in FILES.items()
]


@pytest.mark.parametrize("page", [json.dumps({"files": AS_JSON}), "\n".join(AS_HTML)], ids=["json", "html"])
def test_only_final_linux_wheels_count(monkeypatch, page):
    answer = urllib.response.addinfourl(io.BytesIO(page.encode()), {}, "http://index.test/simple/cudnn/")
    monkeypatch.setattr(download.urllib.request, "urlopen", lambda *_, **__: answer)
    assert pypi.wheels("http://index.test/simple", "cudnn") == [
        ("9.3.0.75", 0, "ab", "http://index.test/simple/f", name, "2.17") for name in ("x86_64", "aarch64")
    ]


@pytest.mark.skipif(not shutil.which("gpg-agent"), reason="GnuPG is not installed")
def test_a_keyring_is_split_by_gpgs_own_fingerprints():
    with Signer() as one, Signer() as other:
        both = one.keys + other.keys
    assert openpgp.keys(both) == {one.fingerprint: one.keys, other.fingerprint: other.keys}
    assert openpgp.keys(b"<html>") == {}
