#!/usr/bin/env python3
"""Times a segmentation from OME-Zarr to OME-Zarr: a threshold, the components, and the removal of small ones.

    stores.py FOLDER GIGABYTES [--peer] [--memory 4G]

It writes a store of noisy blobs into the folder, and runs the command on it. With --peer, dask-image does the same job
twice: on a cluster with the same memory, and on threads with all of the machine's. The results are compared.
"""

import argparse
import contextlib
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import psutil
import zarr
from dask.utils import parse_bytes
from scipy import ndimage

CHUNK, STORED = 256, 128
LOWER, LEAST_SIZE = 1150, 100


def write_input(path: Path, gigabytes: float) -> None:
    """The blobs repeat with each chunk, and so cross their faces. Their contrast varies from chunk to chunk."""
    from ome_zarr.writer import write_multiscales_metadata

    random = np.random.default_rng(0)
    blobs = ndimage.gaussian_filter(random.standard_normal((CHUNK,) * 3, "float32"), 3, mode="wrap")
    blobs, noise = blobs * (100 / blobs.std()), random.normal(1000, 5, blobs.shape).astype("float32")
    count = round(gigabytes * 1e9 / 2 / CHUNK**3)
    side = round(count ** (1 / 3))
    contrasts = da.from_array(random.uniform(0.9, 1.1, (round(count / side**2), side, side)).astype("float32"), 1)
    pixels = contrasts.map_blocks(lambda each: (blobs * each + noise).astype("uint16"), chunks=(CHUNK,) * 3, dtype="u2")

    group = zarr.open_group(path, mode="w")
    da.store(pixels, group.create_array("0", shape=pixels.shape, chunks=(STORED,) * 3, dtype="u2"), lock=False)
    axes = [{"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"]
    scale = [{"type": "scale", "scale": [1.0] * 3}]
    write_multiscales_metadata(group, [{"path": "0", "coordinateTransformations": scale}], axes=axes)
    print(f"{pixels.shape} voxels of uint16, {pixels.nbytes / 1e9:.1f} GB", flush=True)


def count_pixels(block: Any, count: int) -> Any:
    return np.bincount(block.ravel(), minlength=count + 1)[None, None, None]


def run_peer(folder: Path, memory: str) -> None:
    """ndmeasure.area makes tasks for each label, which takes far longer than counting chunk by chunk."""
    import distributed
    from dask_image import ndmeasure

    with contextlib.ExitStack() as stack:
        if memory:
            threads = max(min(psutil.cpu_count() or 1, int(parse_bytes(memory) // 5e8)), 1)
            options = {"threads_per_worker": threads, "memory_limit": memory, "dashboard_address": None}
            cluster = stack.enter_context(distributed.LocalCluster(n_workers=1, host="127.0.0.1", **options))
            stack.enter_context(distributed.Client(cluster))
        image = da.from_zarr(folder / "in.zarr", "0", chunks=(CHUNK,) * 3)
        labels = ndmeasure.label(image >= LOWER)[0].persist()
        count = int(labels.max().compute())
        sizes = labels.map_blocks(count_pixels, count, new_axis=3, chunks=(1, 1, 1, count + 1), dtype=int)
        table = np.arange(count + 1, dtype="uint32") * (sizes.sum((0, 1, 2)).compute() >= LEAST_SIZE)
        output = zarr.create_array(
            folder / "peer.zarr", shape=image.shape, chunks=(STORED,) * 3, dtype="u4", overwrite=True
        )
        da.store(labels.map_blocks(table.take, dtype="u4"), output, lock=False)


def measure(name: str, command: list[Any]) -> float:
    """Prints the time from start to exit, and the most memory that any one process held."""
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command))) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, *(each.memory_info().rss for each in family))
            time.sleep(0.05)
    seconds = time.perf_counter() - began
    print(f"{name}: {seconds:.1f} s, {peak / 1e9:.2f} GB in one process, status {process.returncode}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("gigabytes", type=float)
    parser.add_argument("--memory", default="4G", help="of each worker")
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--as-peer", choices=["cluster", "threads"], help=argparse.SUPPRESS)
    options = parser.parse_args()
    folder, memory = options.folder, f"{options.memory}iB"
    if options.as_peer:
        run_peer(folder, memory if options.as_peer == "cluster" else "")
        return

    write_input(folder / "in.zarr", options.gigabytes)
    shutil.rmtree(folder / "out.zarr", ignore_errors=True)
    steps = f"threshold --lower {LOWER} then components then islands --min-size {LEAST_SIZE}".split()
    ours = measure(
        "ours",
        [
            "cudafilters",
            "chain",
            folder / "in.zarr",
            folder / "out.zarr",
            *steps,
            "--host-memory-limit",
            options.memory,
        ],
    )
    for way in ("threads", "cluster") if options.peer else ():
        theirs = measure(f"dask-image on {way}", [sys.executable, *sys.argv, "--as-peer", way])
        a, b = da.from_zarr(folder / "out.zarr", "0"), da.from_zarr(folder / "peer.zarr")
        differing = ((a != 0) != (b != 0)).sum().compute()  # dask-image numbers the objects in another order.
        print(f"{theirs / ours:.1f} times as fast; the objects differ in {differing} voxels")


if __name__ == "__main__":
    main()
