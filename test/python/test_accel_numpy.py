"""NumPy's functions that we share out among the cores give the same results under the accelerator."""

import gc
import operator
import os
import pickle
import threading
import warnings
import weakref
from functools import partial

import numpy as np
import pytest

from cudafilters.accel import _numpy, _pixelwise, _selecting, _slabs

FUNCTIONS = np.bincount, np.unique, np.isin, np.equal, np.ndarray.astype
TYPES = ["bool", "uint8", "int8", "int16", ">i4", "uint32", "int64", "uint64", "float32", "float64"]


def describe(array):
    return array.dtype.str, array.shape, array.strides, array.flags.owndata, hash(array.tobytes())


def outcome(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = call()
            arrays = result if isinstance(result, tuple) else [result]
            result = type(result), [describe(each) for each in arrays]
        except Exception as error:
            result = type(error), str(error)
    return result, [(each.category, each.filename, each.lineno) for each in caught]


@pytest.fixture
def is_shared_out(monkeypatch):
    """Checks a call against NumPy's own code, and tells whether an attempt of ours gave a result."""
    monkeypatch.setattr(_slabs, "_SLAB_PIXELS", 500)
    monkeypatch.setattr(_slabs, "_LEAST_BYTES", 0)
    successes, least = [], _slabs.LEAST_PIXELS

    def watch(attempt, /, *args, **kwargs):
        before = len(successes)
        result = attempt(*args, **kwargs)
        successes[before:] = [result is not None]  # Its own calls of NumPy do not count.
        return result

    def intercept_from(pixels):
        monkeypatch.setattr(_slabs, "LEAST_PIXELS", pixels)
        _numpy.intercept()

    def check(call):
        expected = outcome(call)
        successes.clear()
        intercept_from(3000)
        try:
            found = outcome(call)
        finally:
            intercept_from(least)
        assert found == expected
        return any(successes)

    with monkeypatch.context() as watched:
        watched.setattr(_numpy, "call_filling", partial(watch, _numpy.call_filling))
        watched.setattr(_selecting, "assign", partial(watch, _selecting.assign))
        yield check
    intercept_from(least)


@pytest.fixture
def only_counts(monkeypatch):
    """NumPy's own way of counting compares, selects and copies."""
    for module in (_pixelwise, _selecting):
        monkeypatch.setattr(module, "is_large", lambda _: False)


def labels_of(dtype):
    """The later slabs have higher labels."""
    random = np.random.default_rng(0)
    return (random.integers(0, 3, (20, 21, 22)) * np.arange(20)[:, None, None] // 2).astype(dtype)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("lay_out", [np.asarray, np.transpose, lambda labels: labels[::-1, :, ::2]])
def test_equal_counts(is_shared_out, only_counts, dtype, lay_out):
    labels, is_native = lay_out(labels_of(dtype)), np.dtype(dtype).isnative
    is_integer = is_native and dtype[0] in "iu" and dtype != "uint64"
    row = labels.ravel()[::-1]
    for options in ({}, {"minlength": 300}):
        is_ours = is_shared_out(lambda options=options: np.bincount(row, **options))
        assert is_ours == (is_integer or dtype == "bool")
    for options in ({}, {"return_counts": True}):
        assert is_shared_out(lambda options=options: np.unique(labels, **options)) == is_native
    for options in ({}, {"invert": True}):
        assert is_shared_out(lambda options=options: np.isin(labels, [[-1, 2], [7, 300]], **options)) == is_integer


@pytest.mark.parametrize(
    "call",
    [
        lambda x: np.bincount(x),
        lambda x: np.bincount(x.ravel() - 1),
        lambda x: np.bincount(x.ravel() * 10_000),
        lambda x: np.bincount(x.ravel(), x.ravel() / 3),
        lambda x: np.bincount(x.ravel(), weights=x.ravel() / 3),
        lambda x: np.bincount(x.ravel(), minlength=-1),
        lambda x: np.bincount([1.0, 2.0]),
        lambda x: np.bincount(),
        lambda x: np.unique(x, return_index=True),
        lambda x: np.unique(x, axis=0),
        lambda x: np.unique(np.arange(x.size)),
        lambda x: np.unique(np.where(x == 3, np.nan, x), return_counts=True),
        lambda x: np.unique(np.where(x == 3, -0.0, x)),
        lambda x: np.isin(x, []),
        lambda x: np.isin(x, {1, 2}),
        lambda x: np.isin(x, [1.0, 2.5]),
        lambda x: np.isin(x, [0, 1 << 40]),
        lambda x: np.isin(x, [1], kind="any"),
    ],
)
def test_other_counts_stay_with_numpy(is_shared_out, only_counts, call):
    assert not is_shared_out(lambda: call(labels_of("int32")))


LAYOUTS = [
    np.asarray,
    np.asfortranarray,
    lambda x: x[::-1, :, ::-1],
    lambda x: np.repeat(x, 2, 2)[..., ::2],
    lambda x: np.ascontiguousarray(x.transpose(1, 2, 0)).transpose(2, 0, 1),
    lambda x: np.broadcast_to(x[7], x.shape),
]
CONVERSIONS = [
    lambda x: x == 3,
    lambda x: x.astype("float32"),
    lambda x: x.astype(dtype=int, order="F", copy=False),
    lambda x: x.copy(),
    lambda x: x.copy("F"),
    lambda x: x.copy(order="K"),
    np.copy,
    np.array,
    lambda x: np.array(x, float),
    lambda x: np.array(x, order="C"),
    lambda x: np.asarray(x, "uint8"),
    lambda x: np.asanyarray(x, dtype=bool, order="F"),
    lambda x: np.ascontiguousarray(x, "float32"),
]
SHAPES = [(20, 21, 22), (1, 420, 22), (420, 1, 22), (420, 22, 1)]


@pytest.mark.parametrize("shape", SHAPES)
def test_results_have_numpys_layout(is_shared_out, shape):
    labels = labels_of("int16").reshape(shape)
    arrays = [lay_out(labels) for lay_out in LAYOUTS[: 5 + (shape[0] > 7)]]
    for a in arrays:
        assert is_shared_out(a.flatten)
        assert is_shared_out(partial(np.ravel, a)) != a.flags.c_contiguous
        for call in CONVERSIONS:
            assert is_shared_out(lambda a=a, call=call: call(a)) or 1 in shape
        assert is_shared_out(lambda a=a: np.ascontiguousarray(a)) != a.flags.c_contiguous or 1 in shape
        for b in arrays:
            assert is_shared_out(lambda a=a, b=b: a ^ b) or 1 in shape
            assert is_shared_out(lambda a=a, b=b: a * b.astype("float32")) or 1 in shape


@pytest.mark.parametrize("dtype", [each for each in TYPES if each != ">i4"])
def test_equal_pixels(is_shared_out, dtype):
    a = labels_of(dtype)
    others = [2, 300, -1, 2.5, 1e300, True, np.uint8(3), np.float32(2), *(labels_of(each)[::-1] for each in TYPES)]
    for ufunc in (*_pixelwise._OF_MASKS, *_pixelwise._ARITHMETIC, *_pixelwise._OF_INTEGERS):
        calls = [(a,)] if ufunc.nin == 1 else [pair for b in others for pair in ((a, b), (b, a))]
        are_ours = [is_shared_out(lambda ufunc=ufunc, operands=operands: ufunc(*operands)) for operands in calls]
        assert any(are_ours) or (a.dtype.kind == "f" and ufunc.__name__.startswith(("bitwise", "invert", "min", "max")))
    for other in TYPES:
        assert is_shared_out(lambda other=other: a.astype(other))
    assert is_shared_out(lambda: np.multiply(a, 3, dtype="float64"))
    mask = a > 0
    are_ours = [is_shared_out(lambda b=b: np.where(mask, a, b)) for b in others]
    assert sum(are_ours) >= len(others) - 3  # NumPy refuses or warns of some numbers.


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
@pytest.mark.parametrize("lay_out", LAYOUTS)
def test_clipping_keeps_nans_and_the_signs_of_zeros(is_shared_out, dtype, lay_out):
    values = [0, 1, 9] if "int" in dtype else [0.0, -0.0, np.nan, -np.nan, -1, 9, np.inf]
    a = lay_out(np.random.default_rng(0).choice(np.array(values, dtype), (20, 21, 22)))
    for limits in ((0, 5), (-0.0, 0.0), (0.0, -0.0), (7, 2), (np.float64(0), np.int64(3))):
        assert is_shared_out(lambda limits=limits: np.clip(a, *limits))
    is_shared_out(lambda: a.clip(-300, 300))
    copies = [a.copy(), a.copy()]
    assert is_shared_out(lambda: np.clip(copies[-1], 1, 5, out=copies.pop())) == ("int" in dtype)


def assigned(arrays, mask, value):
    """Each run of a call changes a fresh array."""
    array = arrays.pop()
    array[mask] = value
    return array


@pytest.mark.parametrize("shape", [*SHAPES, (9240,), (2, 4620), (1, 1, 20, 462)])
def test_masks_select_in_c_order(is_shared_out, shape):
    def numbers():
        return np.arange(9240, dtype="int16").reshape(shape)

    layouts = LAYOUTS[:5] if len(shape) == 3 else LAYOUTS[:2]
    for mask in (lay_out(labels_of("bool").reshape(shape)) for lay_out in layouts):
        values = -numbers()[mask]
        for find in (np.nonzero, np.where, np.argwhere, np.flatnonzero):
            assert is_shared_out(lambda find=find, mask=mask: find(mask))
        for lay_out in layouts:
            a = lay_out(numbers())
            assert is_shared_out(lambda a=a, mask=mask: a[mask])
            assert is_shared_out(lambda a=a, mask=mask: np.where(mask, a, 0.5)) or 1 in shape
            for value in (-7, values):
                assert is_shared_out(partial(assigned, [lay_out(numbers()) for _ in range(2)], mask, value))


@pytest.mark.parametrize("dtype", TYPES)
def test_assigned_numbers_convert_as_in_numpy(is_shared_out, dtype):
    mask, a = labels_of("bool"), labels_of(dtype)
    usual = [True, 1, 2.9, np.uint8(3), np.float32(2.5), np.bool_(False)]
    odd = [
        -1,
        300,
        -0.5,
        1 << 63,
        (1 << 53) + 1,
        1 << 2000,
        1e300,
        1e-300,
        np.nan,
        -0.0,
        np.float64("nan"),
        np.int64(-1),
    ]
    are_ours = [is_shared_out(partial(assigned, [a.copy(), a.copy()], mask, value)) for value in usual + odd]
    assert are_ours[: len(usual)] == [a.dtype.isnative] * len(usual)
    assert is_shared_out(lambda: np.nonzero(a)) == a.dtype.isnative


def test_an_empty_selection(is_shared_out):
    a, mask = labels_of("float32"), np.zeros((20, 21, 22), bool)
    assert not is_shared_out(lambda: a[mask])
    assert not is_shared_out(lambda: np.nonzero(mask))
    assert not is_shared_out(lambda: np.nonzero(np.zeros(mask.shape)))
    assert is_shared_out(partial(assigned, [a.copy(), a.copy()], mask, a[mask]))
    a.flags.writeable = False
    assert not is_shared_out(partial(assigned, [a, a], mask, a[mask]))


@pytest.mark.parametrize(
    "call",
    [
        lambda x, m: x.ravel()[x],
        lambda x, m: x[x],
        lambda x, m: x[m.T],
        lambda x, m: x[m, ...],
        lambda x, m: x[..., None][m],
        lambda x, m: x.view(np.recarray)[m],
        lambda x, m: operator.delitem(x, m),
        lambda x, m: assigned([m], m[::-1], False),
        lambda x, m: assigned([x], m, x.ravel()[: m.sum()]),
        lambda x, m: assigned([x], m, np.linspace(0, 9, m.sum())),
        lambda x, m: assigned([x], m, [1]),
        lambda x, m: assigned([x], m, "text"),
        lambda x, m: assigned([np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape)], m, 1),
        lambda x, m: assigned([np.broadcast_arrays(x[0], m)[0]], m, 1),
        lambda x, m: assigned([np.lib.stride_tricks.as_strided(x, strides=(1, 1, 1))], m, 1),
        lambda x, m: np.where(m, x),
        lambda x, m: np.where(m, x, x[0]),
        lambda x, m: np.nonzero(m, m),
        lambda x, m: x.clip(x[::-1], 5),
        lambda x, m: x.clip(np.nan, 5),
        lambda x, m: x.ravel(),
        lambda x, m: x.T.ravel("K"),
    ],
)
def test_other_selections_stay_with_numpy(is_shared_out, call):
    pairs = [(labels_of("uint8"), labels_of("bool")) for _ in range(2)]
    assert not is_shared_out(lambda: call(*pairs.pop()))


def test_values_of_another_length_change_nothing(is_shared_out):
    a, mask = labels_of("uint8"), labels_of("bool")
    values = np.ones(mask.sum() - 1, "uint8")
    assert not is_shared_out(partial(assigned, [a, a], mask, values))
    assert np.array_equal(a, labels_of("uint8"))


@pytest.mark.parametrize("change", [operator.iand, operator.ixor, operator.iadd, operator.imul])
def test_changes_in_place(is_shared_out, change):
    def changed(other):
        a = np.array(labels)
        assert change(a, other(a)) is a
        return a

    labels, b = labels_of("int16"), np.asfortranarray(labels_of("uint8")[::-1])
    assert is_shared_out(lambda: changed(lambda a: b))
    assert is_shared_out(lambda: changed(lambda a: a))
    assert is_shared_out(lambda: changed(lambda a: 3))


@pytest.mark.parametrize(
    "call",
    [
        lambda x, f: x / x,
        lambda x, f: f * 1e38,
        lambda x, f: f + f,
        lambda x, f: f + np.nan,
        lambda x, f: f * 1j,
        lambda x, f: x == x[0],
        lambda x, f: x == "text",
        lambda x, f: x == np.ma.array(x[0]),
        lambda x, f: x ^ f,
        lambda x, f: operator.iadd(x, x[::-1]),
        lambda x, f: operator.iadd(x, 0.5),
        lambda x, f: operator.imul(f, 2),
        lambda x, f: np.add(x, 1, where=True),
        lambda x, f: np.add(x, 1, x, out=x),
        lambda x, f: np.add(x, 1, out=f[0]),
        lambda x, f: np.maximum(f, 0),
        lambda x, f: np.maximum(x, 1, x),
        lambda x, f: np.add(x, 1, order="F"),
        lambda x, f: x.astype("uint8", copy=False),
        lambda x, f: x.astype("int8", casting="safe"),
        lambda x, f: x.astype("no type"),
        lambda x, f: x.astype(complex),
        lambda x, f: np.negative(f).astype("uint8"),
        lambda x, f: np.where(f[0], f, np.nan).astype("int32"),
        lambda x, f: x.copy("A"),
        lambda x, f: x.copy("C", "F"),
        lambda x, f: x.astype(),
        lambda x, f: np.asarray(x),
        lambda x, f: np.asarray(x, "uint8", order="C"),
        lambda x, f: np.array(x, ndmin=4),
        lambda x, f: np.array(x, float, copy=False),
        lambda x, f: np.array([x, x]),
        lambda x, f: np.ascontiguousarray(x.T, order="F"),
        lambda x, f: x.flatten("F"),
    ],
)
def test_other_arithmetic_stays_with_numpy(is_shared_out, call):
    pairs = [(labels_of("uint8"), labels_of("float32")) for _ in range(2)]
    assert not is_shared_out(lambda: call(*pairs.pop()))


def test_the_programs_handling_of_errors_counts(is_shared_out):
    a = labels_of("uint8")
    with np.errstate(all="ignore"):
        assert is_shared_out(lambda: a / a)
    with np.errstate(all="raise"):
        assert not is_shared_out(lambda: a / a)


def test_the_functions_stay_the_same_objects():
    _numpy.intercept()
    assert pickle.loads(pickle.dumps(FUNCTIONS)) == FUNCTIONS
    assert (np.bincount, np.unique, np.isin, np.equal, np.ndarray.astype) == FUNCTIONS


def test_counting_where_no_thread_can_start(is_shared_out, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4))
    monkeypatch.setattr(threading.Thread, "start", refuse)
    row = labels_of("uint8").ravel()
    assert is_shared_out(lambda: np.bincount(row))


def test_a_failed_attempt_keeps_no_array_alive(is_shared_out):
    divisors = []

    def divide():
        divisors.append(weakref.ref(divisor := labels_of("uint8")))
        return divisor / divisor

    gc.disable()
    try:
        is_shared_out(divide)
        assert [each() for each in divisors] == [None, None]
    finally:
        gc.enable()
