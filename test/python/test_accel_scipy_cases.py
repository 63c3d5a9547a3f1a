"""Seeded random calls of scipy.ndimage and scikit-image give the same bits under the accelerator."""

import collections
import os

import numpy as np
import pytest
from array_libraries import MODES, TYPES, ArrayCase, compare, ndi

FAMILIES = {}


def family(draw):
    FAMILIES[draw.__name__] = draw
    return draw


def skimage(name):
    return pytest.importorskip(f"skimage.{name}")


@family
def line(case):
    size = case.pick(case.integer(1, 12), case.integer(1, 12), case.integer(20, 220))
    weights = case.random.normal(size=size) / size
    weights = case.pick(weights, weights + weights[::-1], weights - weights[::-1])
    options = case.border() | {"axis": case.integer(-1, case.ndim - 1), "origin": np.ravel(case.origin([size]))[0]}
    function, window = case.pick(
        *[(ndi.correlate1d, weights), (ndi.convolve1d, weights)] * 2,
        *((each, size) for each in (ndi.uniform_filter1d, ndi.minimum_filter1d, ndi.maximum_filter1d)),
    )
    return case.writing(function, case.grey(), window, **options)


@family
def separable(case):
    axes = case.axes()
    options = case.border() | {"mode": case.for_axes(lambda: case.pick(*MODES), len(axes)), "axes": axes}
    sigma = case.for_axes(lambda: case.pick(0.6, 1, 1.7, 4), len(axes))
    size = case.for_axes(lambda: case.integer(2, 9), len(axes))
    function, args, options = case.pick(
        (ndi.gaussian_filter, [sigma], options | case.some(order=case.integer(0, 3), truncate=2.5)),
        (ndi.uniform_filter, [size], options | case.some(origin=-1)),
        (case.pick(ndi.minimum_filter, ndi.maximum_filter), [size], options | case.some(origin=-1)),
        (case.pick(ndi.sobel, ndi.prewitt), [axes[0]], case.border()),
        (ndi.laplace, [], options),
        (ndi.gaussian_laplace, [sigma], options),
        (ndi.gaussian_gradient_magnitude, [case.pick(0.7, 1.5)], options),
    )
    return case.writing(function, case.grey(), *args, **options)


@family
def weighted_window(case):
    axes = case.axes()
    footprint = case.footprint(len(axes))
    weights = footprint * case.random.normal(size=footprint.shape) / footprint.size
    options = case.border() | {"axes": axes, "origin": case.origin(weights.shape)}
    return case.writing(case.pick(ndi.correlate, ndi.convolve), case.grey(), weights, **options)


@family
def grey_morphology(case):
    axes = case.pick(case.axes(), tuple(range(case.ndim)))
    footprint = case.footprint(len(axes))
    options = case.border() | {"axes": axes, "origin": case.origin(footprint.shape), "footprint": footprint}
    options |= case.some(structure=case.random.uniform(-3, 9, footprint.shape))
    functions = ndi.grey_erosion, ndi.grey_dilation, ndi.grey_opening, ndi.white_tophat, ndi.morphological_gradient
    return case.writing(case.pick(*functions, *functions[:2]), case.grey(), **options)


@family
def rank(case):
    axes = case.pick(case.axes(), tuple(range(case.ndim)))
    footprint = case.pick(case.footprint(len(axes)), np.ones([case.pick(3, 5)] * len(axes), bool))
    options = case.border() | {"axes": axes, "origin": case.origin(footprint.shape), "footprint": footprint}
    function, args = case.pick(
        (ndi.median_filter, []),
        (ndi.rank_filter, [case.integer(-footprint.sum(), footprint.sum())]),
        (ndi.percentile_filter, [case.integer(-99, 100)]),
    )
    return case.writing(function, case.grey(), *args, **options)


@family
def spline(case):
    function, options = case.pick(
        (ndi.spline_filter, {}), (ndi.spline_filter1d, {"axis": case.integer(0, case.ndim - 1)})
    )
    return case.writing(function, case.grey(), case.integer(2, 5), mode=case.pick(*MODES), **options)


@family
def interpolation(case):
    case.shape = tuple(min(length, 30 if case.ndim == 2 else 9) for length in case.shape)
    options = case.border() | {"order": case.integer(0, 5)} | case.some(prefilter=case.pick(True, False))
    zoom = np.broadcast_to(case.for_axes(lambda: case.pick(0.5, 2, 1.37, 0.8)), case.ndim)
    zoomed = tuple(round(length * factor) for length, factor in zip(case.shape, zoom, strict=True))
    shape = case.pick(case.shape, tuple(case.integer(1, 12) for _ in range(case.integer(1, 3))))
    matrix = np.eye(case.ndim, len(shape)) + case.pick(0, 0.3, 5) * case.random.normal(size=(case.ndim, len(shape)))
    offset = case.for_axes(lambda: case.pick(0, 0.5, -3, case.random.normal() * 9))
    places = case.random.uniform(-1.5, 1.5, (case.ndim, *shape)) * case.pick(1, 10, 90)
    places = case.laid_out(case.pick(places, (2 * places).round() / 2).astype(case.pick("f", "d", "i")))
    plane = case.random.permutation(case.ndim)[:2].tolist()
    function, args, more = case.pick(
        (ndi.zoom, [zoom], {"shape": zoomed, "grid_mode": case.pick(True, False)}),
        (ndi.shift, [offset], {}),
        (ndi.affine_transform, [matrix, offset, shape], {"shape": shape}),
        (ndi.affine_transform, [zoom, offset], {}),
        (ndi.map_coordinates, [places], {"shape": shape}),
        (ndi.rotate, [case.pick(90, 17.3, -45), plane, case.pick(True, False)], {"shape": case.shape}),
    )
    return case.writing(function, case.grey(), *args, **options, **more)


@family
def binary_morphology(case):
    axes = case.pick(case.axes(), tuple(range(case.ndim)))
    structure = case.footprint(len(axes))
    options = case.pick(
        {},
        {"structure": case.neighbors()},
        {"structure": structure, "axes": axes, "origin": case.origin(structure.shape)},
    )
    options |= case.some(
        iterations=case.integer(1, 4), mask=case.mask(case.pick("bool", "uint8")), border_value=1, brute_force=True
    )
    if min(case.shape) < 5:  # Along an axis shorter than the structure, SciPy's quick way writes beyond its arrays.
        options["brute_force"] = True
    function = case.pick(ndi.binary_erosion, ndi.binary_dilation, ndi.binary_opening, ndi.binary_closing)
    return case.writing(function, case.mask(), **options)


@family
def binary_flood(case):
    options, image = case.some(structure=case.neighbors()), case.mask()
    within = case.some(mask=case.mask("bool"), border_value=1)
    function, image, options = case.pick(
        (ndi.binary_fill_holes, image, options),
        (ndi.binary_propagation, image * (case.random.random(case.shape) < 0.05), options | within),
        (ndi.binary_erosion, image, options | within | {"iterations": 0}),
    )
    return case.pick(
        lambda: function(image, **options), lambda: function(image, **options), case.writing(function, image, **options)
    )


@family
def distance(case):
    image, seed = case.mask(), case.integer(0, 999)
    options = case.some(sampling=case.for_axes(lambda: case.pick(1, 2, 0.1, 0.7, case.random.uniform(0.3, 3))))
    wanted = case.pick((True, False), (True, True), (False, True))
    is_given = case.pick(False, False, True)

    def call():
        outputs = np.ones(case.shape), np.ones((case.ndim, *case.shape), np.int32)
        given = {
            name: ArrayCase(seed).laid_out(array)
            for name, array, is_wanted in zip(("distances", "indices"), outputs, wanted, strict=True)
            if is_wanted and is_given
        }
        result = ndi.distance_transform_edt(
            image, return_distances=wanted[0], return_indices=wanted[1], **given, **options
        )
        return result, list(given.values())

    return call


@family
def label(case):
    image, options = case.mask(), case.some(structure=case.neighbors())
    return case.pick(lambda: ndi.label(image, **options), case.writing(ndi.label, image, **options))


@family
def measures(case):
    image, labels = case.grey(), case.labels(lowest=case.pick(0, 0, -1))
    index = case.pick(np.arange(1, 9), [3, 0, 200, 1, 3], np.unique(labels))
    functions = (
        ndi.sum_labels,
        ndi.mean,
        ndi.variance,
        ndi.standard_deviation,
        ndi.minimum,
        ndi.maximum,
        ndi.center_of_mass,
        ndi.median,
        ndi.extrema,
        ndi.maximum_position,
    )
    function, most = case.pick(*functions), case.pick(0, 0, 3, 120)
    return case.pick(*[lambda: function(image, labels, index)] * 4, lambda: ndi.find_objects(labels, most))


@family
def skimage_label(case):
    image, function = case.labels(case.pick(*TYPES), lowest=case.pick(0, -1)), skimage("measure").label
    options = case.some(background=case.pick(0, 1, -1), return_num=True, connectivity=case.integer(1, case.ndim))
    return lambda: function(image, **options)


@family
def small_objects(case):
    morphology, size, connectivity = skimage("morphology"), case.pick(1, 2, 5, 7.5, 40), case.integer(1, case.ndim)
    function = case.pick(morphology.remove_small_objects, morphology.remove_small_holes)
    image, is_in_place = case.pick(case.mask("bool"), case.labels()), case.pick(True, False)

    def call():
        copy = image.copy("K")
        return function(copy, size, connectivity, out=copy if is_in_place else None), copy

    return call


@family
def reconstruction(case):
    mask, method, function = (
        case.grey(odd_values=False),
        case.pick("dilation", "erosion"),
        skimage("morphology").reconstruction,
    )
    other = case.pick(mask.min() if method == "dilation" else mask.max(), case.grey(mask.dtype, odd_values=False))
    seed = (np.minimum if method == "dilation" else np.maximum)(mask, np.where(case.mask("bool"), other, mask))
    options = case.some(footprint=case.neighbors())
    return lambda: function(seed, mask, method, **options)


@family
def watershed(case):
    if pytest.importorskip("skimage").__version__.startswith("0.24."):
        pytest.skip("this version's watershed is left alone")
    relief = case.pick(case.grey(), case.waves(), (case.waves() * 6).round(), case.random.integers(0, 3, case.shape))
    markers = np.zeros(case.shape, case.pick("int32", "uint8", "int64"))
    places = case.random.choice(markers.size, min(markers.size, case.integer(1, 12)), replace=False)
    markers.flat[places] = case.random.integers(1, 6, len(places))
    if relief.dtype != bool and case.integer(0, 3) > 0:  # Then only the other pixels tie.
        relief.flat[places] = np.arange(len(places)) - (0 if relief.dtype.kind == "u" else case.integer(0, 6))
    markers, function = case.laid_out(markers), skimage("segmentation").watershed
    options = case.some(connectivity=case.pick(case.integer(1, case.ndim), case.neighbors()), mask=case.mask())
    if case.ndim == 2 or markers.size < 100:  # Along a surface of line pixels, scikit-image's heap grows exponentially.
        options |= case.some(watershed_line=True)
    return lambda: function(relief, markers, **options)


@pytest.mark.parametrize("name", FAMILIES)
def test_random_calls(name):
    """CUDAFILTERS_TEST_SEED and CUDAFILTERS_TEST_CASES choose the seeds."""
    first, count = int(os.environ.get("CUDAFILTERS_TEST_SEED", 0)), int(os.environ.get("CUDAFILTERS_TEST_CASES", 60))
    places = collections.Counter()
    for seed in range(first, first + count):
        try:
            report = compare(FAMILIES[name](ArrayCase(seed)))
        except Exception as error:
            vars(error).setdefault("__notes__", []).append(f"CUDAFILTERS_TEST_SEED={seed}")
            raise
        places["no call" if report is None else "gpu" if report.ran_on_gpu else report.detail] += 1
    print(name, dict(places.most_common()))
    assert count < 60 or places["gpu"] > 0.6 * count, places
