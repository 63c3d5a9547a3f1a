import gc
import signal
import threading
import time
import tracemalloc

import numpy as np
import pytest
from cases import ALL_CALLS, WEIGHTS, assert_same, random_image

import cudafilters as cf


@pytest.mark.parametrize("name", ALL_CALLS)
def test_gpu_equals_itk(name):
    image = random_image()
    result = ALL_CALLS[name](image)
    assert cf.last_run().ran_on_gpu
    assert_same(result, ALL_CALLS[name](image, device="cpu"))
    assert str(cf.last_run()) == "cpu (the device mode is cpu)"


@pytest.mark.parametrize("dtype", [*"bBhHiIlLqQfd"])
def test_pixel_types(dtype):
    image = np.array([[9, 1, 5, 7]] * 2, dtype)
    assert_same(cf.median(image), np.array([[9, 5, 5, 7]] * 2, dtype))


def test_large_integers_stay_exact():
    labels = np.zeros((5, 5), np.uint64)
    labels[2, 2] = 2**64 - 3
    assert (cf.dilate(labels, shape="cross", binary=2**64 - 3) == 2**64 - 3).sum() == 5


def test_values_per_axis_follow_the_shape():
    image = np.zeros((7, 7, 7), np.uint8)
    image[3, 3, 3] = 100
    for result in (
        cf.dilate(image, (2, 1, 0), shape="box"),
        cf.dilate(image, "2mm", shape="box", spacing=(1, 2, 9)),
        cf.dilate(image, kernel=np.ones((5, 3, 1))),
    ):
        assert [np.ptp(axis) for axis in result.nonzero()] == [4, 2, 0]
    along_first = cf.recursive_gaussian(image, axis=0)
    assert along_first[2, 3, 3] > 0 and along_first[3, 3, 2] == 0


def unaligned(image):
    copy = np.frombuffer(bytearray(image.nbytes + 1), image.dtype, offset=1).reshape(image.shape)
    copy[...] = image
    return copy


@pytest.mark.parametrize(
    "awkward",
    [
        lambda image: np.repeat(image, 2, axis=2)[..., ::2],
        lambda image: image[::-1].copy()[::-1],
        np.asfortranarray,
        lambda image: image.astype(image.dtype.newbyteorder()),
        lambda image: np.frombuffer(image.tobytes(), image.dtype).reshape(image.shape),
        unaligned,
    ],
)
def test_awkward_layouts(awkward):
    image = random_image(dtype="float32")
    given = awkward(image)
    assert_same(cf.gaussian(given), cf.gaussian(image))
    np.testing.assert_array_equal(given, image)


def test_booleans():
    mask = random_image() > 100
    assert_same(cf.dilate(mask, binary=True), cf.dilate(mask.astype(np.uint8)) != 0)
    assert cf.correlate(mask, np.ones((3, 3)), dtype=bool).view(np.uint8).max() == 1


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_channels(axis):
    planes = random_image((4, 20, 30), "uint8")
    expected = np.stack([*map(cf.median, planes[:3]), planes[3]], axis)
    assert_same(cf.median(np.stack(planes, axis), channel_axis=axis, keep_alpha=True), expected)


def test_a_chain_moves_the_image_once_each_way():
    image = random_image()
    expected = cf.close(cf.gaussian(cf.median(image)), 2)
    assert_same(ALL_CALLS["chain"](image), expected)
    assert cf.last_run().uploaded_bytes == cf.last_run().downloaded_bytes == image.nbytes


def test_no_copies_and_results_own_their_pixels():
    image = random_image((500, 500))
    tracemalloc.start()
    result = cf.dilate(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < image.nbytes / 4

    expected, row = result[7].copy(), result[7]
    result[0] = 0
    del result
    gc.collect()
    cf.release_memory()
    cf.erode(image)
    assert_same(row, expected)


def test_memory_limit():
    image = random_image((40, 60, 70))
    expected = cf.median(image)
    cf.set_memory_limit("100K")
    try:
        assert_same(cf.median(image), expected)
        assert cf.last_run().tiles > 1
    finally:
        cf.set_memory_limit(None)


def test_another_thread_can_interrupt():
    """The thread can send its signal only if the filter has released the GIL."""
    before = (cf.median(random_image()), cf.last_run())
    main = threading.get_ident()
    threading.Thread(target=lambda: (time.sleep(0.3), signal.pthread_kill(main, signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        cf.median(random_image((400, 400, 400), "uint8"), 9, device="cpu")  # Would take an hour.
    assert cf.last_run() == before[1]
    assert_same(cf.median(random_image()), before[0])


IMAGE = random_image()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: cf.median([[1, 2]]), TypeError, "cannot filter a list"),
        (lambda: cf.median(IMAGE.astype("complex64")), TypeError, "complex64"),
        (lambda: cf.median(IMAGE[None]), ValueError, "2 or 3 axes"),
        (lambda: cf.median(IMAGE[:0]), ValueError, "no pixels"),
        (lambda: cf.median(IMAGE, -1), ValueError, "^radius -1"),
        (lambda: cf.median(IMAGE, 1.5), ValueError, "whole pixels"),
        (lambda: cf.median(IMAGE, 10**9), ValueError, "window"),
        (lambda: cf.median(IMAGE, (1, 1)), ValueError, "3 axes"),
        (lambda: cf.median(IMAGE, None), TypeError, "radius"),
        (lambda: cf.median(IMAGE, size=3), TypeError, "no option 'size'"),
        (lambda: cf.median(IMAGE, device="tpu"), ValueError, "tpu"),
        (lambda: cf.median(IMAGE, spacing=0), ValueError, "spacing"),
        (lambda: cf.median(IMAGE, binary=70000), ValueError, "int16"),
        (lambda: cf.rank(IMAGE, rank=2), ValueError, "0 to 1"),
        (lambda: cf.dilate(IMAGE, shape="disk"), ValueError, "ball, box or cross"),
        (lambda: cf.dilate(IMAGE, kernel=np.ones((2, 2))), ValueError, "odd"),
        (lambda: cf.gaussian(IMAGE, 1e5), ValueError, "10000 pixels"),
        (lambda: cf.gaussian(IMAGE, float("nan")), ValueError, "sigma"),
        (lambda: cf.recursive_gaussian(IMAGE, axis=3), ValueError, "axis 3"),
        (lambda: cf.recursive_gaussian(IMAGE[:2], device="auto"), RuntimeError, "four pixels"),
        (lambda: cf.convolve(IMAGE[0], WEIGHTS), ValueError, "more dimensions"),
        (lambda: cf.convolve(IMAGE[:2], WEIGHTS, valid=True), ValueError, "no pixel is valid"),
        (lambda: cf.convolve(IMAGE, [np.inf]), ValueError, "finite"),
        (lambda: cf.chain(IMAGE), ValueError, "at least one"),
        (lambda: cf.chain(IMAGE, lambda _: IMAGE), TypeError, "must return"),
        (lambda: cf.chain(IMAGE, lambda image: cf.mean(image, device="cpu")), TypeError, "to the chain"),
        (lambda: cf.set_memory_limit("much"), ValueError, "much"),
    ],
)
def test_errors(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_warning_points_at_the_call():
    with pytest.warns(UserWarning, match="unstable") as warnings:
        cf.diffuse(IMAGE[0], time_step=1)
    assert warnings[0].filename == __file__
