"""One executable file, made of the code of cudafit's that this process has loaded."""

import io
import sys
import zipfile


def build(interpreter: str, main: str) -> bytes:
    """Pack the loaded code, with `main` as its program. In the file the package is named `cudafit`."""
    package, texts = __name__.rsplit(".", 2)[0], {"__main__.py": main}
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(package + "."):
            path = "cudafit" + name[len(package) :].replace(".", "/")
            if hasattr(module, "__path__"):
                path += "/__init__"
            # A loader gives the text of an empty file too, which inspect does not.
            texts[path + ".py"] = module.__loader__.get_source(name) or ""  # type: ignore[union-attr]
    program = io.BytesIO(f"#!{interpreter}\n".encode())
    with zipfile.ZipFile(program, "a") as archive:
        for path, text in sorted(texts.items()):
            archive.writestr(zipfile.ZipInfo(path), text)
    return program.getvalue()
