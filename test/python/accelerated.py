"""Calls SimpleITK with and without the accelerator, in one process."""

import contextlib

import numpy as np
from volumes import sitk

import cudafilters as cf
from cudafilters import _runtime
from cudafilters.accel import _simpleitk


@contextlib.contextmanager
def accelerator():
    private = vars(sitk.SimpleITK._SimpleITK)
    originals = dict(private)
    _runtime.set_last_run(None)
    _simpleitk.hook(sitk)
    try:
        yield
    finally:
        private.update(originals)


def content(image):
    place = image.GetSize(), image.GetOrigin(), image.GetSpacing(), image.GetDirection()
    return type(image), image.GetPixelID(), place, {key: image.GetMetaData(key) for key in image.GetMetaDataKeys()}


def assert_identical(actual, expected):
    assert content(actual) == content(expected)
    np.testing.assert_array_equal(sitk.GetArrayFromImage(actual), sitk.GetArrayFromImage(expected), strict=True)


def outcome(call):
    try:
        return call()
    except Exception as error:
        return error


def compare(call):
    """Returns where it ran, or None if both raised the same error."""
    expected = outcome(call)
    with accelerator():
        actual = outcome(call)
    if isinstance(expected, Exception):
        assert type(actual) is type(expected)
        return None
    if isinstance(actual, Exception):
        raise actual
    assert_identical(actual, expected)
    return cf.last_run()
