"""Every filter and option, through the command and Python, against SimpleITK. It shares no code with either."""

import itertools

import numpy as np
import pytest
from cases import assert_same_bits
from command import succeed
from volumes import make_volume, sitk, split

import cudafilters as cf

SPACING = (0.5, 1, 2.5)
WEIGHTS = np.random.default_rng(1).normal(size=(3, 5, 3))
CROSS, BOX = sitk.sitkCross, sitk.sitkBox
PERIODIC = sitk.ConvolutionImageFilter.PERIODIC_PAD


def image_of(pixels):
    image = sitk.GetImageFromArray(pixels)
    image.SetSpacing(SPACING)
    return image


def make_image(dtype):
    """Real pixels have negative zeros, and only those, so that none tie."""
    pixels = np.random.default_rng(0).integers(-3, 5, (7, 12, 17)).astype(dtype)
    pixels[:, :7, :8] = 0
    return image_of(-pixels * np.dtype(dtype).type(0.5) if dtype == "float32" else pixels)


def convolved(image, weights=WEIGHTS, *options):
    """SimpleITK wants one type for both, and ITK computes in double anyway."""
    result = sitk.Convolution(sitk.Cast(image, sitk.sitkFloat64), image_of(weights), *options)
    return sitk.Cast(result, image.GetPixelID() if weights.min() > 0 else sitk.sitkFloat32)


def in_pixels(image):
    return sitk.DiscreteGaussian(image, 1.69, useImageSpacing=False)


def smoothed(image, sigma):
    return sitk.SmoothingRecursiveGaussian(image, sigma)


def derivative(image):
    return sitk.RecursiveGaussian(as_float(image), 0.8, False, 2, 1)


def heights(image, sign, weights=WEIGHTS, boundary=1):
    pixels = sitk.GetArrayFromImage(image)
    padded = np.pad(pixels.astype(float), [(1, 1), (2, 2), (1, 1)], constant_values=boundary)
    windows = np.lib.stride_tricks.sliding_window_view(padded, weights.shape)[..., weights > 0]
    best = sign * (sign * windows + weights[weights > 0].astype(pixels.dtype)).max(axis=-1)
    return image_of(best.astype(pixels.dtype))


def as_float(image):
    return sitk.Cast(image, sitk.sitkFloat32)


def as_mask(image):
    return image_of((sitk.GetArrayFromImage(image) != 0).astype("uint8"))


def distance(image, squared=False):
    return sitk.SignedMaurerDistanceMap(as_mask(image), squaredDistance=squared, useImageSpacing=True)


def largest(image, count):
    ranks = sitk.RelabelComponent(sitk.ConnectedComponent(as_mask(image), True), 2)
    return sitk.Mask(image, sitk.BinaryThreshold(ranks, 1, count))


def resampled(image, spacing, interpolator=sitk.sitkLinear, **options):
    size = [int(n * old / new + 0.5) for n, old, new in zip(image.GetSize(), SPACING, spacing, strict=True)]
    return sitk.Resample(image, size, sitk.Transform(), interpolator, outputSpacing=spacing, **options)


def diffused(function, step, conductance, iterations):
    return lambda image: function(as_float(image), step, conductance, 1, iterations)


def sharpened(image, *options):
    """SimpleITK takes real pixels alone."""
    return sitk.Clamp(sitk.UnsharpMask(as_float(image), *options), image.GetPixelID())


def rescaled(image, lower, upper, pixel_id):
    """SimpleITK keeps the type, and ITK computes in double anyway."""
    return sitk.Cast(sitk.RescaleIntensity(sitk.Cast(image, sitk.sitkFloat64), lower, upper), pixel_id)


def vesselness(image, scales, **options):
    """SimpleITK has no Hessian of Gaussians, so this follows ITK's passes. The eigenvalues are NumPy's."""
    best = 0
    for sigma in scales:
        hessian = np.zeros((*image.GetSize()[::-1], 3, 3))
        for a, b in itertools.combinations_with_replacement(range(3), 2):
            term = as_float(image)
            for axis in dict.fromkeys([a, b, 0, 1, 2]):
                term = sitk.RecursiveGaussian(term, sigma, True, [a, b].count(axis), axis)
            entry = sitk.GetArrayFromImage(term).astype(float) / (SPACING[a] * SPACING[b])
            hessian[..., a, b] = hessian[..., b, a] = entry.astype("float32")
        best = np.maximum(best, frangi(np.linalg.eigvalsh(hessian), **options))
    return image_of(best.astype("float32"))


def frangi(values, dark=False, alpha=0.5, beta=0.5, gamma=5):
    least, middle, most = np.moveaxis(np.take_along_axis(values, np.abs(values).argsort(-1), -1), -1, 0)
    is_tube = (middle > 0) & (most > 0) if dark else (middle < 0) & (most < 0)
    plate = 1 - np.exp(-0.5 * (middle / most / alpha) ** 2)
    blob = np.exp(-0.5 * least**2 / np.abs(middle * most) / beta**2)
    return is_tube * plate * blob * (1 - np.exp(-0.5 * (values**2).sum(-1) / gamma**2))


TURN = np.array([[0.9, -0.1, 0, 0.3], [0.2, 1, 0.1, -1], [0, 0, 1.1, 0.5]])
OTHER = make_volume((5, 6, 7))
OTHER.SetOrigin((3, 1, 2))
INTEGERS = make_image("int16")
POINTS = np.random.default_rng(2).integers(-2, 4, (7, 12, 17)) * (np.random.default_rng(3).random((7, 12, 17)) < 0.02)
MARKERS, WIDE_MARKERS = image_of(POINTS.astype("int8")), image_of(POINTS << 40)
SEEDS = [(9, 2, 1), (3, 3, 3)]

# These take integers alone, at least on the GPU.
LABEL_CASES = [
    ("components", {}, sitk.ConnectedComponent),
    ("components", {"fully_connected": True}, lambda image: sitk.ConnectedComponent(image, True)),
    ("relabel", {}, sitk.RelabelComponent),
    ("relabel", {"min_size": 135}, lambda image: sitk.RelabelComponent(image, 135)),
    ("islands", {"keep_largest": 1, "min_size": 2, "fully_connected": True}, lambda image: largest(image, 1)),
    ("contour", {}, sitk.LabelContour),
    ("contour", {"binary": 0, "background": 7, "fully_connected": True}, lambda x: sitk.BinaryContour(x, True, 7, 0)),
    ("fill_holes", {"binary": 0}, lambda image: sitk.BinaryFillhole(image, False, 0)),
    ("reconstruct", {"marker": INTEGERS - 2}, lambda image: sitk.ReconstructionByDilation(image - 2, image)),
    (
        "reconstruct",
        {"marker": INTEGERS + 3, "by": "erosion", "fully_connected": True},
        lambda image: sitk.ReconstructionByErosion(image + 3, image, True),
    ),
    (
        "reconstruct",
        {"marker": sitk.Median(INTEGERS), "binary": 0, "background": 9},
        lambda image: sitk.BinaryReconstructionByDilation(sitk.Median(image), image, 9, 0),
    ),
]

CASES = [
    ("otsu", {}, lambda image: sitk.OtsuThreshold(image, 0, 1, 256)),
    ("otsu", {"bins": 5, "mask": INTEGERS}, lambda image: sitk.OtsuThreshold(image, INTEGERS != 0, 0, 1, 5, True, 1)),
    ("region_grow", {"seed": SEEDS, "lower": -1, "upper": 1}, lambda x: sitk.ConnectedThreshold(x, SEEDS, -1, 1)),
    (
        "region_grow",
        {"seed": SEEDS, "upper": 0, "fully_connected": True},
        lambda image: sitk.ConnectedThreshold(image, SEEDS, -9, 0, 1, 1),
    ),
    ("fill_holes", {}, sitk.GrayscaleFillhole),
    ("fill_holes", {"fully_connected": True}, lambda image: sitk.GrayscaleFillhole(image, True)),
    ("h_maxima", {}, sitk.HMaxima),
    ("h_minima", {"height": 3, "fully_connected": True}, lambda image: sitk.HMinima(image, 3, True)),
    (
        "open",
        {"by_reconstruction": True, "shape": "cross"},
        lambda x: sitk.OpeningByReconstruction(x, (1, 1, 1), CROSS),
    ),
    (
        "close",
        {"by_reconstruction": True, "fully_connected": True, "preserve_intensities": True},
        lambda image: sitk.ClosingByReconstruction(image, fullyConnected=True, preserveIntensities=True),
    ),
    ("regional_maxima", {}, lambda image: sitk.RegionalMaxima(image) == 1),
    (
        "regional_maxima",
        {"valued": True, "fully_connected": True},
        lambda image: sitk.ValuedRegionalMaxima(image, True),
    ),
    ("regional_minima", {"fully_connected": True}, lambda image: sitk.RegionalMinima(image, fullyConnected=True) == 1),
    ("regional_minima", {"valued": True}, sitk.ValuedRegionalMinima),
    ("watershed", {}, sitk.MorphologicalWatershed),
    (
        "watershed",
        {"level": 1, "lines": False, "fully_connected": True, "dtype": "uint16"},
        lambda image: sitk.Cast(sitk.MorphologicalWatershed(image, 1, False, True), sitk.sitkUInt16),
    ),
    ("watershed", {"markers": MARKERS}, lambda image: sitk.MorphologicalWatershedFromMarkers(image, MARKERS)),
    (
        "watershed",
        {"markers": WIDE_MARKERS, "lines": False, "fully_connected": True},
        lambda image: sitk.MorphologicalWatershedFromMarkers(image, WIDE_MARKERS, False, True),
    ),
    ("split", {}, lambda image: split(as_mask(image), 0.5)),
    ("split", {"height": 0.1}, lambda image: split(as_mask(image), 0.1)),
    ("distance", {}, distance),
    ("distance", {"squared": True}, lambda image: distance(image, True)),
    ("margin", {"distance": "3mm"}, lambda image: distance(image, True) <= 9),
    ("median", {}, sitk.Median),
    ("median", {"radius": (2, 1, 0)}, lambda image: sitk.Median(image, (2, 1, 0))),
    ("median", {"dtype": "float64"}, lambda image: sitk.Cast(sitk.Median(image), sitk.sitkFloat64)),
    ("median", {"binary": 2, "background": 9}, lambda image: sitk.BinaryMedian(image, (1, 1, 1), 2, 9)),
    ("rank", {}, sitk.Rank),
    ("rank", {"rank": 0.25, "radius": 2}, lambda image: sitk.Rank(image, 0.25, (2, 2, 2))),
    ("mean", {"radius": "2mm"}, lambda image: sitk.Mean(image, (4, 2, 1))),
    ("mean", {"dtype": "float32"}, lambda image: sitk.Mean(as_float(image))),
    ("box_mean", {"radius": 2}, lambda image: sitk.BoxMean(image, (2, 2, 2))),
    ("noise", {}, lambda image: sitk.Noise(as_float(image))),
    ("gaussian", {}, sitk.DiscreteGaussian),
    ("gaussian", {"sigma": (1, 2, 3)}, lambda image: sitk.DiscreteGaussian(image, (1, 4, 9))),
    ("gaussian", {"sigma": "1.5mm", "dtype": "float32"}, lambda image: sitk.DiscreteGaussian(as_float(image), 2.25)),
    ("gaussian", {"sigma": "1.3px"}, in_pixels),
    ("gaussian", {"sigma": 8, "maximum_kernel_width": 32}, lambda image: sitk.DiscreteGaussian(image, 64)),
    ("recursive_gaussian", {"dtype": "float32"}, lambda image: smoothed(image, 1)),
    ("recursive_gaussian", {"sigma": "2px", "dtype": "float32"}, lambda image: smoothed(image, (1, 2, 5))),
    ("recursive_gaussian", {"sigma": 0.8, "axis": 1, "order": 2}, derivative),
    ("convolve", {"kernel": WEIGHTS}, convolved),
    ("convolve", {"kernel": WEIGHTS, "boundary": "periodic"}, lambda image: convolved(image, WEIGHTS, False, PERIODIC)),
    ("convolve", {"kernel": np.ones((1, 2, 3)), "normalize": True}, lambda x: convolved(x, np.ones((1, 2, 3)), True)),
    ("correlate", {"kernel": WEIGHTS}, lambda image: convolved(image, np.flip(WEIGHTS))),
    ("dilate", {}, sitk.GrayscaleDilate),
    ("erode", {"radius": 2, "shape": "box"}, lambda image: sitk.GrayscaleErode(image, (2, 2, 2), BOX)),
    ("open", {"shape": "cross"}, lambda image: sitk.GrayscaleMorphologicalOpening(image, (1, 1, 1), CROSS)),
    ("close", {}, sitk.GrayscaleMorphologicalClosing),
    ("close", {"safe_border": False}, lambda image: sitk.GrayscaleMorphologicalClosing(image, safeBorder=False)),
    ("white_top_hat", {"radius": 2}, lambda image: sitk.WhiteTopHat(image, (2, 2, 2))),
    ("black_top_hat", {"safe_border": False}, lambda image: sitk.BlackTopHat(image, safeBorder=False)),
    ("gradient", {}, sitk.MorphologicalGradient),
    ("dilate", {"binary": 2}, lambda image: sitk.BinaryDilate(image, foregroundValue=2)),
    ("erode", {"binary": 0, "background": 7}, lambda x: sitk.BinaryErode(x, backgroundValue=7, foregroundValue=0)),
    ("open", {"binary": 2}, lambda image: sitk.BinaryMorphologicalOpening(image, foregroundValue=2)),
    ("close", {"binary": 2}, lambda image: sitk.BinaryMorphologicalClosing(image, foregroundValue=2)),
    ("function_dilate", {"kernel": WEIGHTS, "boundary": 1}, lambda image: heights(image, 1)),
    ("function_erode", {"kernel": WEIGHTS, "boundary": 1}, lambda image: heights(image, -1)),
    ("threshold", {"lower": -1, "upper": 2}, lambda image: sitk.BinaryThreshold(image, -1, 2)),
    ("threshold", {"lower": 0.5}, lambda image: sitk.BinaryThreshold(as_float(image), 0.5, 99)),
    ("cast", {"dtype": "int8"}, lambda image: sitk.Cast(image, sitk.sitkInt8)),
    ("clamp", {"lower": -1, "upper": 1}, lambda image: sitk.Clamp(image, lowerBound=-1, upperBound=1)),
    ("clamp", {"dtype": "uint8"}, lambda image: sitk.Clamp(image, sitk.sitkUInt8)),
    ("rescale", {}, lambda image: sitk.RescaleIntensity(as_float(image), 0, 1)),
    ("rescale", {"lower": -7, "upper": 90, "dtype": "int16"}, lambda image: rescaled(image, -7, 90, sitk.sitkInt16)),
    ("rescale", {"dtype": "uint8"}, lambda image: rescaled(image, 0, 255, sitk.sitkUInt8)),
    ("mask", {"mask": make_image("int16"), "outside": 5}, lambda image: sitk.Mask(image, make_image("int16") != 0, 5)),
    ("resample", {"spacing": (0.3, 1.5, 1), "outside": 0}, lambda image: resampled(image, (0.3, 1.5, 1))),
    (
        "resample",
        {"spacing": "0.5px", "interpolation": "nearest", "outside": 9},
        lambda image: resampled(image, (0.25, 0.5, 1.25), sitk.sitkNearestNeighbor, defaultPixelValue=9),
    ),
    (
        "resample",
        {"spacing": "0.7mm", "interpolation": "bspline", "dtype": "uint8", "outside": 0},
        lambda image: resampled(image, [0.7] * 3, sitk.sitkBSpline, outputPixelType=sitk.sitkUInt8),
    ),
    (
        "resample",
        {"like": OTHER, "dtype": "float32", "outside": 0},
        lambda image: sitk.Resample(image, OTHER, outputPixelType=sitk.sitkFloat32),
    ),
    (
        "resample",
        {"affine": TURN, "outside": 0},
        lambda x: sitk.Resample(x, sitk.AffineTransform(TURN[:, :3].ravel(), TURN[:, 3])),
    ),
    ("bilateral", {}, lambda image: sitk.Bilateral(image, 1)),
    ("bilateral", {"sigma": "0.8mm", "range_sigma": 1}, lambda image: sitk.Bilateral(image, 0.8, 1)),
    ("diffuse", {}, diffused(sitk.GradientAnisotropicDiffusion, 1 / 64, 3, 5)),
    (
        "diffuse",
        {"method": "curvature", "iterations": 2, "conductance": 1.5, "time_step": 0.03},
        diffused(sitk.CurvatureAnisotropicDiffusion, 0.03, 1.5, 2),
    ),
    ("curvature_flow", {"dtype": "float64"}, sitk.CurvatureFlow),
    (
        "curvature_flow",
        {"iterations": 2, "time_step": 0.01, "dtype": "float64"},
        lambda x: sitk.CurvatureFlow(x, 0.01, 2),
    ),
    ("unsharp", {}, sharpened),
    ("unsharp", {"sigma": (1, 2, 3), "amount": 2, "threshold": 1}, lambda image: sharpened(image, (1, 2, 3), 2, 1)),
    ("gradient_magnitude", {}, sitk.GradientMagnitude),
    ("gradient_magnitude", {"sigma": "3px"}, lambda image: sitk.GradientMagnitudeRecursiveGaussian(image, 1.5)),
    ("laplacian", {}, sitk.LaplacianRecursiveGaussian),
    ("vesselness", {}, lambda image: vesselness(image, (1, 2, 4))),
    (
        "vesselness",
        {"scales": (0.7, 1.5), "dark": True, "alpha": 0.3, "beta": 2, "gamma": 0.5},
        lambda image: vesselness(image, (0.7, 1.5), dark=True, alpha=0.3, beta=2, gamma=0.5),
    ),
    *LABEL_CASES,
]


def words_for(options):
    for key, value in options.items():
        name = "type" if key == "dtype" else key.replace("_", "-")
        if key in ("kernel", "mask", "marker", "markers", "like"):
            sitk.WriteImage(image_of(value) if key == "kernel" else value, value := f"{key}.nrrd")
        if key == "affine":
            value = tuple(value.ravel())
        if key == "seed":
            yield from (f"--seed={x},{y},{z}" for x, y, z in value)
        elif isinstance(value, bool):
            yield f"--{name}" if value else f"--no-{name}"
        else:
            yield f"--{name}={','.join(map(str, value)) if isinstance(value, tuple) else value}"


def test_no_filter_is_left_out():
    elsewhere = {"add", "subtract", "multiply", "divide", "and", "or", "not", "abs", "log"}  # In test_arithmetic.py.
    assert {name for name, _, _ in CASES} | elsewhere | {"crop", "n4", "bias_field"} == cf._native.table().keys()


@pytest.mark.parametrize(("name", "options", "reference"), CASES, ids=[f"{n}-{'-'.join(o)}" for n, o, _ in CASES])
@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_the_bits_are_simpleitks(name, options, reference, device):
    takes_integers = "binary" in options or any(reference is each for _, _, each in LABEL_CASES)
    for dtype in ("int16",) if takes_integers else ("int16", "float32"):
        image = make_image(dtype)
        expected = sitk.GetArrayFromImage(reference(image))
        assert_same_bits(sitk.GetArrayFromImage(getattr(cf, name)(image, device=device, **options)), expected)
    sitk.WriteImage(image, "in.nrrd")
    succeed(name.replace("_", "-"), "in.nrrd", "out.nrrd", "--device", device, *words_for(options))
    assert_same_bits(sitk.GetArrayFromImage(sitk.ReadImage("out.nrrd")), expected)


# test_accel_simpleitk.py has every pixel type of the filters that SimpleITK shares with us. These are the others.
@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"])
def test_every_pixel_type_of_the_filters_that_simpleitk_lacks(dtype):
    pixels = np.random.default_rng(0).integers(3, 9, (7, 12, 17)).astype(dtype)
    image, speckle = image_of(pixels), image_of(pixels * (pixels > 6))
    clumps = image_of(pixels * (sitk.GetArrayFromImage(INTEGERS) != 0))
    weights = np.abs(WEIGHTS) / 40
    for actual, expected in (
        (cf.correlate(image, weights, dtype=pixels.dtype), convolved(image, np.flip(weights))),
        (cf.function_dilate(image, WEIGHTS, boundary=1), heights(image, 1)),
        (cf.function_erode(image, WEIGHTS / 2, boundary=9), heights(image, -1, WEIGHTS / 2, 9)),
        (cf.vesselness(image, (1,), dtype="float32"), vesselness(image, (1,))),
        (cf.margin(speckle, "1mm"), distance(speckle, True) <= 1),
        (cf.split(clumps), split(as_mask(clumps), 0.5)),
    ):
        assert_same_bits(sitk.GetArrayFromImage(actual), sitk.GetArrayFromImage(expected))
