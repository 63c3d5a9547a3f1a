import os

import numpy as np
import pytest
from cases import CALLS, GLOBAL_CALLS, assert_same, random_image

import cudafilters as cf

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

IMAGE = random_image((30, 45, 52))


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.mark.filterwarnings("ignore:.*all its chunks are joined")
@pytest.mark.parametrize("name", CALLS)
def test_blocks_give_the_pixels_of_the_whole(name):
    lazy = CALLS[name](da.from_array(IMAGE, chunks=(14, 22, 17)))
    expected = CALLS[name](IMAGE)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    assert_same(lazy.compute(scheduler="synchronous"), expected)  # The cluster is slow with so many small tasks.
    assert_same(CALLS[name](da.from_array(IMAGE, chunks=(30, 45, 26))).compute(), expected)


@pytest.mark.parametrize("name", GLOBAL_CALLS)
def test_a_global_filter_takes_chunks_or_refuses_under_its_own_name(name):
    chunked = da.from_array(IMAGE, chunks=(30, 45, 26))
    if name in ("otsu", "components", "relabel", "islands", "fill_holes", "label_fill_holes"):
        assert_same(GLOBAL_CALLS[name](chunked).compute(), GLOBAL_CALLS[name](IMAGE))
    else:
        function = name.removeprefix("real_").removesuffix("_by_reconstruction").removesuffix("_from_markers")
        with pytest.raises(ValueError, match=rf"^{function} .*needs the whole image.*seams"):
            GLOBAL_CALLS[name](chunked)
    assert_same(GLOBAL_CALLS[name](da.from_array(IMAGE, chunks=-1)).compute(), GLOBAL_CALLS[name](IMAGE))


def test_it_is_lazy_and_runs_in_both_workers(client):
    def where(block):
        return np.full_like(block, os.getpid() * cf.last_run().ran_on_gpu, np.int64)

    before = cf.last_run()
    lazy = cf.median(da.from_array(IMAGE, chunks=15))
    assert lazy.numblocks == (2, 3, 4)
    workers = set(np.unique(lazy.map_blocks(where, dtype=np.int64, meta=np.empty(0)).compute()))
    assert workers == set(client.run(os.getpid).values()) and len(workers) == 2
    assert cf.last_run() is before


def test_only_the_axes_of_whole_lines_are_joined():
    with da.core.config.set({"array.chunk-size": "20KiB"}):
        lazy = cf.recursive_gaussian(da.from_array(IMAGE, chunks=10), axis=0)
    assert lazy.numblocks[0] == 1 and lazy.npartitions > 1
    assert_same(lazy.compute(), cf.recursive_gaussian(IMAGE, axis=0))


def test_joining_all_chunks_is_never_silent():
    with pytest.warns(UserWarning, match="^recursive_gaussian needs the whole image"):
        cf.recursive_gaussian(da.from_array(IMAGE, chunks=20))


def test_chunks_thinner_than_the_reach_and_channels():
    image = random_image((4, 40, 50), "uint8")
    options = {"radius": 3, "channel_axis": 0, "keep_alpha": True}
    assert_same(cf.close(da.from_array(image, chunks=(1, 1, 50)), **options).compute(), cf.close(image, **options))


def test_bad_options_fail_before_computing():
    with pytest.raises(ValueError, match="radius"):
        cf.median(da.from_array(IMAGE), -1)


def test_a_mask_is_cut_like_the_image():
    mask = random_image(IMAGE.shape, seed=1) > 60
    for given in (mask, da.from_array(mask, chunks=9)):
        lazy = cf.chain(da.from_array(IMAGE, chunks=20), lambda x, inside=given: cf.median(cf.mask(x, inside)) > 30)
        assert_same(lazy.compute(), cf.median(IMAGE * mask) > 30)
