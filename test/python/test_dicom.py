"""Folders of DICOM files."""

from pathlib import Path

import pytest
from command import data, refuse, succeed
from volumes import assert_same_image, make_volume, sitk

VOLUME = make_volume((6, 12, 14))


def write_series(volume, number=1, title="Chest", slopes=None):
    """The files' names do not sort in the order of their slices."""
    Path("scan").mkdir(exist_ok=True)
    writer = sitk.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    direction = volume.GetDirection()
    for z in range(volume.GetDepth()):
        image = volume[:, :, z]
        tags = {
            "0008|0016": "1.2.840.10008.5.1.4.1.1.2",
            "0008|0018": f"2.25.{number}00{z}",
            "0008|0060": "CT",
            "0008|103e": title,
            "0020|000d": "2.25.99",
            "0020|000e": f"2.25.{number}",
            "0020|0032": "\\".join(f"{value:.6f}" for value in volume.TransformIndexToPhysicalPoint((0, 0, z))),
            "0020|0037": "\\".join(map(str, direction[0::3] + direction[1::3])),
            "0028|1052": "0",
            "0028|1053": "1",
        }
        for tag, value in tags.items():
            image.SetMetaData(tag, value)
        writer.SetFileName("slice.dcm")
        writer.Execute(image)
        content = Path("slice.dcm").read_bytes()
        if slopes:
            content = content.replace(
                b"\x28\x00\x53\x10\x02\x00\x00\x001 ", b"\x28\x00\x53\x10\x02\x00\x00\x00" + slopes[z]
            )
        Path(f"scan/{number}-{z * 5 % 6}").write_bytes(content)


def test_a_real_series_equals_its_volume():
    succeed("median", data("dicom/ct_head"), "out/")
    series = sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(data("dicom/ct_head"))))
    assert_same_image("out/ct_head.nrrd", sitk.Median(series))


def test_an_oblique_series_among_other_files():
    write_series(VOLUME)
    Path("scan/README.txt").write_text("Notes")
    succeed("median", "scan/", "out.nrrd")
    assert_same_image("out.nrrd", sitk.Median(VOLUME))


def test_several_series_are_listed_and_can_be_chosen():
    write_series(VOLUME)
    write_series(VOLUME[:, :, :4] + 1, 2, "Head")
    refuse("mean", "scan", "out.nrrd", saying=["--series", '1 (CT "Chest", 6 files', '2 (CT "Head", 4 files'])
    refuse("mean", "scan", "out.nrrd", "--series", "3", saying="--series")
    for choice in ("2", "2.25.2"):
        succeed("mean", "scan", "out.nrrd", "--series", choice)
        assert_same_image("out.nrrd", sitk.Mean(VOLUME[:, :, :4] + 1))


def test_slices_with_different_rescaling_lose_nothing():
    write_series(VOLUME, slopes=[b"1 ", b".5", b"1 ", b"1 ", b"9 ", b"1 "])
    succeed("median", "scan", "out.nrrd", "--radius", "0")
    expected = sitk.GetArrayFromImage(VOLUME) * [[[slope]] for slope in (1, 0.5, 1, 1, 9, 1)]
    assert_same_image("out.nrrd", sitk.GetImageFromArray(expected), geometry=False)


def test_slices_at_one_position_are_refused():
    write_series(VOLUME)
    Path("scan/copy").write_bytes(Path("scan/1-4").read_bytes())
    refuse("median", "scan", "out.nrrd", saying="share a position")


@pytest.mark.parametrize("name", ["1-0", "1-4"])
def test_a_slice_cut_short_is_named(name):
    write_series(VOLUME)
    whole = Path("scan", name).read_bytes()
    for length in range(132, len(whole), 37):
        Path("scan", name).write_bytes(whole[:length])
        refuse("median", "scan", "out.nrrd", saying=name)
