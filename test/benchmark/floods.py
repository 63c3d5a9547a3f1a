#!/usr/bin/env python3
"""Times the watershed and its helpers against SimpleITK, from host pixels to host pixels, and compares the results."""

import argparse
import statistics
import sys
import time

import numpy as np
import SimpleITK as sitk

import cudafilters as cf

image_of, pixels_of = sitk.GetImageFromArray, sitk.GetArrayFromImage


def timed(work, runs):
    """The median in milliseconds, and the result."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times), result


def watershed(relief, markers, lines, full=False):
    ours, theirs = (relief, markers), (image_of(relief), image_of(markers))
    return (
        lambda: cf.watershed(*ours, lines=lines, fully_connected=full),
        lambda: sitk.MorphologicalWatershedFromMarkers(*theirs, lines, full),
    )


def alone(pixels, ours, theirs):
    image = image_of(pixels)
    return lambda: ours(pixels), lambda: theirs(image)


def on_nuclei(path, voxel):
    stack = sitk.ReadImage(path)
    stack.SetSpacing(voxel)
    box = [round(7 / voxel[0]), round(7 / voxel[1]), 1]
    flat = cf.white_top_hat(cf.median(stack, (2, 2, 1)), box, shape="box")
    smooth = cf.recursive_gaussian(flat, 0.6, dtype="float32")
    mask = cf.fill_holes(cf.otsu(smooth, 128), binary=1)
    depth = 0 - pixels_of(cf.distance(mask))
    levelled = cf.h_maxima(depth, 0.5)
    seeds = cf.components(cf.regional_maxima(levelled, fully_connected=True) & pixels_of(mask), fully_connected=True)
    edges = pixels_of(cf.gradient_magnitude(smooth))
    return {
        "watershed": watershed(-depth, seeds, False),
        "watershed-lines": watershed(-depth, seeds, True),
        "regional-maxima": alone(
            levelled,
            lambda x: cf.regional_maxima(x, fully_connected=True, dtype="uint32"),
            lambda x: sitk.RegionalMaxima(x, fullyConnected=True),
        ),
        "h-maxima": alone(depth, lambda x: cf.h_maxima(x, 0.5), lambda x: sitk.HMaxima(x, 0.5)),
        "fill-holes": alone(pixels_of(smooth), cf.fill_holes, sitk.GrayscaleFillhole),
        "edges": alone(edges, lambda x: cf.watershed(x, level=8), lambda x: sitk.MorphologicalWatershed(x, 8)),
    }


def worst_cases(side):
    y, x = np.indices((side, side), np.uint32)
    walls = ((y % 2 == 1) & (x != np.where(y % 4 == 1, side - 1, 0))).astype("uint8")
    corner, path = (x + y == 0).astype("uint8"), (1 - walls).astype("float32")
    marker, mask = image_of(corner.astype("float32")), image_of(path)
    return {
        f"corridor-{side}": watershed(walls, corner, False),
        f"corridor-lines-{side}": watershed(walls, corner, True),
        f"ramp-{side}": watershed(x, np.where(x == 0, y + 1, 0), False, True),
        f"ramp-lines-{side}": watershed(x, np.where(x == 0, y + 1, 0), True, True),
        f"corridor-reconstruct-{side}": (
            lambda: cf.reconstruct(path, sitk.GetArrayViewFromImage(marker)),
            lambda: sitk.ReconstructionByDilation(marker, mask),
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stack", help="of nuclei, with voxels of 0.325 x 0.325 x 1 micrometres")
    parser.add_argument("rows", nargs="*", help="by default all")
    parser.add_argument("--unchecked", action="store_true", help="leave out SimpleITK")
    options = parser.parse_intermixed_args()

    print("On", cf.device_info().name)
    print("workload", "ours_ms", "itk_ms", "differing", "ran_on", sep="\t")
    rows, failures = on_nuclei(options.stack, (0.325, 0.325, 1.0)) | worst_cases(512) | worst_cases(2048), 0
    for name in options.rows or rows:
        ours, theirs = rows[name]
        own, result = timed(ours, 5)
        device = "gpu" if cf.last_run().ran_on_gpu else "cpu"
        if options.unchecked:
            print(name, f"{own:.4g}", "-", "-", device, sep="\t", flush=True)
            continue
        other, expected = timed(theirs, 1 if result.ndim == 3 else 3)
        differing = np.count_nonzero(result.view("uint8") != pixels_of(expected).view("uint8"))
        print(name, f"{own:.4g}", f"{other:.5g}", differing, device, sep="\t", flush=True)
        failures += differing
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
