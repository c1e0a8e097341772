"""install_from_conda.py PREFIX PACKAGE...: installs packages of conda-forge into a folder, for ./dev."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, packages: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


asyncio.run(install(Path(sys.argv[1]).resolve(), sys.argv[2:]))
# One of rattler's threads may still be in Python, and would abort the interpreter's orderly shutdown.
os._exit(0)
