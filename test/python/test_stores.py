"""OME-Zarr in and out of the command. ome-zarr's own writer and reader are the other side."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from cases import assert_same, random_image
from command import refuse, run, succeed

import cudafilters as cf

zarr = pytest.importorskip("zarr")
distributed = pytest.importorskip("distributed")
tifffile = pytest.importorskip("tifffile")
writer = pytest.importorskip("ome_zarr.writer")
reader = pytest.importorskip("ome_zarr.reader")
parse_url = pytest.importorskip("ome_zarr.io").parse_url

PIXELS = cf.gaussian(random_image((2, 12, 33, 40), "uint16") * 9, (0, 1, 1, 1), device="cpu")
AXES = [{"name": "c", "type": "channel"}, *({"name": name, "type": "space", "unit": "micrometer"} for name in "zyx")]
TRANSFORMS = [
    [{"type": "scale", "scale": [1, 2, 0.5 * step, 0.5 * step]}, {"type": "translation", "translation": [0, 7, 8, 9]}]
    for step in (1, 2)
]
SEGMENT = "threshold --lower 580 then fill-holes then components then islands --min-size 2um3"


def write_store(name="in.zarr", zarr_format=3):
    group = zarr.open_group(name, mode="w", zarr_format=zarr_format)
    for level, pixels in enumerate((PIXELS, PIXELS[..., 1::2, 1::2])):
        group.create_array(str(level), data=pixels, chunks=(1, 6, 16, 16))
    datasets = [{"path": str(level), "coordinateTransformations": each} for level, each in enumerate(TRANSFORMS)]
    omero = {"channels": [{"label": label, "color": "FF0000"} for label in ("actin", "dapi")]}
    writer.write_multiscales_metadata(group, datasets, axes=AXES, name="cells", metadata={"omero": omero})
    group.attrs["lab"] = "notes"


def open_store(name):
    node = next(iter(reader.Reader(parse_url(name))()))
    return [level.compute(scheduler="synchronous") for level in node.data], node.metadata


def segmented():
    labels = cf.components(cf.fill_holes(cf.threshold(PIXELS[1], 580)))
    return cf.islands(labels, min_size=4)


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        yield cluster


@pytest.mark.parametrize("zarr_format", [2, 3])
def test_axes_units_and_the_pyramid_stay(zarr_format, cluster):
    write_store(zarr_format=zarr_format)
    printed = succeed(
        "median", "in.zarr", "out.zarr/", "--radius", "1um,1um,0", "--scheduler", cluster.scheduler_address
    )
    assert "ran on gpu" in printed and "2 workers" in printed
    (full, half), metadata = open_store("out.zarr")
    assert_same(full, cf.median(PIXELS, (0, 0, 2, 2)))
    assert_same(half, np.rint(full[:, :, :32].reshape(2, 12, 16, 2, 20, 2).mean((3, 5))).astype("uint16"))
    assert (metadata["axes"], metadata["coordinateTransformations"]) == (AXES, TRANSFORMS)
    assert (metadata["name"], metadata["channel_names"]) == ("cells", ["actin", "dapi"])
    out = zarr.open_group("out.zarr", mode="r")
    assert (out.metadata.zarr_format, out.attrs["lab"], out["0"].chunks) == (zarr_format, "notes", (1, 6, 16, 16))
    assert sorted(os.listdir()) == ["in.zarr", "out.zarr"]


def test_a_segmentation_on_a_local_cluster():
    write_store()
    printed = succeed("chain", "in.zarr", "out.zarr", "--channel", 1, *SEGMENT.split(), memory=8 << 30)
    (full, half), metadata = open_store("out.zarr")
    assert_same(full[0], expected := segmented())
    assert_same(half, full[..., 1::2, 1::2])
    assert f"objects: {len(np.unique(expected)) - 1}\nremoved objects" in printed and "1 worker" in printed
    assert metadata["coordinateTransformations"] == TRANSFORMS and cf.read("out.zarr").holds_labels


def test_a_new_grid_moves_every_level():
    write_store()
    image = cf.read("in.zarr")
    cf.write(cf.resample(cf.crop(image, (4, 2, 1, 32, 28, 10)), ("1um", "1um", "1px")), "out.zarr")
    (full, half), metadata = open_store("out.zarr")
    assert_same(full, np.stack([cf.resample(each[1:11, 2:30, 4:36], (1, 2, 2)) for each in PIXELS]))
    assert half.shape == (2, 10, 7, 8)
    for step, (scale, translation) in enumerate(metadata["coordinateTransformations"], 1):
        assert (scale["scale"], translation["translation"]) == ([1, 2, step, step], [0, 9, 9, 11])


def test_from_and_to_other_formats():
    pixels = random_image((3, 2, 40, 600), "uint16")
    tifffile.imwrite(
        "in.tif", pixels, imagej=True, resolution=(2, 2), metadata={"axes": "ZCYX", "spacing": 2, "unit": "um"}
    )
    succeed("convert", "in.tif", "in.ome.zarr")
    (full, half), metadata = open_store("in.ome.zarr")
    assert_same(full, pixels.swapaxes(0, 1))
    assert metadata["axes"] == AXES and half.shape == (2, 3, 20, 300)
    assert "0.5 x 0.5 x 2 um" in succeed("info", "in.ome.zarr")
    succeed("convert", "in.ome.zarr", "out.tif", "--voxel-size", "250nm,250nm,1um")
    assert_same(tifffile.imread("out.tif"), pixels)
    assert (cf.read("out.tif").spacing, cf.read("out.tif").unit) == ((0.25, 0.25, 1), "um")


def test_a_filter_of_the_whole_image_says_so(cluster):
    write_store()
    words = (
        "chain",
        "in.zarr",
        "out.zarr",
        "--channel",
        1,
        "otsu",
        "then",
        "split",
        "--scheduler",
        cluster.scheduler_address,
    )
    refuse(*words, "--host-memory-limit", "10K", saying="split needs the whole image")
    result = run(*words)
    assert result.returncode == 0 and "warning: split needs the whole image" in result.stderr
    assert_same(open_store("out.zarr")[0][0][0], cf.split(cf.otsu(PIXELS[1]), spacing=(2, 0.5, 0.5)))


def start_writing(cluster):
    """Returns once some chunks are in the draft."""
    words = [
        "chain",
        "in.zarr",
        "out.zarr",
        "--channel",
        "1",
        *SEGMENT.split(),
        "then",
        "median",
        "--labels",
        "--radius",
        "0",
    ]
    process = subprocess.Popen(
        ["cudafilters", *words, "--scheduler", cluster.scheduler_address], stdout=subprocess.DEVNULL
    )
    while not any(Path().glob(".cudafilters-*/new/0/c/*")):
        assert process.poll() is None
        time.sleep(0.005)
    return process


def test_a_killed_worker_costs_no_pixels(cluster):
    write_store()
    process = start_writing(cluster)
    os.kill(cluster.workers[0].pid, signal.SIGKILL)
    assert process.wait() == 0
    assert_same(open_store("out.zarr")[0][0][0], segmented())


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_an_interrupted_run_leaves_the_old_store(number, cluster):
    write_store()
    write_store("out.zarr")
    process = start_writing(cluster)
    process.send_signal(number)
    assert process.wait() == 128 + number
    assert_same(open_store("out.zarr")[0][0], PIXELS)
    assert not any("multiscales" in path.read_text() for path in Path().glob(".cudafilters-*/**/zarr.json"))


def test_refusals():
    write_store()
    refuse("median", "missing.zarr", "out.zarr", saying="no such store")
    refuse("median", "in.zarr", "out.zarr", "--verify", saying="--verify")
    Path("notes.zarr").mkdir()
    Path("notes.zarr/thesis.txt").write_text("the only copy")
    refuse("convert", "in.zarr", "notes.zarr", saying="no image that could be replaced")
    zarr.open_group("in.zarr").create_group("labels")
    refuse("convert", "in.zarr", "in.zarr", saying="would delete 'labels'")
    with pytest.warns(UserWarning, match="does not keep the group 'labels'"):
        cf.write(cf.read("in.zarr"), "out.zarr")
    with pytest.raises(OSError, match="channel 2: it has 2"):
        cf.read("in.zarr", channel=2)
