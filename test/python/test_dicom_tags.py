"""DICOM files as pydicom writes and reads them."""

import os
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, copy, median, speckle, warn
from command import refuse, succeed

pydicom = pytest.importorskip("pydicom", minversion="3")
nrrd = pytest.importorskip("nrrd")
uid = pydicom.uid

PIXELS = speckle((4, 6, 8), "uint16", 3000)


def tags_of(**values):
    dataset = pydicom.Dataset()
    dataset.update(values)
    return dataset


def make(pixels, colors="MONOCHROME2", bits=None, kind=uid.CTImageStorage, **tags):
    dataset = tags_of(SOPClassUID=kind, SeriesInstanceUID="2.25.7", StudyInstanceUID="2.25.6", PatientID="phantom")
    dataset.set_pixel_data(pixels, colors, bits or 8 * pixels.itemsize)
    dataset.update(tags)
    return dataset


def make_slice(z, shift=0, **tags):
    place = {"ImagePositionPatient": [5, 6 + shift * z, 2.5 * z], "ImageOrientationPatient": [1, 0, 0, 0, 1, 0]}
    return make(PIXELS[z], **place | {"PixelSpacing": [0.5, 0.25], "RescaleSlope": 1, "RescaleIntercept": -1024} | tags)


def make_frames(heights, slopes=(1, 1, 1, 1), times=(1, 1, 1, 1)):
    frames = [
        tags_of(
            PlanePositionSequence=[tags_of(ImagePositionPatient=[5, 6, height])],
            PixelValueTransformationSequence=[tags_of(RescaleSlope=slope, RescaleIntercept=-10)],
            FrameContentSequence=[tags_of(DimensionIndexValues=[time, 1])],
        )
        for height, slope, time in zip(heights, slopes, times, strict=True)
    ]
    shared = [tags_of(PixelMeasuresSequence=[tags_of(PixelSpacing=[0.5, 0.25])])]
    groups = {"PerFrameFunctionalGroupsSequence": frames, "SharedFunctionalGroupsSequence": shared}
    return make(PIXELS, kind=uid.EnhancedMRImageStorage, **groups)


def save(dataset, name="in.dcm"):
    Path(name).parent.mkdir(exist_ok=True)
    pydicom.dcmwrite(name, dataset, enforce_file_format=True)


def read_nrrd(name="out.nrrd"):
    return nrrd.read(name, index_order="C")[0]


def changed_tags(first, second):
    before, after = pydicom.dcmread(first), pydicom.dcmread(second)
    return {
        (after if tag in after else before)[tag].keyword
        for tag in {*before.keys(), *after.keys()}
        if before.get(tag) != after.get(tag)
    }


NEW = {"SOPInstanceUID", "SeriesInstanceUID", "PixelData"}


@pytest.mark.parametrize(
    "syntax", ["ExplicitVRLittleEndian", "ImplicitVRLittleEndian", "DeflatedExplicitVRLittleEndian", "RLELossless"]
)
def test_every_tag_survives_with_new_uids(syntax):
    dataset = make_slice(1, ImageType=["ORIGINAL", "PRIMARY", "AXIAL"], KVP=80)
    dataset.ReferencedImageSequence = [tags_of(ReferencedSOPInstanceUID="2.25.9")]
    dataset.private_block(0x0029, "A maker", create=True).add_new(1, "LO", "private")
    if syntax == "RLELossless":
        dataset.compress(uid.RLELossless)
    dataset.file_meta.TransferSyntaxUID = getattr(uid, syntax)
    save(dataset)
    succeed("median", "in.dcm", "out.dcm")
    result = pydicom.dcmread("out.dcm")
    assert_same(result.pixel_array, median(PIXELS[1]))
    assert changed_tags("in.dcm", "out.dcm") == NEW | {"ImageType"}
    assert result.ImageType == ["DERIVED", "PRIMARY", "AXIAL"]
    assert result.file_meta.MediaStorageSOPInstanceUID == result.SOPInstanceUID


def test_the_stored_range_follows_the_result():
    dataset = make_slice(0, bits=12)
    dataset.add_new("LargestImagePixelValue", "US", 4095)
    save(dataset)
    nrrd.write("kernel.nrrd", np.full((1, 1), 3.0))
    refuse("convolve", "in.dcm", "out.dcm", "--kernel", "kernel.nrrd", saying="--type")
    succeed("convolve", "in.dcm", "out.dcm", "--kernel", "kernel.nrrd", "--type", "int16")
    result, expected = pydicom.dcmread("out.dcm"), 3 * (PIXELS[0].astype(int) - 1024) + 1024
    assert_same(result.pixel_array, expected.astype("int16"))
    assert (result.BitsStored, result.LargestImagePixelValue) == (16, expected.max())

    save(make_slice(0))
    nrrd.write("kernel.nrrd", np.full((1, 1), 99.0))
    succeed("convolve", "in.dcm", "out.dcm", "--kernel", "kernel.nrrd", "--type", "int16")
    result, expected = pydicom.dcmread("out.dcm"), np.clip(99 * (PIXELS[0].astype(int) - 1024), -32768, 32767)
    slope = float(result.RescaleSlope)
    assert np.abs(result.pixel_array * slope + float(result.RescaleIntercept) - expected).max() <= slope / 2


def test_frames_are_placed_and_scaled_one_by_one():
    slopes = np.array([1, 0.5, 2, 4])
    save(make_frames([4, 0, 6, 2], slopes.tolist()))
    copy("in.dcm", "out.nrrd")
    assert_same(read_nrrd(), (PIXELS * slopes[:, None, None] - 10)[[1, 3, 0, 2]])
    header = nrrd.read_header("out.nrrd")
    assert (header["space origin"].tolist(), np.diag(header["space directions"]).tolist()) == (
        [5, 6, 0],
        [0.25, 0.5, 2],
    )
    copy("in.dcm", "out.dcm")
    assert changed_tags("in.dcm", "out.dcm") == NEW - {"PixelData"}


def test_time_points_and_films_are_filtered_apart():
    save(make_frames([0, 0, 2, 2], times=[2, 1, 1, 2]))
    succeed("median", "in.dcm", "out.dcm")
    result = pydicom.dcmread("out.dcm").pixel_array
    for volume in ([1, 2], [0, 3]):
        assert_same(result[volume], median(PIXELS[volume]))

    save(make(PIXELS, kind=uid.XRayAngiographicImageStorage, FrameTime=40, FrameIncrementPointer=0x00181063))
    succeed("median", "in.dcm", "out.dcm")
    assert_same(pydicom.dcmread("out.dcm").pixel_array, median(PIXELS, 0, 1, 1))

    save(make_frames([0, 0, 2, 4]))
    refuse("median", "in.dcm", "out.dcm", saying="share a position")


@pytest.mark.parametrize(("dtype", "bits"), [("uint32", 24), ("int32", 20), ("int16", 12)])
def test_unused_bits_are_ignored(dtype, bits):
    pixels = speckle((6, 8), dtype, 2 ** (bits - 1)) - (500 if dtype[0] == "i" else 0)
    dataset = make(np.zeros((6, 8), "uint16"), BitsAllocated=8 * pixels.itemsize, BitsStored=bits, HighBit=bits - 1)
    dataset.PixelRepresentation, dataset.PixelData = int(dtype[0] == "i"), (pixels ^ 1 << bits).tobytes()
    save(dataset)
    copy("in.dcm", "out.nrrd")
    assert_same(read_nrrd()[0], pixels)


@pytest.mark.parametrize("layout", ["planes", "runs", "luminance"])
def test_colours(layout):
    pixels = speckle(
        (2, 6, 8, 3), "uint8" if layout == "luminance" else "uint16", 250 if layout == "luminance" else 60000
    )
    dataset = make(pixels, "YBR_FULL" if layout == "luminance" else "RGB")
    if layout == "planes":
        dataset.PlanarConfiguration, dataset.PixelData = 1, np.moveaxis(pixels, 3, 1).tobytes()
    if layout == "runs":
        dataset.compress(uid.RLELossless)
    save(dataset)
    copy("in.dcm", "out.dcm")
    assert_same(pydicom.dcmread("out.dcm").pixel_array, pydicom.dcmread("in.dcm").pixel_array)


def test_a_palette_becomes_colours_unless_the_filter_is_binary():
    indices, table = speckle((6, 8), "uint8", 3), speckle((3, 256), "uint16", 256) * 257
    dataset = make(indices, "PALETTE COLOR")
    for number, entries in enumerate(table):
        dataset.add_new(0x00281101 + number, "US", [256, 0, 16])
        dataset.add_new(0x00281201 + number, "OW", entries.tobytes())
    save(dataset)
    copy("in.dcm", "out.dcm")
    assert_same(pydicom.dcmread("out.dcm").pixel_array, table.T[indices].astype("uint8"))
    succeed("dilate", "in.dcm", "out.dcm", "--binary", "2")
    assert changed_tags("in.dcm", "out.dcm") == NEW


def test_zero_that_is_white():
    save(make(PIXELS[0], "MONOCHROME1", 12))
    copy("in.dcm", "out.dcm")
    assert changed_tags("in.dcm", "out.dcm") == NEW - {"PixelData"}
    warn("median", "in.dcm", "out.nrrd", "--radius", "0", saying="inverted")
    assert_same(read_nrrd()[0], 4095 - PIXELS[0])


def test_a_preamble_of_tiff_neither_misleads_nor_stays():
    dataset = make_slice(0)
    dataset.preamble = b"II*\0\x08\0\0\0".ljust(128, b"\0")
    save(dataset, "no extension")
    copy("no extension", "out.dcm")
    assert not any(pydicom.dcmread("out.dcm").preamble)


def test_missing_pixels_are_refused():
    for dataset in (make_slice(0), make_frames([0, 1, 2, 3])):
        dataset.PixelData = dataset.PixelData[:-16]
        save(dataset)
        refuse("median", "in.dcm", "out.nrrd", saying="cut short")


def test_surplus_frames_are_refused():
    save(make(PIXELS, NumberOfFrames=3))
    refuse("median", "in.dcm", "out.nrrd", saying="more frames")


def save_series(**tags):
    for z in range(4):
        save(make_slice(z, **tags), f"scan/{3 - z}.dcm")


def test_a_series_stays_a_series():
    save_series()
    succeed("median", "scan", "clean", "--dicom-series")
    results = [pydicom.dcmread(f"clean/{3 - z}.dcm") for z in range(4)]
    assert_same(np.stack([each.pixel_array for each in results]), median(PIXELS))
    assert changed_tags("scan/2.dcm", "clean/2.dcm") == NEW
    assert [len({each.get(tag) for each in results}) for tag in ("SeriesInstanceUID", "SOPInstanceUID")] == [1, 4]
    refuse("median", "scan", "scan", "--dicom-series", saying="not an empty folder")

    succeed("median", *(f"scan/{name}" for name in os.listdir("scan")), "apart/", "--extension", ".dcm")
    assert len({pydicom.dcmread(path).SeriesInstanceUID for path in Path("apart").iterdir()}) == 1


def test_a_slices_slope_grows_to_hold_its_neighbours_values():
    slopes = np.array([0.001, 1.5, 0.002, 0.25])
    for z, slope in enumerate(slopes):
        save(make_slice(z, RescaleSlope=slope, RescaleIntercept=0), f"scan/{z}.dcm")
    succeed("median", "scan", "clean", "--radius", "0,0,1", "--dicom-series")
    for z, expected in enumerate(median(PIXELS * slopes[:, None, None], 1, 0, 0)):
        result = pydicom.dcmread(f"clean/{z}.dcm")
        np.testing.assert_allclose(result.pixel_array * result.RescaleSlope, expected, atol=0.51 * result.RescaleSlope)
        assert (result.RescaleSlope > slopes[z]) == (z == 2)


def test_a_tilted_gantry_gives_a_sheared_axis():
    save_series(shift=0.5)
    copy("scan", "out.nrrd")
    np.testing.assert_allclose(nrrd.read_header("out.nrrd")["space directions"][2], [0, 0.5, 2.5])


def test_a_series_that_is_no_stack_or_too_large_is_refused():
    save_series()
    refuse("median", "scan", "out.mha", "--host-memory-limit", "1K", saying="do not fit")
    save(make_slice(0, PixelSpacing=[0.6, 0.25]), "scan/3.dcm")
    refuse("median", "scan", "out.nrrd", saying="pixel spacing")


@pytest.mark.parametrize("syntax", [uid.ImplicitVRLittleEndian, uid.ExplicitVRLittleEndian])
@pytest.mark.parametrize("origin", ["ORIGINAL", "MIXED"])
def test_frames_are_derived_as_their_image_is(origin, syntax):
    dataset = make_frames([0, 2, 4, 6])
    dataset.file_meta.TransferSyntaxUID = syntax
    dataset.ImageType = [origin, "PRIMARY", "T1", "NONE"]
    for frame in dataset.PerFrameFunctionalGroupsSequence:
        frame.MRImageFrameTypeSequence = [tags_of(FrameType=["ORIGINAL", "PRIMARY", "T1", "NONE"])]
    save(dataset)
    copy("in.dcm", "out.dcm")
    result = pydicom.dcmread("out.dcm")
    assert result.ImageType == ["DERIVED", "PRIMARY", "T1", "NONE"]
    for frame in dataset.PerFrameFunctionalGroupsSequence:
        frame.MRImageFrameTypeSequence[0].FrameType[0] = "DERIVED"
    assert result.PerFrameFunctionalGroupsSequence == dataset.PerFrameFunctionalGroupsSequence


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_a_new_volume_has_the_tags_that_its_class_requires(dtype):
    nrrd.write("in.nrrd", PIXELS.astype(dtype), index_order="C")
    copy("in.nrrd", "out.dcm")
    result = pydicom.dcmread("out.dcm")
    assert_same(result.pixel_array, PIXELS.astype(dtype))
    for name in [
        "ContentDate",
        "ContentTime",
        "ConversionType",
        "InstanceNumber",
        "BurnedInAnnotation",
        "PresentationLUTShape",
    ]:
        assert result.get(name), name
    assert all(name in result for name in ("Laterality", "PatientOrientation", "PositionReferenceIndicator"))
