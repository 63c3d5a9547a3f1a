"""Under default settings, numbers mean what the user meant. NumPy and SciPy are the references."""

from functools import partial

import numpy as np
import pytest
from cases import ALL_CALLS, assert_same, random_image

import cudafilters as cf

ndimage = pytest.importorskip("scipy.ndimage")

INTEGERS = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"]
MASK = np.zeros((12, 20, 24), "uint8")
MASK[4:8, 6:14, 8:16] = 1
FALLING = np.tile(np.arange(126, -2, -2), (6, 1))

BLURS = {
    "mean": cf.mean,
    "box_mean": cf.box_mean,
    "gaussian": cf.gaussian,
    "recursive_gaussian": cf.recursive_gaussian,
    "one_axis": partial(cf.recursive_gaussian, axis=1),
    "bilateral": partial(cf.bilateral, sigma=0.5, range_sigma=1000),
    "convolve": partial(cf.convolve, kernel=np.ones((3, 3)), normalize=True),
    "correlate": partial(cf.correlate, kernel=np.full((3, 3), 1 / 9)),
}

SPREADING = {
    "recursive_gaussian": cf.recursive_gaussian,
    "derivative": partial(cf.recursive_gaussian, axis=2, order=1),
    "laplacian": cf.laplacian,
    "gradient_magnitude": partial(cf.gradient_magnitude, sigma=1),
    "unsharp": cf.unsharp,
    "vesselness": partial(cf.vesselness, scales=1),
    "diffuse": partial(cf.diffuse, iterations=2),
    "curvature_flow": partial(cf.curvature_flow, iterations=20),
    "noise": cf.noise,
    "bspline": partial(cf.resample, spacing=1, interpolation="bspline"),
}

ORDERING = {
    "fill_holes": cf.fill_holes,
    "h_maxima": partial(cf.h_maxima, height=20),
    "reconstruct": lambda image, **common: cf.reconstruct(image, image - 30, **common),
    "open_by_reconstruction": partial(cf.open, by_reconstruction=True),
    "regional_minima": cf.regional_minima,
    "watershed": cf.watershed,
    "dilate": cf.dilate,
    "erode": partial(cf.erode, shape="box", radius=2),
    "close": cf.close,
    "white_top_hat": cf.white_top_hat,
    "gradient": cf.gradient,
}


def on_both(call, image):
    result = call(image, device="gpu")
    assert_same(call(image, device="cpu"), result)
    return result


@pytest.mark.parametrize("name", BLURS)
@pytest.mark.parametrize("mask", [MASK, MASK > 0, 7 * MASK.astype("int32"), 255 * MASK])
def test_a_blurred_mask_keeps_its_mass(name, mask):
    blurred = on_both(BLURS[name], mask)
    assert blurred.dtype == "float32" and blurred.sum() == pytest.approx(mask.sum(), rel=0.01)


@pytest.mark.parametrize("name", BLURS)
def test_grey_values_and_a_named_type_stay_integers(name):
    nearly = MASK.copy()
    nearly[-1, -1, -1] = 2
    assert BLURS[name](nearly).dtype == BLURS[name](MASK, dtype="uint8").dtype == "uint8"


def test_all_volumes_of_a_series_get_one_type():
    series = np.stack([0 * MASK, MASK])
    assert_same(cf.mean(series, (0, 1, 1, 1))[1], cf.mean(MASK))
    series[1, 0, 0, 0] = 5
    assert cf.mean(series[::-1], (0, 1, 1, 1)).dtype == "uint8"


def test_a_chain_looks_at_each_steps_own_input():
    steps = (cf.median, partial(cf.clamp, lower=0, upper=1), cf.mean)
    image = random_image() - 60
    result = cf.chain(image, *steps)
    assert result.dtype == "float32"
    assert_same(result, steps[2](steps[1](steps[0](image))))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_signs_and_fractions_stay(dtype):
    falling, real = FALLING.astype(dtype), "float32" if np.dtype(dtype).itemsize < 4 else "float64"
    slope = cf.recursive_gaussian(falling, 2, axis=1, order=1)
    assert slope.dtype == real and slope[3, 24:40] == pytest.approx(-2, abs=0.01)
    assert_same(cf.correlate(falling, [[-1, 0, 1]])[:, 1:-1], np.full((6, 62), -4, real))
    assert_same(cf.convolve(falling, np.ones((3, 3)))[:, 1:-1], 9 * FALLING[:, 1:-1].astype(real))
    assert cf.noise(falling)[3, 9] == pytest.approx(np.sqrt(3))


def test_flat_windows_have_no_noise():
    for value in np.linspace(0.1, 99.9, 12):
        assert (on_both(cf.noise, np.full((4, 5, 6), value)) < 1e-5).all()


@pytest.mark.parametrize("source", [*INTEGERS, "float32", "float64"])
@pytest.mark.parametrize("target", INTEGERS)
def test_a_named_type_saturates(source, target):
    if "float" in source:
        values = [-np.inf, -1e30, -300.5, -0.5, 0.9, 300.5, 2.0**31, 2.0**32, 2.0**63, 2.0**64, np.inf]
    else:
        values = [np.iinfo(source).min, 0, 100, np.iinfo(source).max]
    pixels, limits = np.array([values], source), np.iinfo(target)
    expected = np.array([[int(min(max(value, limits.min), limits.max)) for value in pixels[0].tolist()]], target)
    assert_same(on_both(partial(cf.cast, dtype=target), pixels), expected)
    assert_same(cf.median(pixels, 0, dtype=target), expected)


def test_wrapping_can_be_asked_for():
    pixels = np.array([[-1000, -1, 256, 3000]], "int16")
    assert_same(cf.cast(pixels, "uint8", wrap=True), pixels.astype("uint8"))


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int16", "uint32", "int32"])
def test_no_filter_wraps_at_an_edge_of_full_contrast(dtype):
    limits = np.iinfo(dtype)
    image = np.where(MASK, limits.max, limits.min).astype(dtype)
    image[0, 0, 0] += 1
    heights, lopsided = np.full((3, 3), 20.0), np.array([[0, 0, 1]])
    for call in (
        partial(cf.recursive_gaussian, sigma=0.6),
        partial(cf.recursive_gaussian, sigma=0.6, axis=0),
        partial(cf.recursive_gaussian, sigma=(0, 2, 2)),
        partial(cf.correlate, kernel=[[-1, 3, -1]], dtype=dtype),
        partial(cf.white_top_hat, radius=3),
        partial(cf.black_top_hat, kernel=lopsided),
        partial(cf.function_dilate, kernel=heights),
        partial(cf.function_erode, kernel=heights),
        cf.gradient,
        cf.unsharp,
    ):
        exact = np.clip(call(image.astype("float64"), dtype="float64"), limits.min, limits.max)
        assert np.abs(on_both(call, image) - exact).max() <= 1 + 1e-6 * limits.max


@pytest.mark.parametrize(("boundary", "mode"), [(None, "nearest"), ("periodic", "wrap"), (9, "constant")])
@pytest.mark.parametrize("sigma", [15, 40, 900])
def test_a_wide_gaussian_has_its_sigma(sigma, boundary, mode):
    image = random_image((5, 150), "float64")
    blurred = on_both(partial(cf.gaussian, sigma=(0, sigma), boundary=boundary), image)
    np.testing.assert_allclose(blurred, ndimage.gaussian_filter(image, (0, sigma), mode=mode, cval=9))


@pytest.mark.parametrize("spacing", [0.001, 0.3, (1, 1, 0.05)])
def test_curvature_flow_smooths_at_any_spacing(spacing):
    image = random_image(dtype="float32")
    assert cf.curvature_flow(image, 20, spacing=spacing).std() < image.std()
    with pytest.warns(UserWarning, match="unstable time step"):
        cf.curvature_flow(image, time_step=0.05, spacing=spacing)


@pytest.mark.parametrize("name", SPREADING)
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_to_its_neighbours_a_gap_is_the_nearest_number(name, value):
    clean = random_image((8, 10, 12), "float32")
    clean[:, :, :2] = clean[:, :, 2:3]
    spoilt = clean.copy()
    spoilt[:, :, :2] = value
    assert_same(on_both(SPREADING[name], spoilt), np.where(spoilt == clean, SPREADING[name](clean), np.nan))


@pytest.mark.parametrize("name", ORDERING)
def test_a_nan_keeps_its_place_and_takes_no_other(name):
    image = random_image((8, 10, 12), "float32")
    image[2:7, 2:7, :6] = image[0, 0, 11] = np.nan
    result = on_both(ORDERING[name], image)
    if result.dtype.kind == "f":
        assert_same(np.isnan(result), np.isnan(image))
        assert np.nanmax(np.abs(result)) <= 120
    else:
        assert result.any() and not result[np.isnan(image)].any()


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_a_gap_does_not_move_otsus_threshold(value):
    image = 60 * MASK + random_image(MASK.shape, "float32") / 20
    cf.otsu(image[1:])
    threshold = cf.last_run().measures["threshold"]
    image[0] = value
    assert_same(on_both(cf.otsu, image), (image > threshold).astype("uint8"))
    assert cf.last_run().measures["threshold"] == threshold


def test_a_nan_is_no_object():
    with_nans = np.where(MASK, 1, np.nan)
    for call in (cf.distance, cf.split, partial(cf.margin, distance=2), partial(cf.mask, random_image(MASK.shape))):
        assert_same(call(with_nans), call(MASK))


@pytest.mark.parametrize("name", sorted(ALL_CALLS.keys() - {"resample", "crop"}))
def test_masked_values_reach_no_other_pixel(name):
    image = random_image((7, 12, 14))
    hidden = random_image(image.shape, seed=3) < 20
    first, second = (ALL_CALLS[name](np.ma.masked_array(np.where(hidden, value, image), hidden)) for value in (0, 9999))
    assert_same(first.compressed(), second.compressed())


@pytest.mark.parametrize("spacing", [0.05, 0.2, 1])
def test_split_numbers_every_object_apart(spacing):
    mask = ndimage.gaussian_filter(random_image((40, 60), "float32"), 1.5) > 62
    mask |= random_image(mask.shape, seed=1) > 112
    objects, count = ndimage.label(mask)
    labels = on_both(partial(cf.split, spacing=spacing), mask)
    assert_same(labels > 0, mask)
    assert count > 50 and len(set(zip(labels[mask], objects[mask], strict=True))) == labels.max()


@pytest.mark.parametrize("spacing", [500 / 512, 2 / 3, 1 / 7, float(np.float32(0.1)), 0.0001234567])
@pytest.mark.parametrize("pixels", [1, 5, 13])
def test_margin_takes_the_pixels_at_exactly_its_distance(spacing, pixels):
    squares = np.square(np.indices((31, 31)) - 15).sum(0)
    assert_same(cf.margin(squares == 0, pixels * spacing, spacing=spacing), squares <= pixels**2)


@pytest.mark.parametrize(
    "call",
    [
        partial(cf.median, radius=(1, "3mm", 1)),
        partial(cf.gaussian, sigma="1mm"),
        partial(cf.vesselness, scales="1,2mm"),
        partial(cf.margin, distance="-2mm"),
        partial(cf.resample, spacing="2mm"),
    ],
)
def test_millimetres_need_a_spacing(call):
    with pytest.raises(ValueError, match="millimetres need the pixels' spacing"):
        call(random_image())


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize(
    "call",
    [
        cf.noise,
        cf.unsharp,
        cf.laplacian,
        cf.diffuse,
        cf.fill_holes,
        cf.watershed,
        partial(cf.vesselness, scales=1),
        partial(cf.close, radius=2),
        lambda image, **common: cf.fill_holes(image > 40, labels=True, **common),
        lambda image, **common: cf.reconstruct(image, image // 2, **common),
    ],
)
def test_a_single_slice_is_a_picture(call, axis):
    picture = random_image((14, 18))
    volume = partial(call, spacing=np.insert([0.5, 2], axis, 0.1).tolist())
    assert_same(on_both(volume, np.expand_dims(picture, axis)), np.expand_dims(call(picture, spacing=(0.5, 2)), axis))


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_a_slice_takes_values_for_three_axes(axis):
    picture, kernel = random_image((14, 18)), random_image((2, 5), "float64")
    volume, three = np.expand_dims(picture, axis), partial(np.insert, obj=axis)
    for actual, expected in (
        (cf.mean(volume, three([1, 3], values=2).tolist()), cf.mean(picture, (1, 3))),
        (cf.convolve(volume, np.expand_dims(kernel, axis), valid=True), cf.convolve(picture, kernel, valid=True)),
        (cf.recursive_gaussian(volume, axis=1 if axis == 2 else 2), cf.recursive_gaussian(picture, axis=1)),
        (cf.region_grow(volume, [three([3, 9], values=0).tolist()], 20), cf.region_grow(picture, [(3, 9)], 20)),
    ):
        assert_same(actual.squeeze(axis), expected)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: cf.resample(cf.convolve(x, np.ones((3, 3)), valid=True), affine=[[1, 0.2, 0], [0, 0.5, 1]]),
        lambda x: cf.mask(cf.resample(x, 0.5), random_image((20, 24)) > 60),
        lambda x: cf.otsu(cf.convolve(x, np.ones((3, 3)), valid=True), mask=random_image((8, 10)) > 60),
    ],
)
def test_a_chain_is_its_functions_one_after_another(function):
    image = random_image((10, 12), "float32")
    assert_same(cf.chain(image, function), function(image))


@pytest.mark.parametrize(
    "call",
    [cf.median, partial(cf.rank, rank=0.9, shape="ball"), cf.box_mean, partial(cf.bilateral, range_sigma=0.25)],
)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_both_devices_give_one_answer(call, dtype):
    image = np.random.default_rng(2).normal(0, 1, (9, 14, 20)).astype(dtype)
    image[0, 0, :2] = 0, np.nextafter(image.dtype.type(1), 0)
    on_both(call, image)
    image[3::2, ::3, ::2], image[4, 5:9], image[8, 1] = np.nan, -np.nan, np.inf
    on_both(call, image)
