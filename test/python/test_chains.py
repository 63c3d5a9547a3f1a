"""Chains in Python: operators and branches, against NumPy and against their filters one by one."""

import itertools
import operator

import numpy as np
import pytest
from cases import CALLS, assert_same, assert_same_bits, branches, random_image

import cudafilters as cf

TYPES = ["bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float16", "float32", "f8"]
OPERATORS = ["add", "sub", "mul", "truediv", "lt", "le", "gt", "ge", "eq", "ne", "and_", "or_", "xor"]
NUMBERS = [True, 3, -2, 300, 2**63, 2**70, 0.1, -0.0, np.int8(-5), np.uint64(7), np.float32(0.3), np.float64(1e9)]
SEEDS = np.random.default_rng(0).integers(-(2**63), 2**63, (6, 30)) >> np.arange(6, 66, 2).clip(0, 62)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def expect_numpys(image, function, device):
    try:
        expected = function(image)
    except (TypeError, OverflowError) as error:
        with pytest.raises(TypeError if isinstance(error, TypeError) else OverflowError):
            cf.chain(image, function, device=device)
    else:
        assert_same_bits(cf.chain(image, function, device=device), expected)


@pytest.mark.parametrize("device", ["gpu", "cpu"])
@pytest.mark.parametrize("name", OPERATORS)
def test_operators_are_numpys(name, device):
    apply = getattr(operator, name)
    for first, second in itertools.product(TYPES, TYPES):
        expect_numpys(SEEDS, lambda x, a=first, b=second: apply(x.astype(a), (x * 7 + 1).astype(b)), device)


@pytest.mark.skipif(np.__version__ < "2", reason="needs NumPy 2, which test/wheel installs")
@pytest.mark.parametrize("device", ["gpu", "cpu"])
@pytest.mark.parametrize("name", OPERATORS)
def test_numbers_take_numpys_types(name, device):
    apply = getattr(operator, name)
    for dtype, number in itertools.product(TYPES, NUMBERS):
        if dtype != "bool" or number not in (2**63, 2**70):  # There NumPy's errors depend on the operator.
            expect_numpys(SEEDS.astype(dtype), lambda x, n=number: apply(x, n), device)
            expect_numpys(SEEDS.astype(dtype), lambda x, n=number: apply(n, x), device)


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_negation_and_conversion_are_numpys(device):
    reals = np.random.default_rng(0).random((9, 40)) * 120
    for first in TYPES:
        for function in (operator.neg, operator.invert):
            expect_numpys(SEEDS.astype(first), function, device)
        for second in TYPES:
            assert_same_bits(cf.cast(reals.astype(first), second, device=device), reals.astype(first).astype(second))


def test_branches_go_up_and_come_down_once():
    image = random_image()
    result = cf.chain(image, branches)
    assert (cf.last_run().uploaded_bytes, cf.last_run().downloaded_bytes) == (image.nbytes, result.nbytes)
    assert_same(result, branches(image))


@pytest.mark.parametrize("seed", range(40))
def test_a_chain_is_the_same_whole_tiled_on_the_cpu_and_step_by_step(seed):
    random = np.random.default_rng(seed)
    left_out = "valid_convolve", "crop", "slices", "box_mean", "noise", "log", "add"
    names = random.choice([name for name in CALLS if name not in left_out], 4)
    image = random_image(dtype=random.choice(["uint8", "int16", "float32"]), seed=seed)

    def steps(value):
        first = CALLS[names[1]](CALLS[names[0]](value))
        return CALLS[names[3]](cf.mask(CALLS[names[2]](first), first > value) + value)

    expected = steps(image)
    assert_same(cf.chain(image, steps), expected)
    assert_same(cf.chain(image, steps, device="cpu"), expected)
    cf.set_memory_limit(28_000 if image.itemsize < 4 else 60_000)
    try:
        assert_same(cf.chain(image, steps), expected)
        assert cf.last_run().tiles > 1
    finally:
        cf.set_memory_limit(None)


def test_a_chain_may_be_thousands_of_steps_long():
    def count(value):
        for _ in range(3000):
            value = value + 1
        return value

    assert_same(cf.chain(np.zeros((3, 3), "int16"), count), np.full((3, 3), 3000, "int16"))


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_ranges_need_not_suit_the_type(device):
    row = np.array([[0, 3, 4, 255]], "uint8")
    for lower, upper in itertools.product([None, -np.inf, -1, 3.5, 255, 300], [None, 1e30, 300.5]):
        expected = (row >= (lower or -1)) & (row <= (upper or 999))
        assert_same(cf.threshold(row, lower, upper, device=device), expected.astype("uint8"))
    assert not cf.threshold(row, 3.2, 3.8, device=device).any()
    assert cf.threshold(np.array([[np.inf, np.nan, 0]]), 1, device=device).tolist() == [[1, 0, 0]]
    assert cf.threshold(np.array([[2**62, 2**62 + 1]]), 2**62 + 1, device=device).tolist() == [[0, 1]]
    assert_same(cf.clamp(row, -5, 4, device=device), row.clip(0, 4))
    assert_same(cf.clamp(row, 0.5, dtype="float32", device=device), row.astype("float32").clip(0.5))
    assert_same(cf.clamp(row, dtype="int8", device=device), row.clip(0, 127).astype("int8"))


def test_a_mask_serves_channels_series_and_any_type():
    colors, mask = random_image((3, 8, 9)), random_image((8, 9), seed=1) - 60
    mask[::2] = 0
    for given in (mask, mask != 0, mask.astype("float16"), mask.tolist(), np.stack([mask] * 3)):
        assert_same(cf.mask(colors, given, channel_axis=0), colors * (mask != 0))
    series = random_image((2, 4, 3, 8, 9))
    assert_same(cf.mask(series, mask, outside=-1), np.where(mask != 0, series, -1))


def test_a_chain_may_reach_along_more_than_three_axes():
    def steps(value):
        return cf.mean(value, (1, 0, 0, 0)) * 2 - cf.median(value, (0, 1, 1, 1))

    assert_same(cf.chain(series := random_image((3, 4, 5, 6)), steps), steps(series))


IMAGE = random_image()


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda x: x + IMAGE, TypeError, "numbers and its images"),
        (lambda x: x > 1 and x < 5, TypeError, "no truth value"),
        (lambda x: np.asarray(x), TypeError, "no pixels yet"),
        (lambda x: cf.chain(IMAGE, lambda y: x + y), TypeError, "another chain"),
        (lambda x: x - cf.convolve(x, np.ones(3), valid=True), ValueError, "different pixels"),
        (lambda x: cf.mask(x, IMAGE[:, 1:]), ValueError, "mask of shape"),
        (lambda x: cf.clamp(x, 0.5), ValueError, "int16 pixels"),
        (lambda x: cf.mean(x, dtype="complex64"), ValueError, "complex64"),
        (lambda x: cf.threshold(cf.median(x), 5, 1), ValueError, r"(?s)above upper 1.*step 2 \(threshold\)"),
    ],
)
def test_errors(function, error, words):
    with pytest.raises(error, match=words):
        cf.chain(IMAGE, function)
