"""Builds the pages into the wheel, so that installing from a git URL needs only Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildPages(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        frontend, npm = Path(self.root) / "frontend", shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Patchbay's pages needs Node 20.19 or later. A built wheel does not.")
        if not (frontend / "node_modules").exists():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=frontend, check=True)
        subprocess.run([npm, "run", "build"], cwd=frontend, check=True)
