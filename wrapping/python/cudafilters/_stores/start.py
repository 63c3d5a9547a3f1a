"""The command runs this file, with the Python that it finds. That may not have the package on its path."""

import os
import sys
from importlib.util import find_spec


def _load_for_workers() -> None:
    """Starts the process that local workers are forked from. It loads their libraries while this one loads its own."""
    from multiprocessing import forkserver

    # Each chunk passes through several new buffers, whose page faults would take a third of the time.
    tunables = "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x4000000"
    os.environ["GLIBC_TUNABLES"] = ":".join(filter(None, [tunables, os.environ.get("GLIBC_TUNABLES")]))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [sys.path[0], os.environ.get("PYTHONPATH")]))
    os.environ["DASK_DISTRIBUTED__WORKER__MULTIPROCESSING_METHOD"] = "forkserver"
    forkserver.set_forkserver_preload(["distributed", "zarr", "cudafilters._chunks"])
    forkserver.ensure_running()


if __name__ == "__main__":
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    if missing := [name for name in ("distributed", "ome_zarr", "cryptography") if not find_spec(name)]:
        advice = "pip install 'itk-cudafilters[zarr]', or conda install ome-zarr cryptography"
        sys.exit(f"cudafilters: a Zarr store needs {missing[0]}, which {sys.executable} lacks; {advice}")
    if "scheduler=" in sys.argv and any(word.startswith("step=") for word in sys.argv):
        _load_for_workers()
    from cudafilters._stores.command import main

    sys.exit(main(sys.argv[1:]))
