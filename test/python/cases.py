"""Random images, and one call of each filter."""

import keyword
from functools import partial

import numpy as np

import cudafilters as cf


def random_image(shape=(9, 21, 34), dtype="int16", seed=0):
    return (np.random.default_rng(seed).random(shape) * 120).astype(dtype)


WEIGHTS = np.random.default_rng(1).random((3, 5, 3))


def function_of(name):
    return getattr(cf, name + "_" * keyword.iskeyword(name))


def branches(image):
    """On an array, its operators are NumPy's."""
    fine, coarse = cf.gaussian(image, dtype="float32"), cf.mean(image, 2)
    return cf.mask((fine - coarse) * 3, cf.open((fine > coarse) | (image < 5), shape="cross") | (image > 60))


def on_labels(function, **options):
    return lambda image, **common: cf.chain(image, lambda x: function((x / 30).astype("uint8"), **options), **common)


CALLS = {
    "median": partial(cf.median, radius=(1, 2, 0)),
    "binary_median": partial(cf.median, binary=3),
    "rank": partial(cf.rank, radius=2, rank=0.25, shape="ball"),
    "mean": partial(cf.mean, radius=2),
    "box_mean": partial(cf.box_mean, radius=2),
    "noise": cf.noise,
    "gaussian": partial(cf.gaussian, sigma=(0.5, 1, 1.5)),
    "periodic_gaussian": partial(cf.gaussian, boundary="periodic"),
    "recursive_gaussian": partial(cf.recursive_gaussian, sigma=2),
    "derivative": partial(cf.recursive_gaussian, axis=1, order=1),
    "convolve": partial(cf.convolve, kernel=WEIGHTS, normalize=True, boundary=7),
    "valid_convolve": partial(cf.convolve, kernel=WEIGHTS[:2, :4], valid=True),
    "correlate": partial(cf.correlate, kernel=WEIGHTS),
    "dilate": partial(cf.dilate, kernel=WEIGHTS > 0.5),
    "erode": partial(cf.erode, shape="box"),
    "open": partial(cf.open, radius=2),
    "close": partial(cf.close, shape="cross", safe_border=False),
    "binary_close": partial(cf.close, radius=2, binary=3),
    "white_top_hat": cf.white_top_hat,
    "black_top_hat": cf.black_top_hat,
    "gradient": cf.gradient,
    "function_dilate": partial(cf.function_dilate, kernel=9 * WEIGHTS),
    "function_erode": partial(cf.function_erode, kernel=9 * WEIGHTS),
    "threshold": partial(cf.threshold, lower=30, upper=90),
    "cast": partial(cf.cast, dtype="float64"),
    "clamp": partial(cf.clamp, lower=20, dtype="uint8"),
    "mask": lambda image, **common: cf.chain(image, lambda x: cf.mask(x, x > 40, outside=7), **common),
    "add": partial(cf.add, value=40000),
    "subtract": lambda image, **common: cf.chain(image, lambda x: cf.subtract(x, cf.median(x)), **common),
    "multiply": partial(cf.multiply, value=0.5),
    "divide": partial(cf.divide, value=3),
    "and": lambda image, **common: cf.chain(image, lambda x: cf.and_(x, x < 70), **common),
    "or": lambda image, **common: cf.chain(image, lambda x: cf.or_(x > 99, x < 20), **common),
    "not": cf.not_,
    "abs": lambda image, **common: cf.chain(image, lambda x: cf.abs(x - 60), **common),
    "log": cf.log,
    "crop": partial(cf.crop, region=(2, 2, 2, 3, 3, 3), pad=1),
    "slices": lambda image, **common: cf.chain(image, cf.median, partial(cf.fill_holes, slices=True), **common),
    "margin": lambda image, **common: cf.chain(image, lambda x: cf.margin(x > 115, "2px"), **common),
    "contour": lambda image, **common: cf.chain(image, lambda x: cf.contour(x > 9, binary=1), **common),
    "bilateral": partial(cf.bilateral, sigma=(0.4, 0.7, 1)),
    "curvature_flow": partial(cf.curvature_flow, iterations=2),
    "unsharp": cf.unsharp,
    "gradient_magnitude": cf.gradient_magnitude,
    "laplacian": cf.laplacian,
    "vesselness": partial(cf.vesselness, scales=(1, 2)),
    "label_median": on_labels(cf.median, labels=True),
    "label_close": on_labels(cf.close, radius=(1, 2, 1), labels=True),
    "branches": lambda image, **common: cf.chain(image, branches, **common),
    "chain": lambda image, **common: cf.chain(image, cf.median, cf.gaussian, partial(cf.close, radius=2), **common),
}

# These need the whole image at once.
GLOBAL_CALLS = {
    "resample": lambda image, **common: cf.chain(
        image, lambda x: cf.resample(x, 0.8, interpolation="bspline"), **common
    ),
    "n4": partial(cf.n4, shrink=2, iterations=(2, 1)),
    "bias_field": partial(cf.bias_field, iterations=(1,)),
    "diffuse": partial(cf.diffuse, iterations=2, method="curvature"),
    "otsu": partial(cf.otsu, bins=50),
    "region_grow": lambda image, **common: cf.region_grow(image, [(1, 1, 1), (4, 4, 4)], 20, **common),
    "distance": on_labels(cf.distance),
    "components": lambda image, **common: cf.chain(image, lambda x: cf.components(x > 90, dtype="uint16"), **common),
    "relabel": partial(cf.relabel, min_size=50),
    "islands": on_labels(cf.islands, keep_largest=3, labels=True),
    "fill_holes": cf.fill_holes,
    "label_fill_holes": lambda image, **common: cf.chain(image, lambda x: cf.fill_holes(x > 20, labels=True), **common),
    "reconstruct": lambda image, **common: cf.chain(image, lambda x: cf.reconstruct(x, cf.erode(x)), **common),
    "h_maxima": partial(cf.h_maxima, height=30),
    "h_minima": partial(cf.h_minima, height=30, fully_connected=True),
    "real_h_maxima": partial(cf.h_maxima, height=30, dtype="float32"),
    "open_by_reconstruction": partial(cf.open, by_reconstruction=True, preserve_intensities=True),
    "regional_maxima": cf.regional_maxima,
    "regional_minima": partial(cf.regional_minima, valued=True),
    "watershed": partial(cf.watershed, level=20),
    "watershed_from_markers": lambda image, **common: cf.chain(
        image, lambda x: cf.watershed(x, (x < 3).astype("int64") * x.astype("int64"), lines=False), **common
    ),
    "split": lambda image, **common: cf.chain(image, lambda x: cf.split(cf.mean(x) > 60), **common),
}
# A filter that neither of them lists is called with its defaults.
ALL_CALLS = {name: function_of(name) for name in cf._native.table()} | CALLS | GLOBAL_CALLS


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def assert_same_bits(actual, expected):
    """Tells -0 from 0. The sign and the payload of a NaN are free."""
    assert_same(actual, expected)
    assert_same(np.signbit(actual[actual == 0]), np.signbit(expected[expected == 0]))
