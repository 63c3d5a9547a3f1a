"""`measure` and `compare`, as commands and as functions."""

import csv
import io
import json
from pathlib import Path

import dask.array as da
import numpy as np
import pytest
from command import refuse, succeed
from random_cases import each_case
from volumes import sitk

import cudafilters as cf

DEVICES = ["gpu", "cpu"]


def cubes():
    labels = np.zeros((8, 12, 16), "uint8")
    labels[1:3, 2:6, 3:9], labels[5:7, 7:10, 10:12] = 1, 5
    return labels


def save(pixels, name, spacing=(0.5, 1, 2), **keys):
    image = sitk.GetImageFromArray(pixels, isVector=pixels.ndim > 3 and ".seg" in name)
    image.SetSpacing((*spacing, 1)[: image.GetDimension()])
    for key, value in keys.items():
        image.SetMetaData(key, value)
    sitk.WriteImage(image, name)
    return name


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def segments(*named):
    fields = ("Name", "LabelValue", "Layer")
    keys = {
        f"Segment{n}_{key}": str(value) for n, each in enumerate(named) for key, value in zip(fields, each, strict=True)
    }
    return keys | {f"Segment{number}_ID": f"s{number}" for number in range(len(named))}


@pytest.mark.parametrize("device", DEVICES)
def test_measure_has_simpleitks_numbers(device):
    def check(case):
        labels, image = case.labels(case.pick("uint8", "uint16")), case.grey(case.pick("int16", "float32"))
        table, process = cf.measure(labels, image, device=device), sitk.LabelIntensityStatisticsImageFilter()
        process.Execute(labels, image)
        assert table["label"].tolist() == list(process.GetLabels())
        names = {
            "voxels": "NumberOfPixels",
            "volume": "PhysicalSize",
            "std": "StandardDeviation",
            "surface": "Perimeter",
        }
        names |= {"min": "Minimum", "max": "Maximum"}
        for column in ("mean", "sum", "roundness", "elongation", "flatness", *names):
            getter = getattr(process, "Get" + names.get(column, column.title()))
            assert table[column].tolist() == list(map(getter, process.GetLabels())), column
        for axis, letter in enumerate("xyz"[: case.dimension]):
            assert table[f"centroid_{letter}"].tolist() == [process.GetCentroid(n)[axis] for n in process.GetLabels()]
            assert table[f"box_start_{letter}"].tolist() == [process.GetRegion(n)[axis] for n in process.GetLabels()]

    each_case(8, check)


def surface_points(mask, spacing):
    padded = np.pad(mask, 1)
    inner = np.all([np.roll(padded, step, axis) for axis in range(mask.ndim) for step in (-1, 1)], 0)
    return (np.argwhere(padded & ~inner) - 1) * spacing[::-1]


@pytest.mark.parametrize("device", DEVICES)
def test_compare_has_itks_numbers_and_the_distances_of_all_pairs(device):
    def check(case):
        pixels = [np.digitize(case.waves(), (-0.2, 0.1, 0.5)).astype("uint8") for _ in range(2)]
        a, b = map(case.place, pixels)
        table, overlap = cf.compare(a, b, device=device), sitk.LabelOverlapMeasuresImageFilter()
        overlap.Execute(a, b)
        assert table["label"].tolist() == sorted(set(np.unique(pixels).tolist()) - {0})
        for row, label in enumerate(table["label"].tolist()):
            assert table["dice"][row] == overlap.GetDiceCoefficient(label)
            if not all((each == label).any() for each in pixels):
                assert np.isnan(table["hausdorff"][row]) and "empty" in table["note"][row]
                continue
            (hausdorff := sitk.HausdorffDistanceImageFilter()).Execute(a == label, b == label)
            assert table["hausdorff"][row] == hausdorff.GetHausdorffDistance()
            first, second = (surface_points(each == label, np.array(case.spacing)) for each in pixels)
            apart = np.linalg.norm(first[:, None] - second, axis=-1)
            pooled = np.concatenate([apart.min(0), apart.min(1)])
            assert [table["hd95"][row], table["mean_distance"][row]] == pytest.approx(
                [np.percentile(pooled, 95), pooled.mean()]
            )

    each_case(8, check)


def test_the_command_writes_csv_and_json():
    labels, image = save(cubes(), "labels.nii.gz"), save(cubes() * np.float32(0.1), "image.mha")
    text = succeed("measure", labels, "--image", image)
    assert text.startswith("label,voxels,volume,mean,")
    first, second = rows_of(text)
    assert (first["label"], first["voxels"], first["volume"], first["unit"]) == ("1", "48", "48.0", "mm")
    assert (float(second["mean"]), second["box_start_x"], second["box_size_y"]) == (0.5, "10", "3")
    assert "measure ran on gpu" in succeed("measure", labels, "--image", image, "--output", "table.json")
    table = cf.measure(cf.read(labels), cf.read(image))
    assert json.loads(Path("table.json").read_text()) == [{name: table[name][n] for name in table} for n in range(2)]
    assert succeed("compare", labels, labels).startswith("label,dice,hausdorff,hd95,mean_distance,")


def test_an_empty_label_says_so():
    a, b = save(cubes(), "a.nrrd"), save(cubes() % 5, "b.nrrd")
    rows = rows_of(succeed("compare", a, b, "--only", "1,5,7"))
    assert [(row["dice"], row["hd95"], row["note"]) for row in rows] == [
        ("1.0", "0.0", ""),
        ("0.0", "", "empty in B"),
        ("", "", "empty in both"),
    ]
    (row,) = rows_of(succeed("measure", a, "--image", a, "--only", "7"))
    assert (row["voxels"], row["volume"], row["mean"], row["centroid_x"], row["note"]) == ("0", "0.0", "", "", "empty")
    assert rows_of(succeed("measure", save(cubes() * 0, "none.nrrd"), "--image", a)) == []


def test_names_stay_text_and_layers_get_rows():
    named = ('=HYPERLINK("x")', 1, 0), ("liver, left", 5, 0), ("lesion \u00e9", 1, 1), ("unseen", 2, 1)
    path = save(np.stack([cubes(), cubes() // 5], -1), "s.seg.nrrd", **segments(*named))
    rows = [(row["layer"], row["label"], row["voxels"], row["name"]) for row in rows_of(succeed("measure", path))]
    assert rows == [
        ("0", "1", "48", "'" + named[0][0]),
        ("0", "5", "12", named[1][0]),
        ("1", "1", "12", named[2][0]),
        ("1", "2", "0", "unseen"),
    ]
    succeed("measure", path, "--output", "t.json")
    names = [name for name, _, _ in named]
    assert [row["name"] for row in json.loads(Path("t.json").read_text("utf-8"))] == names
    assert cf.measure(cf.read(path))["name"].tolist() == names


def test_a_series_and_real_labels():
    labels, series = save(cubes().astype("f"), "l.nii"), save(np.stack([cubes(), cubes() * 2]), "series.nii")
    rows = rows_of(succeed("measure", labels, "--image", series))
    assert [(row["frame"], row["label"], row["mean"]) for row in rows] == [
        ("0", "1", "1.0"),
        ("0", "5", "5.0"),
        ("1", "1", "2.0"),
        ("1", "5", "10.0"),
    ]


def test_bad_input_is_refused():
    labels = save(cubes(), "labels.nrrd")
    refuse("measure", save(cubes() / 2, "half.nrrd"), "--output", "t.csv", saying="whole numbers")
    refuse("measure", labels, "--image", save(cubes(), "other.nrrd", (1, 1, 1)), saying="does not lie on")
    refuse("compare", labels, save(cubes()[1:], "short.nrrd"), saying="does not lie on")
    refuse("measure", labels, "--output", labels, saying=".csv or .json")
    refuse("measure", labels, "--only", "1.5", saying="--only")
    with pytest.raises(ValueError, match="resample one"):
        cf.compare(cubes(), cubes()[1:])


def test_arrays_masks_and_huge_labels():
    table = cf.measure(cubes() > 0, spacing=(2, 1, 0.25))
    assert (table["voxels"].tolist(), table["volume"].tolist(), table["label"].dtype) == ([60], [30], np.int64)
    assert cf.measure(cubes().astype("uint64") * (2**61 + 1))["label"].tolist() == [2**61 + 1, 5 * (2**61 + 1)]


def test_chunks_give_the_whole_images_table():
    def check(case):
        labels, image = (sitk.GetArrayFromImage(each) for each in (case.labels("int16"), case.grey("float32")))
        chunks = [case.pick(size - 1, size // 2 + 1, size) for size in labels.shape[:-1]] + [labels.shape[-1] // 2]
        options = {"spacing": case.spacing, "only": case.pick((), (1, 300, 12345))}
        whole, table = cf.measure(labels, image, **options), cf.measure(da.from_array(labels, chunks), image, **options)
        assert list(table) == [name for name in whole if name not in ("surface", "roundness", "elongation", "flatness")]
        for name, values in table.items():
            assert values.dtype.kind == whole[name].dtype.kind
            assert values.tolist() == pytest.approx(whole[name].tolist(), rel=1e-9, abs=1e-6, nan_ok=True), name

    each_case(6, check)


def test_the_command_measures_a_store():
    pytest.importorskip("zarr")
    cf.write(da.from_array(cubes(), (4, 6, 5)), "labels.zarr", spacing=(2, 1, 0.5))
    rows = rows_of(succeed("measure", "labels.zarr", "--image", "labels.zarr", memory=8 << 30))
    assert [(row["label"], row["volume"], row["mean"]) for row in rows] == [("1", "48.0", "1.0"), ("5", "12.0", "5.0")]
