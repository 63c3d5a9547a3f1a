"""Folders of DICOM files as scanners write them."""

import struct
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, copy, median, speckle
from command import refuse, succeed
from test_dicom_tags import make, pydicom, read_nrrd, save, tags_of, uid

nibabel = pytest.importorskip("nibabel")

SERIES = speckle((3, 7, 6, 8), "uint16", 3000)
AXIAL = {"ImageOrientationPatient": [1, 0, 0, 0, 1, 0], "PixelSpacing": [2, 3], "Modality": "MR"}


def save_slice(name, pixels, z, **tags):
    save(make(pixels, **AXIAL | {"ImagePositionPatient": [5, 6, round(z, 4)]} | tags), f"scan/{name}.dcm")


def csa_header(**fields):
    header = b"SV10\4\3\2\1" + struct.pack("<2I", len(fields), 77)
    for name, values in fields.items():
        header += struct.pack("<64si4s3i", name.encode(), len(values), b"DS", 3, len(values), 77)
        for text in (f"{value} \0".encode() for value in values):
            header += struct.pack("<4i", len(text), len(text), 77, len(text)) + text + bytes(-len(text) % 4)
    return header


def make_mosaic(volume, across, down, **tags):
    tiles = np.pad(volume, [(0, across * down - len(volume)), (0, 0), (0, 0)]).reshape(down, across, 6, 8)
    return make(tiles.swapaxes(1, 2).reshape(6 * down, -1), kind=uid.MRImageStorage, **AXIAL | tags)


def make_siemens_mosaic(volume, time, normal=1):
    tags = {"ImageType": ["ORIGINAL", "PRIMARY", "M", "MOSAIC"], "ImagePositionPatient": [-19, -6, 10]}
    dataset = make_mosaic(volume, 3, 3, SpacingBetweenSlices=4, AcquisitionNumber=time, RepetitionTime=2500, **tags)
    header = csa_header(EchoLinePosition=[], SliceNormalVector=[0, 0, normal], NumberOfImagesInMosaic=[len(volume)])
    dataset.private_block(0x29, "SIEMENS CSA HEADER", create=True).add_new(0x10, "OB", header)
    return dataset


@pytest.mark.parametrize("normal", [1, -1])
def test_mosaics_are_volumes_in_time_and_become_mosaics_again(normal):
    for time, volume in enumerate(SERIES):
        save(make_siemens_mosaic(volume, time, normal), f"scan/{9 - time}.dcm")
    copy("scan", "out.nii")
    result = nibabel.load("out.nii")
    assert_same(np.asarray(result.dataobj).T, SERIES[:, ::normal])
    assert result.header.get_zooms() == (3, 2, 4, 2.5)
    assert result.affine[:3, 3].tolist() == [-5, -6, 10 if normal > 0 else -14]

    succeed("median", "scan", "clean", "--dicom-series")
    assert_same(pydicom.dcmread("clean/8.dcm").pixel_array, make_siemens_mosaic(median(SERIES[1]), 1).pixel_array)


def test_a_mosaic_without_its_header_is_refused():
    dataset = make_siemens_mosaic(SERIES[0], 1)
    dataset.remove_private_tags()
    save(dataset)
    refuse("median", "in.dcm", "out.nrrd", saying="mosaic")


def test_a_grid_of_united_imaging_is_a_volume():
    dataset = make_mosaic(SERIES[0, :5], 3, 2)
    tiles = [tags_of(ImagePositionPatient=[1, 2, 3 * z]) for z in range(5)]
    dataset.private_block(0x65, "Image Private Header", create=True).add_new(0x51, "SQ", tiles)
    save(dataset)
    copy("in.dcm", "out.nrrd")
    assert_same(read_nrrd(), SERIES[0, :5])


@pytest.mark.parametrize(
    "tags_at",
    [
        lambda time: {"InstanceNumber": 9 + time},
        lambda time: {"TemporalPositionIdentifier": time, "InstanceNumber": 9 - time},
        lambda time: {"AcquisitionNumber": time, "SequenceName": f"ep_b{9 - time}"},
        lambda time: {"AcquisitionTime": ["095959.5", "100000.5", "100001.5"][time]},
        lambda time: {"EchoTime": 5 + 4 * time, "InstanceNumber": 1},
    ],
)
def test_files_that_share_their_positions_are_a_series(tags_at):
    for time, z in np.ndindex(3, 7):
        save_slice(f"{z}-{(time + z) % 3}", SERIES[time, z], 2 * z, **tags_at(time))
    succeed("median", "scan", "out.nrrd")
    assert_same(read_nrrd(), median(SERIES, 0, 1, 1, 1))
    Path("scan/4-1.dcm").unlink()
    refuse("median", "scan", "out.nrrd", saying=["missing", "2 at 8 mm"])


def test_philips_diffusion_goes_in_the_order_of_its_scan():
    for time, z in np.ndindex(3, 7):
        dataset = make(SERIES[time, z], **AXIAL, ImagePositionPatient=[0, 0, z], InstanceNumber=(time + z) % 3)
        dataset.private_block(0x2005, "Philips MR Imaging DD 005", create=True).add_new(0x12, "IS", 3 - time)
        dataset.private_block(0x2005, "Philips MR Imaging DD 006", create=True).add_new(0x96, "IS", 1 + time)
        save(dataset, f"scan/{z}-{time}.dcm")
    copy("scan", "out.nrrd")
    assert_same(read_nrrd(), SERIES)


def test_thickness_splits_only_stacks_that_lie_in_each_other():
    for z in range(7):
        save_slice(z, SERIES[0, z], 2 * z, SliceThickness=2 + z % 2)
    copy("scan", "out.nrrd")
    assert_same(read_nrrd(), SERIES[0])

    for z in range(7):
        save_slice(z, SERIES[0, z], 2 * z, SliceThickness=2)
        save_slice(f"thick{z}", SERIES[1, z], 5 * z, SliceThickness=5)
    copy("scan", "out.nrrd", "--series", "2")
    assert_same(read_nrrd(), SERIES[1])


@pytest.mark.parametrize("step", [0.33, 0.625, 1.25, 2.37])
def test_positions_rounded_to_a_tenth_are_even(step):
    for z in range(7):
        save_slice(z, SERIES[0, z], round(0.04 + step * z, 1))
    copy("scan", "out.nrrd")
    assert_same(read_nrrd(), SERIES[0])


@pytest.mark.parametrize("step", [0.02, 0.1, 3])
@pytest.mark.parametrize("missing", [1, 3, 5])
def test_a_missing_slice_is_named_or_interpolated(step, missing):
    ramp = (SERIES[0, 0] + 10 * np.arange(7)[:, None, None]).astype("uint16")
    for z in set(range(7)) - {missing}:
        save_slice(z, ramp[z], step * z)
    refuse("median", "scan", "out.nrrd", saying=[f"'{missing - 1}.dcm' and '{missing + 1}.dcm'", "--uneven-slices"])
    copy("scan", "out.nrrd", "--uneven-slices", "interpolate")
    assert_same(read_nrrd(), ramp)
    copy("scan", "out.nrrd", "--uneven-slices", "stack")
    assert_same(read_nrrd(), np.delete(ramp, missing, 0))


@pytest.mark.parametrize("before", [[], ["median", "then"], ["resample", "--spacing", "1px", "then"]])
def test_padding_is_no_tissue(before):
    radius = np.hypot(*(np.indices((48, 48)) - 23.5))
    plane = np.select([radius < 10, radius <= 24], [1060, 24], -2000).astype("int16") + speckle((48, 48), top=9) * (
        radius <= 24
    )
    dataset = make(plane, RescaleIntercept=-1024, RescaleSlope=1, **AXIAL)
    dataset.add_new("PixelPaddingValue", "SS", -2000)
    save(dataset)
    succeed("chain", "in.dcm", "out.nrrd", *before, "otsu")
    assert read_nrrd()[0, radius < 8].all() and not read_nrrd()[0, radius > 11].any()


@pytest.mark.parametrize("step", [["threshold", "--lower", "900"], ["components"], ["cast", "--type", "int8"]])
@pytest.mark.parametrize("kind", [uid.CTImageStorage, uid.DigitalXRayImageStorageForPresentation])
def test_another_type_keeps_what_the_class_prescribes(kind, step):
    is_ct = kind == uid.CTImageStorage
    tags = {"Modality": "CT"} if is_ct else {"Modality": "DX", "PresentationIntentType": "FOR PRESENTATION"}
    save(make(SERIES[0, 0], kind=kind, WindowCenter=40, WindowWidth=400, **tags))
    succeed("chain", "in.dcm", "out.dcm", *step)
    succeed("chain", "in.dcm", "out.nrrd", *step)
    result = pydicom.dcmread("out.dcm")
    np.testing.assert_array_equal(result.pixel_array, read_nrrd()[0])
    assert (result.SOPClassUID, result.BitsAllocated, result.BitsStored) == (kind, 16, 16)
    assert is_ct or (result.PixelRepresentation == 0 and result.WindowWidth >= 1)
