"""Puts the engine's source into the source archive, and builds it into the wheel."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ENGINE = "engine"  # the folder of the Go module in the source archive
NOTICES = "THIRD_PARTY_LICENSES"
NOT_ENGINE = {"bench", "build", "dist", "examples", "python", "testdata"}


def engine_files(module: Path) -> Iterator[Path]:
    """Yield what the build reads. Users keep data at the top of a clone, so files there go by name."""
    for pattern in ("*.go", "go.mod", "go.sum", "LICENSE", "scripts/*.sh", "cmd/ascfast/launcher/*.c"):
        yield from module.glob(pattern)
    for folder, children, names in os.walk(module):
        children[:] = [child for child in children if child not in NOT_ENGINE and not child.startswith(".")]
        if Path(folder) != module and any(name.endswith(".go") for name in names):
            yield from (Path(folder, name) for name in names if not name.startswith("."))


def platform_tag(*binaries: Path) -> str:
    """Name the oldest system that has every version of glibc's symbols that the binaries ask for."""
    minors = [int(minor) for binary in binaries for minor in re.findall(rb"\0GLIBC_2\.(\d+)", binary.read_bytes())]
    tag = f"manylinux_2_{max(17, *minors)}_{platform.machine()}" if minors else sysconfig.get_platform()
    return tag.replace("-", "_").replace(".", "_")


class EngineHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        module = root / ENGINE if (root / ENGINE).is_dir() else root.parent
        if self.target_name == "wheel":
            self.build_engine(module, build_data)
        elif module == root.parent:
            for path in engine_files(module):
                if not path.name.endswith("_test.go"):
                    build_data["force_include"][str(path)] = f"{ENGINE}/{path.relative_to(module).as_posix()}"

    def build_engine(self, module: Path, build_data: dict[str, Any]) -> None:
        # Exits, not exceptions: a traceback would bury the line that says what is missing.
        if sys.platform == "win32":
            sys.exit("The Python package of ascfast does not run on Windows. Use WSL, or the command for Windows.")
        self.scratch = tempfile.TemporaryDirectory()
        prefix = Path(self.scratch.name)
        if status := subprocess.call([module / "scripts/build-lib.sh", prefix, "command"]):
            sys.exit(status)
        (library,) = prefix.glob("lib/libascfast.*")
        launcher = prefix / "bin/ascfast"
        build_data["force_include"][str(library)] = f"ascfast/{library.name}"
        build_data["shared_scripts"][str(launcher)] = launcher.name
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag(library, launcher)}"
        # A declared licence file must lie in the project's folder.
        shutil.copy(prefix / "share/doc/ascfast" / NOTICES, self.root)
        self.metadata.core.license_files.append(NOTICES)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.target_name == "wheel":
            self.metadata.core.license_files.remove(NOTICES)
            Path(self.root, NOTICES).unlink()
            self.scratch.cleanup()
