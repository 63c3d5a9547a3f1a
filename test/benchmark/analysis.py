#!/usr/bin/env python3
"""analysis.py CT HEAD [ROWS...]: times measurements, warps, N4 and demons in SimpleITK, without us and with us."""

import argparse
import resource
import time
from functools import cache

import numpy as np
import SimpleITK as sitk

import cudafilters as cf
import cudafilters.accel


def enlarged(image, size, interpolator=sitk.sitkLinear):
    spacing = np.multiply(image.GetSpacing(), image.GetSize()) / size
    grid = image.GetOrigin(), spacing.tolist(), image.GetDirection()
    return sitk.Resample(image, size, sitk.Transform(), interpolator, *grid, 0, sitk.sitkUnknown, True)


def like(pixels, image):
    result = sitk.GetImageFromArray(pixels)
    result.CopyInformation(image)
    return result


def with_noise(image, sigma):
    pixels = sitk.GetArrayViewFromImage(image)
    plane = np.random.default_rng(0).normal(0, sigma, (7, *pixels.shape[1:])).astype(pixels.dtype)
    return like(pixels + np.resize(plane, pixels.shape), image)


def regions_of(ct, count):
    """The body, shared out among the nearest of so many of its voxels."""
    body = sitk.GetArrayViewFromImage(ct) > -500
    places = np.argwhere(body).astype("f")
    seeds = places[np.random.default_rng(0).choice(len(places), count, replace=False)]
    labels = np.zeros(body.shape, "uint8")
    labels[body] = 1 + (np.square(seeds).sum(1) - 2 * places @ seeds.T).argmin(1)
    return like(labels, ct)


def measured(name, *images, **settings):
    """The first getters' values for each label."""
    process = getattr(sitk, f"{name}ImageFilter")()
    for option, value in settings.items():
        getattr(process, f"Set{option}")(value)
    process.Execute(*images)
    names = ("Mean", "Median", "Perimeter", "Centroid", "Skewness", "DiceCoefficient", "HausdorffDistance")
    getters = [getattr(process, f"Get{each}") for each in names if hasattr(process, f"Get{each}")]
    labels = [(label,) for label in sorted(process.GetLabels())[:100]] if hasattr(process, "GetLabels") else [()]
    return [getter(*label) for getter in getters for label in labels]


def corrected(head, mask, shrink, iterations):
    process = sitk.N4BiasFieldCorrectionImageFilter()
    process.SetMaximumNumberOfIterations([iterations] * 4)
    if shrink == 1:
        return process.Execute(head, mask)
    process.Execute(*(sitk.Shrink(each, [shrink] * 3) for each in (head, mask)))
    return process.GetLogBiasFieldAsImage(head)


def registered(name, fixed, moving):
    process = getattr(sitk, f"{name}RegistrationFilter")()
    process.SetMaximumRMSError(0)
    return process.Execute(fixed, moving)


def make_rows(options):
    """For each name: what makes the inputs, and the call."""
    small_ct, small_head = sitk.ReadImage(options.ct, sitk.sitkInt16), sitk.ReadImage(options.head, sitk.sitkFloat32)
    size, head_size = (
        [round(n * options.voxels ** (1 / 3)) for n in each] for each in ((512, 512, 300), (176, 240, 256))
    )

    ct = cache(lambda: with_noise(enlarged(small_ct, size), 15))
    labels = cache(lambda: enlarged(regions_of(small_ct, 100), size, sitk.sitkNearestNeighbor))
    head = cache(lambda: with_noise(enlarged(small_head, head_size), 2))
    head_and_mask = cache(lambda: (head(), sitk.OtsuThreshold(head(), 0, 1, 200)))
    middle = small_ct.TransformContinuousIndexToPhysicalPoint([n / 2 for n in small_ct.GetSize()])
    turn = sitk.Euler3DTransform(middle, 0.02, 0, 0.04, (1.5, -1, 2))
    moved_ct = cache(lambda: sitk.Resample(ct(), turn, sitk.sitkLinear, -1000))
    moved_labels = cache(lambda: sitk.Resample(labels(), turn, sitk.sitkNearestNeighbor))
    spline = sitk.BSplineTransformInitializer(small_ct, [8, 8, 8])
    spline.SetParameters(np.random.default_rng(0).normal(0, 4, spline.GetNumberOfParameters()).tolist())

    def field():
        grid = small_ct.GetSize(), small_ct.GetOrigin(), small_ct.GetSpacing(), small_ct.GetDirection()
        coarse = sitk.TransformToDisplacementField(spline, sitk.sitkVectorFloat64, *grid)
        return sitk.DisplacementFieldTransform(enlarged(coarse, size))

    def cubes():
        z, y, x = (
            axis.astype("uint32") * 100 // length
            for axis, length in zip(np.ogrid[tuple(map(slice, size[::-1]))], size[::-1], strict=True)
        )
        return like(1 + x + 100 * y + 10_000 * z, ct())

    return {
        "label-statistics": (lambda: (ct(), labels()), lambda *both: measured("LabelStatistics", *both)),
        "label-shapes": (lambda: (labels(),), lambda *one: measured("LabelShapeStatistics", *one)),
        "label-intensities": (lambda: (labels(), ct()), lambda *both: measured("LabelIntensityStatistics", *both)),
        "label-overlaps": (lambda: (labels(), moved_labels()), lambda *both: measured("LabelOverlapMeasures", *both)),
        "hausdorff": (lambda: (labels(), moved_labels()), lambda *both: measured("HausdorffDistance", *both)),
        "statistics": (lambda: (ct(),), lambda *one: measured("Statistics", *one)),
        "million-labels": (lambda: (cubes(), ct()), lambda *both: measured("LabelIntensityStatistics", *both)),
        "spline-warp": (lambda: (ct(), spline), sitk.Resample),
        "lanczos": (lambda: (ct(), turn, sitk.sitkLanczosWindowedSinc), sitk.Resample),
        "field-warp": (lambda: (ct(), field()), sitk.Resample),
        "n4-shrink-4": (lambda: (*head_and_mask(), 4, 50), corrected),
        "n4-shrink-1": (lambda: (*head_and_mask(), 1, 5), corrected),
        "demons": (lambda: ("Demons", ct(), moved_ct()), registered),
        "fast-symmetric-demons": (lambda: ("FastSymmetricForcesDemons", ct(), moved_ct()), registered),
        "diffeomorphic-demons": (lambda: ("DiffeomorphicDemons", ct(), moved_ct()), registered),
    }


def timed(call, inputs):
    start = time.perf_counter()
    result = call(*inputs)
    return 1000 * (time.perf_counter() - start), result


def are_equal(a, b):
    return np.array_equal(*map(sitk.GetArrayViewFromImage, (a, b))) if isinstance(a, sitk.Image) else a == b


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ct", help="enlarged to 512x512x300")
    parser.add_argument("head", help="enlarged to 176x240x256")
    parser.add_argument("rows", nargs="*", help="by default all")
    parser.add_argument("--voxels", type=float, default=1, help="so many times as many")
    parser.add_argument("--skip-itk", action="store_true")
    options = parser.parse_intermixed_args()

    private = vars(sitk.SimpleITK._SimpleITK)
    theirs = dict(private)
    cudafilters.accel.install()
    ours, rows, differ = dict(private), make_rows(options), False
    print("On", cf.device_info().name, "beside SimpleITK", sitk.__version__)
    print("workload", "ours_ms", "itk_ms", "speed_up", "equal", "moved_mb", "peak_host_gb", sep="\t")
    for name in options.rows or rows:
        make, call = rows[name]
        inputs = make()
        timed(call, inputs)
        times = [timed(call, inputs)[0] for _ in range(2)]
        last, result = timed(call, inputs)
        own, run = np.median([*times, last]), cf.last_run()
        cells = ["-"] * 3
        if not options.skip_itk:
            private.update(theirs)
            other, expected = timed(call, inputs)
            private.update(ours)
            cells = [f"{other:.0f}", f"{other / own:.1f}", are_equal(result, expected)]
            differ |= not cells[-1]
            del expected
        moved = (run.uploaded_bytes + run.downloaded_bytes) // 10**6 if run.ran_on_gpu else run.detail
        print(
            name,
            f"{own:.4g}",
            *cells,
            moved,
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20,
            sep="\t",
            flush=True,
        )
        del inputs, result
    return int(differ)


if __name__ == "__main__":
    raise SystemExit(main())
