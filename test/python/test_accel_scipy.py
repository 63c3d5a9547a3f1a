"""How the accelerator treats SciPy, scikit-image and nibabel, apart from their pixels."""

import gzip
import inspect
import os
import pickle
import re
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from array_libraries import INTEGERS, ArrayCase, accelerator, compare, ndi
from scipy.ndimage import gaussian_filter

import cudafilters as cf
from cudafilters.accel import _nibabel, _slabs

IMAGE = np.random.default_rng(0).normal(size=(40, 50, 60)).astype("f")

PREAMBLE = """
import sys, numpy as np
from scipy import ndimage as ndi
x = np.random.default_rng(0).random((40, 50, 60))
"""


def run(script, *options, device="auto"):
    Path("script.py").write_text(script)
    command = [sys.executable, "-m", "cudafilters.accel", *options, "script.py"]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"CUDAFILTERS_DEVICE": device})
    assert result.returncode == 0, result.stderr
    return result


def test_a_name_that_was_imported_earlier_is_accelerated_and_stays_itself():
    signature = inspect.signature(gaussian_filter)
    assert compare(lambda: gaussian_filter(input=IMAGE, sigma=1)).ran_on_gpu
    with accelerator():
        assert pickle.loads(pickle.dumps(gaussian_filter)) is gaussian_filter is ndi.gaussian_filter
        assert inspect.signature(gaussian_filter) == signature


@pytest.mark.parametrize(
    "call",
    [
        lambda x: ndi.gaussian_laplace(x, 1),
        lambda x: ndi.uniform_filter(x.T[::-1], 3),
        lambda x: ndi.zoom(x, 0.5, mode="nearest"),
        lambda x: ndi.rotate(x, 10, order=2),
    ],
)
def test_several_passes_share_one_upload_and_one_download(call):
    report = compare(lambda: call(IMAGE))
    assert (report.uploaded_bytes, report.downloaded_bytes) == (IMAGE.nbytes, call(IMAGE).nbytes)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ndi.gaussian_laplace(IMAGE, 1.5, mode=["wrap", "mirror", "reflect"]),
        lambda: ndi.uniform_filter(IMAGE.T[::-1], 5),
        lambda: ndi.spline_filter(IMAGE, 4),
        lambda: ndi.median_filter(IMAGE, 3, mode="mirror"),
        lambda: ndi.distance_transform_edt(IMAGE > -2, (1, 0.7, 2), return_indices=True),
        lambda: ndi.binary_dilation(IMAGE > 2, iterations=2),
    ],
)
def test_a_nearly_full_device_takes_tiles(call):
    cf.set_memory_limit("300K")
    try:
        report = compare(call)
    finally:
        cf.set_memory_limit(None)
    assert report.ran_on_gpu and report.tiles > 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: ndi.gaussian_laplace(IMAGE[0] + 1j * IMAGE[1], 1),
        lambda: ndi.correlate(IMAGE[0] + 1j, np.eye(3) * 1j),
        lambda: ndi.gaussian_filter(IMAGE.astype(">f4"), 1),
        lambda: ndi.gaussian_filter(IMAGE.astype("e"), 1),
        lambda: ndi.gaussian_filter(IMAGE.reshape(4, 10, 50, 60), 1),
        lambda: ndi.gaussian_filter(IMAGE[0].tolist(), 1),
        lambda: ndi.gaussian_filter(IMAGE[:0], 1),
        lambda: ndi.gaussian_filter(IMAGE, 1, mode=["wrap", "no mode", "wrap"]),
        lambda: ndi.gaussian_filter(IMAGE, 1, cval="text"),
        lambda: ndi.gaussian_filter(np.broadcast_to(IMAGE[0, 0], (9, 60)), 1),
        lambda: ndi.zoom(IMAGE[0], 2, grid_mode=True),
        lambda: ndi.minimum_filter(IMAGE, 3, np.ones((3, 3, 1))),
        lambda: ndi.geometric_transform(IMAGE[0, :9], lambda at: (at[0] / 2, at[1]), mode="nearest"),
        lambda: ndi.generic_laplace(IMAGE[0], lambda x, axis, *_: ndi.gaussian_filter(x, axis + 1).sum() * x),
        lambda: ndi.shift(np.ones((4, 4), np.uint64), 0.5, mode="grid-constant", cval=-3),
        lambda: ndi.minimum_filter(np.full((4, 4), -np.inf), footprint=np.eye(2), output=np.uint64),
        lambda: ndi.label(np.indices((30, 30)).sum(0) % 2, output=np.uint8),
        lambda: ndi.binary_erosion(IMAGE, iterations=1.5),
        lambda: ndi.distance_transform_edt(IMAGE, return_distances=False),
        lambda: ndi.rotate(IMAGE, 10, (0, 3)),
    ],
)
def test_odd_calls_give_the_librarys_result_error_and_warnings(call):
    compare(call)


def test_extreme_places_and_values_are_sampled_on_the_gpu():
    places = [[np.nan, np.inf, -np.inf, 1e300, 3], [1, 2, 3, 4, np.nan]]
    assert compare(lambda: ndi.map_coordinates(IMAGE[0], places, order=1)).ran_on_gpu
    assert compare(lambda: ndi.shift(np.full((4, 4), 2**63 - 1), 0.5, order=1, mode="nearest")).ran_on_gpu


def test_threads_keep_their_passes_apart():
    runs = []

    def filter_plane(plane):
        result = ndi.gaussian_laplace(plane, 1)
        runs.append(cf.last_run())
        return result

    def calls():
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(filter_plane, IMAGE[:16]))

    compare(calls)
    assert [(run.ran_on_gpu, run.uploaded_bytes) for run in runs[16:]] == [(True, IMAGE[0].nbytes)] * 16


def test_small_calls_load_nothing():
    script = PREAMBLE + "ndi.zoom(x[0], 2), ndi.label(x > 0.5)\nprint('cudafilters._native' in sys.modules)"
    assert run(script).stdout == "False\n"


def test_the_profile_names_each_call_and_its_reason():
    script = PREAMBLE + "ndi.sobel(x[0])\nndi.median_filter(x, 9)\nndi.gaussian_filter(x.astype('>f8'), 9)"
    table = run(script, "--profile").stderr
    assert re.search(r"script.py:5 +ndimage.sobel +1 .* cpu +too little work", table), table
    assert re.search(r"script.py:6 +ndimage.median_filter +1 .* gpu", table), table
    assert re.search(r"script.py:7 +ndimage.gaussian_filter +1 .* cpu +the GPU takes no pixels of >f8", table), table


def test_an_untested_version_is_left_alone():
    script = "import scipy; scipy.__version__ = '9.1.0'" + PREAMBLE + "print(hasattr(ndi.zoom, '__signature__'))"
    assert (run(script).stdout, run(script).stderr) == ("False\n", "")
    assert re.search(r"scipy.ndimage .* is tested with scipy 1.*this is 9.1.0", run(script, "--profile").stderr)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("starts_first", [False, True])
def test_workers_get_the_same_pixels(method, starts_first):
    script = f"""{PREAMBLE}
import multiprocessing, cudafilters
def work(_):
    return ndi.median_filter(x, 9).sum(), cudafilters.last_run()
if __name__ == "__main__":
    {"work(0)" * starts_first}
    with multiprocessing.get_context("{method}").Pool(2) as pool:
        print(*{{(total, bool(run and run.ran_on_gpu)) for total, run in pool.map(work, range(2), 1)}}.pop())
"""
    total, ran_on_gpu = run(script).stdout.split()
    assert float(total) == ndi.median_filter(np.random.default_rng(0).random((40, 50, 60)), 9).sum()
    assert ran_on_gpu == "True"


@pytest.mark.parametrize("mode", ["edge", "constant", "reflect"])
@pytest.mark.parametrize(
    "image",
    [IMAGE, (IMAGE * 900).astype("int16").T, IMAGE.clip(0), (IMAGE * 0).round(), np.where(IMAGE > 3, np.nan, IMAGE)],
)
def test_resize(image, mode, monkeypatch):
    resize = pytest.importorskip("skimage.transform").resize
    monkeypatch.setattr(_slabs, "LEAST_PIXELS", 100)
    monkeypatch.setattr(_slabs, "_SLAB_PIXELS", 100)
    for keeps in (False, True):
        assert compare(
            lambda keeps=keeps: resize(image[:9, :12], (7, 15, 20), 3, mode, 7, preserve_range=keeps)
        ).ran_on_gpu


@pytest.mark.parametrize("seed", range(40))
def test_a_watershed_whose_markers_tie_repeats_the_librarys_heap(seed, monkeypatch):
    if pytest.importorskip("skimage").__version__.startswith("0.24."):
        pytest.skip("this version's watershed is left alone")
    watershed, case = pytest.importorskip("skimage.segmentation").watershed, ArrayCase(seed)
    shape = case.pick((41, 57), (9, 11, 13))
    markers = (case.random.integers(1, 99, shape) * (case.random.random(shape) < 0.05)).astype(case.pick(*INTEGERS))
    relief = case.random.integers(0, case.pick(1, 3, 9), shape) * case.pick(1, -0.5)
    options = case.some(connectivity=2, mask=case.random.random(shape) < 0.9, watershed_line=len(shape) == 2)
    floods, flood = [], cf._native.flood_as_skimage
    monkeypatch.setattr(cf._native, "flood_as_skimage", lambda *args: floods.append(flood(*args)))
    assert "markers of equal height" in compare(lambda: watershed(relief, markers, **options)).detail
    assert len(floods) == 1


def test_dead_arrays_lend_their_memory_to_new_ones_which_are_zero():
    script = f"""{PREAMBLE}
import threading, resource
ndi.median_filter(x, 3)
def churn():
    for length in (40 << 20, 39 << 20, 40 << 20):
        for make in (np.empty, np.zeros):
            array = make(length, "u1")
            print(int(array.max()), array.flags.owndata, end=" ")
            array[:] = 7
            del array
    faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(20):
        np.ones(39 << 20, "u1")
    print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - faults < 200, end=" ")
    grown = np.ones(39 << 20, "u1")
    grown.resize(90 << 20)
    print(grown.sum() == 39 << 20)
thread = threading.Thread(target=churn)
thread.start()
thread.join()
"""
    assert run(script, device="gpu").stdout.split() == ["0", "True"] * 6 + ["True"] * 2


@pytest.fixture
def nibabel(monkeypatch):
    for name, value in {"_LEAST_READ": 1000, "_LEAST_WRITTEN": 30_000, "_MOST_PENDING": 200_000}.items():
        monkeypatch.setattr(_nibabel, name, value)
    monkeypatch.setattr(_slabs, "LEAST_PIXELS", 100)
    monkeypatch.setattr(_slabs, "_SLAB_PIXELS", 1000)
    return pytest.importorskip("nibabel")


@pytest.mark.parametrize("name", ["a.nii.gz", "a.img.gz", "a.mgz"])
@pytest.mark.parametrize("dtype", ["float32", "int16"])
def test_nibabel_writes_and_reads_the_same_bytes(nibabel, name, dtype, monkeypatch):
    image = nibabel.Nifti1Image(IMAGE, np.diag([1, 2, 3, 1]), dtype=dtype)
    nibabel.save(image, name)
    theirs, expected = Path(name).read_bytes(), np.asarray(nibabel.load(name).dataobj)
    turned = []
    monkeypatch.setattr(_nibabel, "copy_into", lambda *arrays: turned.append(1) or _slabs.copy_into(*arrays))
    with accelerator():
        nibabel.save(image, name)
        assert turned
        loaded = nibabel.load(name)
        part = loaded.dataobj[3:9, 4]
        monkeypatch.setattr(gzip.GzipFile, "readinto", None)
        actual = np.asarray(loaded.dataobj)
    ours = Path(name).read_bytes()
    assert ours != theirs and zlib.decompress(ours, 31) == gzip.decompress(theirs) and ours[:10] == theirs[:10]
    np.testing.assert_array_equal(actual, expected, strict=True)
    np.testing.assert_array_equal(part, expected[3:9, 4])
    assert actual.flags.f_contiguous and actual.flags.writeable


def test_a_flush_between_our_blocks_and_zlibs(nibabel):
    parts = [b"abc" * 99, IMAGE.tobytes(), b"abc" * 99]
    with accelerator(), nibabel.openers.Opener("a.gz", "wb") as file:
        for part in parts:
            file.write(part)
            file.fobj.flush()
    assert zlib.decompress(Path("a.gz").read_bytes(), 31) == b"".join(parts)


@pytest.mark.parametrize("damage", [lambda data: data[:-5000], lambda data: data[:-8] + bytes(8)])
def test_nibabel_judges_a_damaged_file(nibabel, damage):
    nibabel.save(nibabel.Nifti1Image(IMAGE, np.eye(4)), "a.nii.gz")
    Path("a.nii.gz").write_bytes(damage(Path("a.nii.gz").read_bytes()))
    compare(lambda: nibabel.load("a.nii.gz").get_fdata())


@pytest.mark.parametrize("spare", [20 << 20, 900 << 20])
def test_beside_a_network_that_fills_the_card(spare):
    if not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("PyTorch has no card")
    script = f"""{PREAMBLE}
import torch, cudafilters
x = np.tile(x, (8, 8, 6))
def work(_=None):
    return float(ndi.gaussian_filter(x, 1).sum()), cudafilters.last_run()
weight = torch.ones(1, device="cuda")
filling = torch.empty(torch.cuda.mem_get_info()[0] - {spare}, dtype=torch.uint8, device="cuda")
loader = torch.utils.data.DataLoader(range(2), None, num_workers=2, collate_fn=work, multiprocessing_context="fork")
results = [*loader, work(), work()]
print(*{{total for total, _ in results}}, int(weight), bool(results[-1][1] and results[-1][1].ran_on_gpu))
"""
    expected = ndi.gaussian_filter(np.tile(np.random.default_rng(0).random((40, 50, 60)), (8, 8, 6)), 1).sum()
    total, weight, ran_on_gpu = run(script).stdout.split()
    assert (float(total), weight) == (expected, "1")
    assert ran_on_gpu == "True" or spare < 100 << 20
