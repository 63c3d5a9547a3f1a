"""Filters of the whole image give its pixels on any chunks."""

import os
from functools import partial

import numpy as np
import pytest
from cases import assert_same

import cudafilters as cf

da = pytest.importorskip("dask.array")
ndi = pytest.importorskip("scipy.ndimage")

FIRST = int(os.environ.get("CUDAFILTERS_TEST_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("CUDAFILTERS_TEST_CASES", 16)))


@pytest.fixture(autouse=True)
def in_this_thread():
    with da.core.config.set(scheduler="synchronous"):
        yield


class Case:
    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        self.shape = [(41, 38), (13, 17, 19), (1, 30, 33), (16, 9, 21)][seed % 4]
        self.device = "cpu" if seed % 5 == 4 else "gpu"

        def cut(size):
            places = np.unique(random.integers(0, size, random.integers(1, 4 if len(self.shape) == 3 else 7)))
            return tuple(np.diff([0, *places[places > 0], size]).tolist())

        self.chunks = tuple(map(cut, self.shape))

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def grey(self, dtype):
        smooth = ndi.gaussian_filter(self.random.normal(size=self.shape), self.pick(0, 1, 2))
        return ((smooth - smooth.min()) / np.ptp(smooth) * 120 - 20 * (np.dtype(dtype).kind != "u")).astype(dtype)

    def mask(self):
        """Near the density at which objects wind through the whole image; or shells, which have holes."""
        grey = self.grey("float32")
        low = np.quantile(grey, self.random.uniform(0.2, 0.75))
        return (grey > low) & (grey < low + self.pick(12, 25, 999))

    def labels(self):
        dtype = np.dtype(self.pick("uint8", "int16", "uint32", "int64"))
        values = np.array([0, 0, 1, 2, 100, -3 if dtype.kind == "i" else np.iinfo(dtype).max], dtype)
        return self.random.choice(values, 128)[self.grey("uint8") // self.pick(4, 15, 30)]

    def check(self, function, image, *others, **options):
        expected = function(image, *others, device=self.device, **options)
        measures = cf.last_run().measures
        chunks = (*self.chunks, 1)[: image.ndim]
        lazy = function(da.from_array(image, chunks), *others, device=self.device, **options)
        if lazy.npartitions > 1 and image.ndim == len(self.shape) and function is not cf.chain:
            assert measures.items() <= cf.last_run().measures.items()
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        assert_same(lazy.compute(), expected)


@pytest.fixture(params=SEEDS)
def case(request):
    return Case(request.param)


def test_otsu(case):
    image = case.grey(case.pick("uint8", "int16", "uint32", "float32", "float64"))
    if image.dtype.kind == "f":
        image.flat[[3, 50, 99]] = np.nan, np.inf, -np.inf
    case.check(cf.otsu, image, bins=case.pick(2, 37, 256), mask=case.pick(None, case.mask()))


def test_components(case):
    options = {"fully_connected": case.pick(False, True), "dtype": case.pick(None, "int16", "float32")}
    case.check(cf.components, case.pick(case.mask, case.labels)(), **options)


def test_relabel(case):
    case.check(cf.relabel, case.labels(), min_size=case.pick(0, 40), dtype=case.pick(None, "uint16"))


def test_islands(case):
    options = {"keep_largest": case.pick(None, 1, 3), "min_size": case.pick(2, 9), "labels": case.pick(False, True)}
    case.check(cf.islands, case.pick(case.mask, case.labels)(), fully_connected=case.pick(False, True), **options)


@pytest.mark.filterwarnings("ignore:.*all its chunks are joined")
def test_fill_holes(case):
    fill = partial(cf.fill_holes, fully_connected=case.pick(False, True))
    case.check(fill, case.pick(case.mask(), case.mask() * np.uint8(255)))
    case.check(fill, case.labels(), binary=1)
    case.check(fill, case.labels(), labels=True)
    case.check(fill, case.grey(case.pick("uint8", "float32")))
    case.check(fill, case.mask(), slices=True)


def test_margin(case):
    spacing = (2, 1, 0.7)[-len(case.shape) :]
    case.check(
        cf.margin, case.labels(), case.pick("2.5mm", "-2mm", "3px"), labels=case.pick(False, True), spacing=spacing
    )


def test_resample(case):
    count = len(case.shape)
    affine = np.eye(count, count + 1) + case.random.normal(0, 0.15, (count, count + 1))
    grid = {"spacing": case.random.uniform(0.5, 2.5, count).tolist(), "affine": case.pick(None, affine)}
    options = {"outside": case.pick(None, 7), "dtype": case.pick(None, "float64", "uint8"), "interpolation": "linear"}
    case.check(cf.resample, case.grey(case.pick("int16", "float32")), **grid, **options)
    case.check(cf.resample, case.pick(case.mask, case.labels)(), labels=True, **grid)


def test_chains(case):
    """Steps that follow each other share one first pass, unless their objects differ."""
    steps = [partial(each, fully_connected=case.pick(False, False, True)) for each in (cf.components, cf.islands)]
    steps[1] = partial(steps[1], min_size=3, keep_largest=case.pick(None, 4))
    steps = [
        *steps[:: case.pick(1, -1)],
        partial(cf.relabel, min_size=5),
        partial(cf.resample, spacing=1.3, labels=True),
    ]
    case.check(cf.chain, case.grey("int16"), lambda x: cf.otsu(cf.median(x)) & (x < 70), *steps)


def test_channels_and_a_crop_before_a_mask():
    case = Case(1)
    image, mask = np.stack([case.grey("int16"), case.grey("int16")], -1), case.mask()
    steps = partial(cf.crop, region=(1, 2, 3, 9, 11, 12)), cf.otsu, partial(cf.mask, mask=mask), cf.components
    case.check(cf.chain, image, *steps, channel_axis=-1)


def test_a_snake_through_every_chunk_is_one_object_without_holes():
    snake = np.zeros((41, 40), bool)
    snake[::2], snake[1::4, -1], snake[3::4, 0] = True, True, True
    assert_same(cf.components(da.from_array(snake, 5)).compute(), snake.astype("uint32"))

    # Grey water runs all along it, to its only way out.
    walls = np.pad(np.where(snake, 1, 9), 1, constant_values=8).astype("uint8")
    walls[0, 1] = 4
    assert_same(cf.fill_holes(da.from_array(walls, 15)).compute(), np.where(walls == 1, 4, walls))


def test_too_many_objects_for_the_type():
    specks = da.from_array(np.indices((40, 40)).sum(0) % 2 == 0, 20)
    with pytest.raises((ValueError, RuntimeError), match="800"):
        cf.components(specks, dtype="uint8")


@pytest.mark.parametrize(
    "function",
    [
        partial(cf.margin, distance="1px"),
        partial(cf.resample, spacing=(0.8, 1.3, 1), labels=True),
        lambda x, **common: cf.chain(
            x, lambda x: cf.margin(cf.islands(cf.margin(x, "1px"), min_size=2), "-1px"), **common
        ),
        lambda x, **common: cf.chain(x, cf.otsu, cf.fill_holes, cf.relabel, **common),
    ],
)
def test_only_a_few_chunks_are_in_memory_at_once(function):
    """A layer has 36 of them."""
    size, most = 24, 0

    def count(key, result, graph, state, worker):
        nonlocal most
        most = max(
            most, sum(np.size(each) > size**3 / 2 for each in state["cache"].values() if isinstance(each, np.ndarray))
        )

    image = da.random.default_rng(0).integers(0, 2, (6 * size,) * 3, dtype="uint8", chunks=size)
    with pytest.importorskip("dask.callbacks").Callback(posttask=count):
        function(image, device="cpu").sum().compute()
    assert most <= 8
