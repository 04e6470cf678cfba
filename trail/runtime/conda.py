"""Install packages from conda-forge: `conda.py PREFIX CACHE SPEC...`.

It runs as a process of its own, because rattler's threads panic when Python exits under them.
"""

import asyncio
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def solve_and_install(prefix: Path, cache: Path, specs: list[str]) -> None:
    gateway = Gateway(cache_dir=cache / "conda-index")
    records = await solve(["conda-forge"], specs, gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, cache_dir=cache / "conda-packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(solve_and_install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:
        sys.exit(str(error).rpartition("Caused by: ")[2])
