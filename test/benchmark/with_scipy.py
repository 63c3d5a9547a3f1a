#!/usr/bin/env python3
"""with_scipy.py CT [ROWS...]: times SciPy and scikit-image without us and with us, beside CuPy and cuCIM."""

import argparse
import hashlib
import importlib
import multiprocessing
import time
from types import SimpleNamespace

import numpy as np
import SimpleITK as sitk
from analysis import enlarged, regions_of, with_noise

import cudafilters as cf
import cudafilters.accel
from cudafilters import _native

TURN = np.array([[0.999, 0.02, 0.01], [-0.02, 0.998, 0.04], [-0.01, -0.04, 0.999]])

# Each takes the libraries and the arrays, in one namespace.
ROWS = {
    "zoom-0": lambda a: a.ndi.zoom(a.labels, 0.8, order=0),
    "zoom-1": lambda a: a.ndi.zoom(a.real, 0.8, order=1),
    "zoom-3": lambda a: a.ndi.zoom(a.ct, 0.8, mode="nearest"),
    "rotate-1": lambda a: a.ndi.rotate(a.ct, 17, reshape=False, order=1),
    "affine-3": lambda a: a.ndi.affine_transform(a.real, a.turn, 2.5),
    "coordinates-1": lambda a: a.ndi.map_coordinates(a.ct, a.places, order=1),
    "spline-filter": lambda a: a.ndi.spline_filter(a.ct),
    "distance": lambda a: a.ndi.distance_transform_edt(a.not_bone, (1.5, 0.7, 0.7)),
    "distance-fortran": lambda a: a.ndi.distance_transform_edt(a.body.T),
    "gaussian": lambda a: a.ndi.gaussian_filter(a.real, 2),
    "gaussian-fortran": lambda a: a.ndi.gaussian_filter(a.ct.T, 2),
    "gaussian-laplace": lambda a: a.ndi.gaussian_laplace(a.real, 1.5),
    "uniform": lambda a: a.ndi.uniform_filter(a.real, 7),
    "sobel": lambda a: a.ndi.sobel(a.real),
    "correlate": lambda a: a.ndi.correlate(a.real, a.weights),
    "median": lambda a: a.ndi.median_filter(a.ct, 3),
    "percentile": lambda a: a.ndi.percentile_filter(a.ct, 25, footprint=a.small_ball),
    "maximum": lambda a: a.ndi.maximum_filter(a.real, 7),
    "grey-dilation": lambda a: a.ndi.grey_dilation(a.ct, footprint=a.ball),
    "binary-dilation": lambda a: a.ndi.binary_dilation(a.bone, iterations=3, brute_force=a.is_on_device),
    "binary-erosion": lambda a: a.ndi.binary_erosion(a.body, a.ball),
    "fill-holes": lambda a: a.ndi.binary_fill_holes(a.body),
    "label": lambda a: a.ndi.label(a.bone)[0],
    "find-objects": lambda a: a.ndi.find_objects(a.labels),
    "mean": lambda a: a.ndi.mean(a.ct, a.labels, a.index),
    "variance": lambda a: a.ndi.variance(a.real, a.labels, a.index),
    "maximum-by-label": lambda a: a.ndi.maximum(a.ct, a.labels, a.index),
    "median-by-label": lambda a: a.ndi.median(a.ct, a.labels, a.index),
    "center-of-mass": lambda a: a.ndi.center_of_mass(a.ct, a.labels, a.index),
    "skimage-label": lambda a: a.measure.label(a.labels),
    "small-objects": lambda a: a.morphology.remove_small_objects(a.bone),
    "reconstruction": lambda a: a.morphology.reconstruction(a.lowered, a.real),
    "watershed": lambda a: a.segmentation.watershed(a.real, a.markers, mask=a.body),
    "resize": lambda a: a.transform.resize(a.ct, (240, 400, 400), 3, "edge", preserve_range=True, anti_aliasing=False),
}


def make_arrays(path, size):
    small = sitk.ReadImage(path, sitk.sitkInt16)
    ct = sitk.GetArrayFromImage(with_noise(enlarged(small, size), 15))
    random = np.random.default_rng(0)
    markers = np.zeros(ct.shape, "int32")
    markers.flat[random.choice(ct.size, 1000)] = np.arange(1, 1001)
    real = ct + random.random(ct.shape, "f")
    squares = np.square(np.indices([7] * 3) - 3).sum(0)
    return {
        "ct": ct,
        "real": real,
        "lowered": real - 50,
        "labels": sitk.GetArrayFromImage(enlarged(regions_of(small, 100), size, sitk.sitkNearestNeighbor)),
        "index": np.arange(1, 101),
        "markers": markers,
        "body": ct > -500,
        "bone": ct > 200,
        "not_bone": ct <= 200,
        "places": np.indices(ct.shape, "f") + np.sin(np.arange(ct.shape[-1], dtype="f") / 20) * 3,
        "turn": TURN,
        "weights": random.random((3, 3, 3)),
        "ball": squares <= 9,
        "small_ball": squares[2:-2, 2:-2, 2:-2] <= 2,
    }


def with_libraries(arrays, ndimage, skimage):
    names = "measure", "morphology", "segmentation", "transform"
    modules = {name: importlib.import_module(f"{skimage}.{name}") for name in names}
    return SimpleNamespace(**arrays, **modules, ndi=importlib.import_module(ndimage), is_on_device=skimage != "skimage")


def timed(call):
    start = time.perf_counter()
    result = call()
    return 1000 * (time.perf_counter() - start), result


def digest(result):
    return hashlib.sha1(
        np.ascontiguousarray(result) if isinstance(result, np.ndarray) else repr(result).encode()
    ).digest()


def time_library(name):
    milliseconds, result = timed(lambda: ROWS[name](HOST))
    return milliseconds, digest(result)


def time_our_kernels(call):
    """Also returns the bytes that go up and down."""
    run, totals = _native.try_plans_on_gpu, np.zeros(3)

    def run_and_time(name, seconds, sources, results):
        dense = [[(plan, np.ascontiguousarray(rows)) for plan, rows in each] for each in (sources, results)]
        totals[:] += [
            np.median(_native.time_kernels(*dense, 9)),
            *(sum(rows.nbytes for _, rows in each) for each in dense),
        ]
        return run(name, seconds, sources, results)

    _native.try_plans_on_gpu = run_and_time
    try:
        call()
    finally:
        _native.try_plans_on_gpu = run
    return totals


def time_on_device(cupy, call, runs=3):
    """Not a number where the peer lacks the function."""
    try:
        call()
    except (AttributeError, NotImplementedError):
        return np.nan
    return np.median([timed(lambda: (call(), cupy.cuda.Device().synchronize()))[0] for _ in range(runs)])


def main():
    global HOST
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ct", help="enlarged to 512x512x300")
    parser.add_argument("rows", nargs="*", help="by default all")
    parser.add_argument("--processes", type=int, default=8, help="in which the libraries run, one row in each")
    parser.add_argument("--skip-libraries", action="store_true")
    parser.add_argument("--skip-peers", action="store_true")
    options = parser.parse_intermixed_args()
    names, arrays = options.rows or list(ROWS), make_arrays(options.ct, [512, 512, 300])
    HOST = with_libraries(arrays, "scipy.ndimage", "skimage")
    expected = {}
    if not options.skip_libraries:
        with multiprocessing.get_context("fork").Pool(options.processes) as pool:
            expected = dict(zip(names[::-1], pool.map(time_library, names[::-1], 1), strict=True))

    cudafilters.accel.install()
    print("On", cf.device_info().name)
    rows = {}
    for name in names:
        call = lambda name=name: ROWS[name](HOST)  # noqa: E731
        kernels, *moved = time_our_kernels(call)
        theirs, their_digest = expected.get(name, (np.nan, None))
        is_equal = "-" if their_digest is None else digest(call()) == their_digest
        ours = np.median([timed(call)[0] for _ in range(3)])
        rows[name] = SimpleNamespace(
            ours=ours, theirs=theirs, kernels=kernels, moved=moved, is_equal=is_equal, run=cf.last_run()
        )

    cupy = importlib.import_module("cupy")
    pinned = np.frombuffer(cupy.cuda.alloc_pinned_memory(1 << 28), "u1")
    buffer = cupy.asarray(pinned)
    rates = [
        pinned.size / time_on_device(cupy, copy)
        for copy in (lambda: buffer.set(pinned), lambda: buffer.get(out=pinned))
    ]
    if not options.skip_peers:
        device = with_libraries(
            {name: cupy.asarray(each) for name, each in arrays.items()}, "cupyx.scipy.ndimage", "cucim.skimage"
        )
    print("workload ours_ms library_ms speed_up equal times_bus kernels_ms peer_ms lead".replace(" ", "\t"))
    leads = []
    for name, row in rows.items():
        peer = np.nan if options.skip_peers else time_on_device(cupy, lambda name=name: ROWS[name](device))
        leads.append(peer / row.kernels)
        bus = np.divide(row.moved, rates).sum()
        cells = [
            f"{each:.4g}"
            for each in (row.ours, row.theirs, row.theirs / row.ours, row.ours / bus, row.kernels, peer, leads[-1])
        ]
        print(
            name,
            *cells[:3],
            row.is_equal,
            *cells[3:],
            "" if row.run.ran_on_gpu else row.run.detail,
            sep="\t",
            flush=True,
        )
    print(f"The kernels lead by {np.exp(np.nanmean(np.log(leads))):.1f} in the geometric mean.")
    return int(any(row.is_equal is False for row in rows.values()))


if __name__ == "__main__":
    raise SystemExit(main())
