"""Builds libascfast into the wheel, with the licences of what it links."""

import platform
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def platform_tag() -> str:
    # The library needs nothing but the C library, in the version that it was linked with.
    libc, version = platform.libc_ver()
    tag = f"manylinux_{version}_{platform.machine()}" if libc == "glibc" else sysconfig.get_platform()
    return tag.replace("-", "_").replace(".", "_")


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        project = Path(self.root).parent
        self.scratch = tempfile.TemporaryDirectory()
        prefix = Path(self.scratch.name)
        subprocess.run([project / "scripts/build-lib.sh", prefix], check=True)
        for library in prefix.glob("lib/libascfast.*"):
            build_data["force_include"][str(library)] = f"ascfast/{library.name}"
        for licence in prefix.glob("share/doc/ascfast/*"):
            build_data["extra_metadata"][str(licence)] = licence.name
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
