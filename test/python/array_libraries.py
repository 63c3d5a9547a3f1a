"""Calls SciPy and scikit-image with and without the accelerator, in one process, and draws their arguments."""

import contextlib
import importlib
import inspect
import sys
import warnings

import numpy as np
import pytest

import cudafilters as cf
from cudafilters import _runtime, accel

ndi = pytest.importorskip("scipy.ndimage")

INTEGERS = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64")
TYPES = (*INTEGERS, "bool", "int16", "float32", "float32", "float32", "float64", "float64", "float64")
MODES = ("reflect", "constant", "nearest", "mirror", "wrap", "grid-mirror", "grid-constant", "grid-wrap")
FUNCTION_PARTS = ("__code__", "__defaults__", "__kwdefaults__")


def snapshot(modules):
    """Returns a function that puts the modules back as they are now."""
    names = [(vars(module), dict(vars(module))) for module in modules]
    functions = {
        inspect.unwrap(each, stop=lambda f: "_accelerated" in (f.__kwdefaults__ or ()))
        for _, values in names
        for each in values.values()
        if inspect.isfunction(each)
    }
    parts = [(each, [getattr(each, part) for part in FUNCTION_PARTS]) for each in functions if inspect.isfunction(each)]

    def restore():
        for now, then in names:
            now.update(then)
        for function, values in parts:
            for part, value in zip(FUNCTION_PARTS, values, strict=True):
                setattr(function, part, value)

    return restore


def hook_libraries():
    modules = []
    for name in accel._ARRAY_MODULES:
        with contextlib.suppress(ModuleNotFoundError):
            modules.append(importlib.import_module(name))
    prefixes = (
        "scipy.ndimage._",
        "nibabel.arrayproxy",
        "nibabel.openers",
        "nibabel.volumeutils",
        *accel._ARRAY_MODULES,
    )
    patched = [module for name, module in list(sys.modules.items()) if name.startswith(prefixes)]
    switch_off = snapshot(patched)
    for module in modules:
        accel._hook_quietly(module)
    switch_on = snapshot(patched)
    switch_off()
    return switch_on, switch_off


SWITCH_ON, SWITCH_OFF = hook_libraries()


@contextlib.contextmanager
def accelerator():
    _runtime.set_last_run(None)
    SWITCH_ON()
    try:
        yield
    finally:
        SWITCH_OFF()


def assert_same_bits(actual, expected):
    """Only a NaN's sign and payload may differ."""
    assert type(actual) is type(expected)
    if isinstance(expected, tuple | list):
        assert len(actual) == len(expected)
        for pair in zip(actual, expected, strict=True):
            assert_same_bits(*pair)
    elif isinstance(expected, np.ndarray | np.generic):
        np.testing.assert_array_equal(actual, expected, strict=True)
        assert (actual.flags.c_contiguous, actual.flags.f_contiguous) == (
            expected.flags.c_contiguous,
            expected.flags.f_contiguous,
        )
        if expected.dtype.kind == "f":
            np.testing.assert_array_equal(*(np.signbit(each) & ~np.isnan(each) for each in (actual, expected)))
    else:
        assert actual == expected


def outcome(call):
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="ignore"):
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", DeprecationWarning)  # Those are NumPy's, about the libraries' own code.
        try:
            result = call()
        except Exception as error:
            result = error
    return result, [(each.category, str(each.message), each.filename, each.lineno) for each in caught]


def compare(call):
    """Returns where the last part of the call ran, or None if both raised the same error."""
    expected, expected_warnings = outcome(call)
    with accelerator():
        actual, actual_warnings = outcome(call)
    if isinstance(actual, Exception) and repr(actual) != repr(expected):
        raise actual
    assert actual_warnings == expected_warnings
    if isinstance(expected, Exception):
        assert repr(actual) == repr(expected)
        return None
    assert_same_bits(actual, expected)
    return cf.last_run()


class ArrayCase:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.ndim = self.pick(2, 3)
        longest = (
            self.pick((30, 90), (140, 20), (5, 5)) if self.ndim == 2 else self.pick((9, 14, 40), (75, 6, 8), (4, 4, 4))
        )
        self.shape = tuple(self.random.integers(self.pick(1, 2, 3), longest).tolist())

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def integer(self, low, high):
        return int(self.random.integers(low, high + 1))

    def some(self, **options):
        """Each option is left out half of the time."""
        return {name: value for name, value in options.items() if self.pick(True, False)}

    def for_axes(self, draw, count=None):
        return self.pick(draw(), [draw() for _ in range(self.ndim if count is None else count)])

    def axes(self):
        return tuple(sorted(self.random.permutation(self.ndim)[: self.integer(1, self.ndim)].tolist()))

    def laid_out(self, values):
        """In C or Fortran order, or with any order of axes, flips, margins and gaps."""
        kind = self.pick("C", "C", "F", "any")
        if kind != "any":
            return np.array(values, order=kind)
        order = self.random.permutation(values.ndim)
        steps = [self.pick(1, 1, -1, 2) for _ in order]
        room = np.zeros(
            [abs(step) * values.shape[axis] + self.pick(0, 3) for axis, step in zip(order, steps, strict=True)],
            values.dtype,
        )
        view = room[tuple(slice(None, None, step) for step in steps)].transpose(np.argsort(order))
        view = view[tuple(map(slice, values.shape))]
        view[...] = values
        return view

    def waves(self):
        """Smooth, from about -1 to 1."""
        indices = np.moveaxis(np.indices(self.shape), 0, -1)
        return (
            sum(
                np.sin(indices @ self.random.uniform(-0.7, 0.7, self.ndim) + self.random.random() * 6) for _ in range(3)
            )
            / 3
        )

    def grey(self, dtype=None, odd_values=True):
        dtype, values = np.dtype(dtype or self.pick(*TYPES)), self.random.random(self.shape)
        if dtype.kind == "f":
            values = (values - self.pick(0, 0.4)) * self.pick(1, 3, 3000)
            if odd_values and self.integer(0, 5) == 0:
                values = values.round()
                values.flat[self.integer(0, values.size - 1)] = self.pick(np.nan, np.inf, -np.inf, -0.0)
        elif dtype.kind == "b":
            values = values > 0.5
        else:
            limits = np.iinfo(dtype)
            low, high = self.pick((0, 5), (0, 120), (max(limits.min, -(2**60)), min(limits.max, 2**60)))
            values = self.random.integers(low, high, self.shape, dtype, endpoint=True)
        return self.laid_out(values.astype(dtype))

    def mask(self, dtype=None):
        field = self.pick(self.random.uniform(-1, 1, self.shape), self.waves())
        return self.laid_out(
            ((field > self.pick(-2, -0.9, -0.4, 0, 0, 0.3, 0.8)) * self.pick(1, 3)).astype(
                dtype or self.pick("bool", "bool", self.pick(*TYPES))
            )
        )

    def labels(self, dtype=None, lowest=0):
        count = self.pick(2, 4, 9, 100)
        specks = self.random.random(self.shape) < self.pick(0, 0.05, 1)
        values = np.where(specks, self.random.integers(0, count, self.shape), (self.waves() + 1) / 2 * count).astype(
            int
        )
        dtype = np.dtype(dtype or self.pick(*INTEGERS[:6], "int64"))
        return self.laid_out((values + (0 if dtype.kind == "u" else lowest)).astype(dtype))

    def neighbors(self):
        return ndi.generate_binary_structure(self.ndim, self.integer(1, self.ndim))

    def footprint(self, ndim):
        shape = [self.integer(1, 5) for _ in range(ndim)]
        ball = np.square(np.indices([5] * ndim) - 2).sum(0) <= 4
        ragged = self.random.random(shape)
        return self.pick(ragged < max(0.7, 1.01 * ragged.min()), np.ones(shape, bool), ball)

    def origin(self, shape):
        return self.pick(0, [self.integer(-(length // 2), (length - 1) // 2) for length in shape])

    def border(self):
        return self.some(cval=self.pick(0, 7, -3, 0.3)) | {"mode": self.pick(*MODES)}

    def writing(self, function, image, *args, shape=None, **options):
        """The call with any kind of `output`. It returns the result and the array that it was given."""
        kind, dtype, seed = self.pick(None, None, "type", "array", "input"), self.pick(*TYPES), self.integer(0, 999)

        def call():
            source, given = image, {}
            if kind == "input" and shape is None:
                given["output"] = source = ArrayCase(seed).laid_out(image)
            elif kind == "array":
                given["output"] = ArrayCase(seed).laid_out(np.ones(shape or image.shape, dtype))
            elif kind == "type":
                given["output"] = np.dtype(dtype)
            return function(source, *args, **given, **options), list(given.values())

        return call
