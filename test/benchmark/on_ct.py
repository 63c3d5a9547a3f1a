"""Times calls on an enlarged CT that stays on the device, beside their peers."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

import cupy as cp
import numpy as np
from compare import milliseconds
from cupyx.scipy import ndimage

import cudafilters as cf

try:
    from cucim import skimage
except ImportError:
    skimage = None

SHAPE = (256, 512, 512)


def read_ct(path):
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "ct.mhd")
        subprocess.run(
            ["cudafilters", "cast", path, header, "--type", "float32", "--no-compress", "--quiet"], check=True
        )
        fields = dict(line.split(" = ", 1) for line in header.read_text().splitlines() if " = " in line)
        pixels = np.fromfile(header.with_suffix(".raw"), "float32")
        return cp.asarray(pixels.reshape([int(size) for size in fields["DimSize"].split()[::-1]]))


def enlarged(ct, shape):
    smooth = ndimage.zoom(ct, np.divide(shape, ct.shape), order=1)
    return (smooth + 15 * cp.random.default_rng(0).standard_normal(shape, "float32")).astype("int16")


def kernel_milliseconds(work):
    """Replays the call as a CUDA graph, which leaves out the host's time."""
    with cp.cuda.Stream(non_blocking=True) as stream:
        work()
        stream.begin_capture(cp.cuda.runtime.streamCaptureModeRelaxed)
        result = work()
        graph, times = stream.end_capture(), []
        for _ in range(10):
            start = stream.record(cp.cuda.Event())
            graph.launch()
            end = stream.record(cp.cuda.Event())
            end.synchronize()
            times.append(cp.cuda.get_elapsed_time(start, end))
    return statistics.median(times[1:]), result


def compare(description, make_rows, of_record):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("ct", help="enlarged to 512x512x256")
    parser.add_argument("rows", nargs="*", help="by default all")
    parser.add_argument("--large", action="store_true", help="ten times the voxels, without peers")
    parser.add_argument(
        "--unchecked", action="store_true", help="do not compare the rows of record with the CPU's pixels"
    )
    options = parser.parse_intermixed_args()

    print("On", cf.device_info().name)
    print("workload", "kernel_ms", "call_ms", "cupy_ms", "cucim_ms", "differing", sep="\t")
    rows, leads, failures = make_rows(read_ct(options.ct), (640, 1024, 1024) if options.large else SHAPE), [], 0
    for name in options.rows or rows:
        make, ours, peers = rows[name]
        image = make()
        cp.cuda.Device().synchronize()
        kernel, result = kernel_milliseconds(lambda ours=ours, image=image: ours(image))
        call = milliseconds(lambda ours=ours, image=image: ours(image))
        is_compared = name in of_record and not options.large
        times = {
            peer: milliseconds(lambda run=run, image=image: run(image))
            for peer, run in peers.items()
            if is_compared and (skimage or peer == "cupy")
        }
        differing = "-"
        if is_compared and not options.unchecked:
            differing = np.count_nonzero(result.get() != ours(image.get(), device="cpu"))
            failures += differing
        cells = (f"{times[peer]:.3g}" if peer in times else "-" for peer in ("cupy", "cucim"))
        print(name, f"{kernel:.3g}", f"{call:.3g}", *cells, differing, sep="\t", flush=True)
        leads += [min(times.values()) / call] if times else []
        del image, result
        cp.get_default_memory_pool().free_all_blocks()
    if leads:
        mean = statistics.geometric_mean(leads)
        print(f"call against the faster peer: {mean:.1f}x over {len(leads)} rows, at least {min(leads):.1f}x")
    return 1 if failures else 0
