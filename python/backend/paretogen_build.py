"""Builds wheels that hold the paretogen command. It needs nothing but the standard library.

pip calls it as a build backend, and it then compiles the command with Go. `make dist` calls it with a command that is compiled:

    paretogen_build.py OS/ARCH COMMAND FOLDER
"""

import base64
import email
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

PACKAGES = Path(__file__).resolve().parents[1]
ROOT = PACKAGES.parent
METADATA = (PACKAGES / "backend" / "METADATA").read_bytes()
STEM = f"paretogen-{email.message_from_bytes(METADATA)['Version']}"


def _linux(machine: str) -> list[str]:
    """The command is static, so it runs beside any C library."""
    return [f"manylinux2014_{machine}", f"manylinux_2_17_{machine}", f"musllinux_1_1_{machine}"]


# The wheel's platform tags for each of Go's. Go 1.26 needs macOS 12.
TAGS = {
    "linux/amd64": _linux("x86_64"),
    "linux/arm64": _linux("aarch64"),
    "linux/386": _linux("i686"),
    "linux/arm": _linux("armv7l"),
    "linux/ppc64le": _linux("ppc64le"),
    "linux/s390x": _linux("s390x"),
    "linux/riscv64": ["manylinux_2_31_riscv64", "musllinux_1_2_riscv64"],
    "darwin/amd64": ["macosx_12_0_x86_64"],
    "darwin/arm64": ["macosx_12_0_arm64"],
    "windows/amd64": ["win_amd64"],
    "windows/arm64": ["win_arm64"],
    "windows/386": ["win32"],
}


def _sources() -> dict[str, bytes]:
    files = [file for package in ("paretogen", "paretogen_plugin") for file in sorted((PACKAGES / package).iterdir())]
    return {file.relative_to(PACKAGES).as_posix(): file.read_bytes() for file in files if file.suffix in (".py", ".pyi", ".typed")}


def _write(folder: str, files: dict[str, bytes], command: Path | None, platforms: list[str]) -> str:
    """Returns the name of the new wheel. The same files give the same bytes."""
    info, scripts = f"{STEM}.dist-info", f"{STEM}.data/scripts"
    files = dict(files)
    if command:
        files[f"{scripts}/{command.name}"] = command.read_bytes()
    if (ROOT / "go.mod").exists():
        files[f"{info}/licenses/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    files[f"{info}/METADATA"] = METADATA
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: paretogen\nRoot-Is-Purelib: {'false' if command else 'true'}\n{tags}".encode()
    sums = {name: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode() for name, data in files.items()}
    record = [f"{name},sha256={sums[name]},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = f"{STEM}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(Path(folder, wheel), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts
            entry.external_attr = (0o100755 if name.startswith(scripts) else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def _build(folder: str, files: dict[str, bytes]) -> str:
    go = shutil.which("go")
    if go is None or not (ROOT / "go.mod").exists():
        if shutil.which("paretogen"):  # the package finds it there
            return _write(folder, files, None, ["any"])
        lacking = "Go is not on the PATH. Install Go 1.26 from https://go.dev/dl" if go is None else "this folder is not in a clone of the repository. Clone it"
        sys.exit(f"paretogen's command is compiled from source here, but {lacking}, or install a wheel, which holds the command.")

    environment = {name: value for name, value in os.environ.items() if name not in ("GOOS", "GOARCH")}
    with tempfile.TemporaryDirectory() as built:
        arguments = [go, "build", "-trimpath", "-ldflags", "-s -w", "-o", built + os.sep, "./cmd/paretogen"]
        if subprocess.run(arguments, cwd=ROOT, env={**environment, "CGO_ENABLED": "0"}, check=False).returncode:
            sys.exit("Go could not compile paretogen's command, and says why above. It needs Go 1.26, and the network for its modules. A wheel needs neither.")
        (command,) = Path(built).iterdir()
        return _write(folder, files, command, [re.sub(r"[-.]", "_", sysconfig.get_platform())])


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _build(wheel_directory, _sources())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """The package then takes the command from the PATH."""
    return _build(wheel_directory, {"paretogen.pth": os.fsencode(PACKAGES) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """It holds every file of the repository, since the command is compiled from them."""
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(Path(sdist_directory, f"{STEM}.tar.gz"), "w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name in os.fsdecode(listed).split("\0")[:-1]:
            if (ROOT / name).exists():  # git lists a deleted file until that is committed
                archive.add(ROOT / name, f"{STEM}/{name}")
        entry = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA))
    return f"{STEM}.tar.gz"


if __name__ == "__main__":
    target, compiled, out = sys.argv[1:]
    if target in TAGS:
        print(Path(out, _write(out, _sources(), Path(compiled), TAGS[target])))
    else:
        print(f"There is no wheel for {target}, since Python has no portable tag for it. There, pip builds one from the source.")
