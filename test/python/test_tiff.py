"""TIFF, read back by tifffile."""

from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, copy, median, speckle, warn
from command import refuse, succeed
from volumes import sitk

tifffile = pytest.importorskip("tifffile")
imagecodecs = pytest.importorskip("imagecodecs")
nibabel = pytest.importorskip("nibabel")

SIZES = {"T": 2, "C": 3, "Z": 4, "Y": 7, "X": 9}
OME_SIZES = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 1, "PhysicalSizeZ": 2000, "PhysicalSizeZUnit": "nm"}


def write(kind, axes, **options):
    """With voxels of 0.5, 1 and 2 micrometres."""
    pixels = speckle([SIZES[axis] for axis in axes], "uint16")
    about = {"imagej": {"unit": "um", "spacing": 2, "Info": "notes"}, "ome": OME_SIZES, "shaped": {}}[kind]
    options = {kind: True, "metadata": about | {"axes": axes}, "resolution": (2, 1), **options}
    tifffile.imwrite("in.tif", pixels, photometric="minisblack", **options)
    return pixels


def tags_of(name, page=0):
    storage = {"StripOffsets", "StripByteCounts", "RowsPerStrip", "PlanarConfiguration", "SampleFormat"}
    with tifffile.TiffFile(name) as tiff:
        return {tag.name: str(tag.value) for tag in tiff.pages[page].tags if tag.name not in storage}


@pytest.mark.parametrize(
    ("kind", "axes", "options"),
    [
        ("imagej", "TZCYX", {"byteorder": ">"}),
        ("imagej", "TYX", {}),
        ("imagej", "CYX", {"compression": "zlib", "predictor": True}),
        ("imagej", "ZCYX", {"truncate": True}),
        ("ome", "CTZYX", {"bigtiff": True}),
        ("ome", "ZTCYX", {}),
        ("shaped", "TZYX", {}),
    ],
)
def test_only_space_is_filtered_and_the_tags_survive(kind, axes, options):
    pixels = write(kind, axes, **options)
    succeed("median", "in.tif", "out.tif")
    with tifffile.TiffFile("out.tif") as tiff:
        assert tiff.series[0].axes == axes
        assert_same(tiff.asarray(), median(pixels, *(int(axis in "ZYX") for axis in axes)))
        assert "compression" in options or tiff.series[0].dataoffset, "ImageJ needs the pages' pixels in a row"
    assert tags_of("out.tif") == tags_of("in.tif")


def test_a_series_of_pictures_takes_a_third_radius_of_zero():
    pixels = write("imagej", "CYX")
    succeed("median", "in.tif", "out.tif", "--radius", "2,1,0")
    assert_same(tifffile.imread("out.tif"), median(pixels, 0, 1, 2))


@pytest.mark.parametrize("kind", ["imagej", "ome"])
def test_voxel_sizes_measure_a_radius_and_cross_formats(kind):
    pixels = write(kind, "ZCYX")
    succeed("median", "in.tif", "out.nii", "--radius", "0.0012mm")
    image = nibabel.load("out.nii")
    assert_same(np.asarray(image.dataobj), median(pixels, 1, 0, 1, 2).transpose(3, 2, 0, 1))
    assert image.header.get_zooms()[:3] == pytest.approx([0.0005, 0.001, 0.002])


def test_a_series_from_another_format_says_its_axes_and_sizes():
    pixels = speckle((9, 7, 4, 2), "float32")
    nibabel.Nifti1Image(pixels, np.diag([-0.5, -0.25, 2, 1])).to_filename("in.nii")
    for name in ("out.tif", "out.ome.tif"):
        copy("in.nii", name)
        with tifffile.TiffFile(name) as tiff:
            assert (tiff.series[0].axes, tiff.is_ome) == ("TZYX", "ome" in name)
            assert_same(tiff.asarray(), pixels.T)
        assert sitk.ReadImage(name).GetSpacing()[:2] == pytest.approx([0.5, 0.25])
        copy(name, "back.nii")
        assert nibabel.load("back.nii").header.get_zooms()[:3] == pytest.approx([0.5, 0.25, 2])


def with_file_names(names):
    """An OME description of two channels, each in the file that has this UUID."""
    blocks = "".join(
        f'<TiffData FirstC="{c}" IFD="{names[:c].count(name)}"><UUID FileName="{name}.tif">{name}</UUID></TiffData>'
        for c, name in enumerate(names)
    )
    sizes = 'DimensionOrder="XYZCT" Type="uint16" SizeX="9" SizeY="7" SizeZ="1" SizeC="2" SizeT="1"'
    return f'<?xml version="1.0"?><OME UUID="in"><Image><Pixels {sizes}>{blocks}</Pixels></Image></OME>'


def test_an_ome_result_does_not_name_the_input():
    pixels = speckle((2, 7, 9), "uint16")
    tifffile.imwrite("in.tif", pixels, description=with_file_names(["in", "in"]), metadata=None)
    succeed("median", "in.tif", "out.tif")
    assert "in.tif" not in tifffile.tiffcomment("out.tif")
    assert_same(tifffile.imread("out.tif"), median(pixels, 0, 1, 1))

    tifffile.imwrite("in.tif", pixels[0], description=with_file_names(["in", "other"]), metadata=None)
    warn("median", "in.tif", "out.png", saying="other files")


@pytest.mark.parametrize("kind", ["imagej", "ome", "shaped"])
def test_missing_planes_are_refused(kind):
    pixels = write(kind, "ZCYX").reshape(-1, 7, 9)
    description = tifffile.tiffcomment("in.tif").encode()
    tifffile.imwrite("in.tif", pixels[:-1], description=description, metadata=None)
    refuse("median", "in.tif", "out.tif", saying=["11", "12"])


def test_thumbnails_are_no_slices_and_pages_keep_their_own_tags():
    pixels = speckle((3, 16, 16), "uint8")
    with tifffile.TiffWriter("in.tif") as tiff:
        for number, page in enumerate(pixels):
            tiff.write(page[::2, ::2], subfiletype=1, metadata=None)
            tiff.write(page, metadata=None, extratags=[(65000, "d", 2, (number, 0.5), False)])
    warn("median", "in.tif", "out.tif", saying="thumbnails")
    assert_same(tifffile.imread("out.tif"), median(pixels))
    assert tags_of("out.tif", 2) == tags_of("in.tif", 5)


def test_a_cameras_exif_directory_survives():
    pillow = pytest.importorskip("PIL.Image")
    pillow.fromarray(speckle((7, 9), "uint8")).save("in.tif", tiffinfo={34665: {34855: 400, 42036: "a lens"}})
    copy("in.tif", "out.tif")
    assert pillow.open("out.tif").getexif().get_ifd(34665) == {34855: 400, 42036: "a lens"}


@pytest.mark.parametrize("dtype", ["int8", "uint32", "int64", "float16", "float64", "complex64"])
@pytest.mark.parametrize("byteorder", "<>")
def test_every_type(dtype, byteorder):
    pixels = speckle((7, 9), dtype, 100) - np.array(3, dtype)
    if dtype == "float16":
        pixels[0, :3] = np.inf, 1e-7, -0.0
    tifffile.imwrite("in.tif", pixels, byteorder=byteorder)
    copy("in.tif", "out.tif")
    assert_same(tifffile.imread("out.tif"), pixels.astype("float32") if dtype == "float16" else pixels)


@pytest.mark.parametrize("bits", [2, 4, 10, 12, 14, 24])
def test_packed_pixels(bits):
    pixels = speckle((7, 9), "uint8" if bits < 8 else "uint16" if bits < 16 else "uint32", 2**bits)
    rows = (pixels[..., None] >> np.arange(bits)[::-1] & 1).reshape(7, -1)
    tifffile.imwrite("in.tif", np.packbits(rows.astype("uint8"), 1), metadata=None, byteorder=">")
    with tifffile.TiffFile("in.tif", mode="r+") as tiff:
        for name, value in (("ImageWidth", 9), ("BitsPerSample", bits)):
            tiff.pages[0].tags[name].overwrite(value)
    succeed("median", "in.tif", "out.tif")
    assert_same(tifffile.imread("out.tif"), median(pixels))


def test_black_and_white_stays_so_until_a_filter_makes_greys():
    mask = speckle((7, 9)) > 100
    tifffile.imwrite("in.tif", mask, photometric="minisblack")
    succeed("median", "in.tif", "out.tif")
    assert_same(tifffile.imread("out.tif"), median(mask.astype("uint8")) > 0)
    succeed("mean", "in.tif", "out.tif")
    assert len(np.unique(tifffile.imread("out.tif"))) > 2


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((20, 24), {"photometric": "miniswhite"}),
        ((20, 24, 4), {"photometric": "rgb", "extrasamples": ["unassalpha"], "tile": (16, 16), "compression": "lzw"}),
        ((20, 24, 4), {"photometric": "rgb", "extrasamples": ["assocalpha"]}),
        ((20, 24, 4), {"photometric": "separated"}),
        ((20, 24, 2), {"photometric": "minisblack", "planarconfig": "contig"}),
        ((5, 20, 24), {"photometric": "minisblack", "planarconfig": "separate"}),
        ((3, 20, 24), {"imagej": True, "colormap": speckle((3, 256), "uint16", 65535)}),
    ],
)
def test_samples_keep_their_meaning(shape, options):
    pixels = speckle(shape, "uint8")
    tifffile.imwrite("in.tif", pixels, **options)
    copy("in.tif", "out.tif")
    assert_same(tifffile.imread("out.tif"), pixels)
    before, after = tags_of("in.tif"), tags_of("out.tif")
    for name in ("PhotometricInterpretation", "ExtraSamples", "ColorMap"):
        assert after.get(name) == before.get(name)


def test_jpeg_inside_gives_three_channels():
    pixels = np.full((32, 32, 3), (200, 90, 30), "uint8")
    tifffile.imwrite("in.tif", pixels, compression="jpeg", tile=(16, 16))
    copy("in.tif", "out.tif")
    np.testing.assert_allclose(tifffile.imread("out.tif").astype(int), pixels, atol=3)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float16", "float32", "float64"])
@pytest.mark.parametrize("options", [{"byteorder": ">", "rowsperstrip": 7}, {"tile": (16, 16)}])
def test_predictors(dtype, options):
    pixels = speckle((20, 24, 3), dtype)
    tifffile.imwrite("in.tif", pixels, photometric="rgb", compression="zlib", predictor=True, **options)
    copy("in.tif", "out.tif")
    np.testing.assert_array_equal(tifffile.imread("out.tif"), pixels)


def test_damage_inside_a_compressed_strip():
    tifffile.imwrite("in.tif", speckle((90, 90)), compression="zlib")
    whole = Path("in.tif").read_bytes()
    Path("in.tif").write_bytes(whole[:4000] + bytes(40) + whole[4040:])
    refuse("median", "in.tif", "out.tif", saying="damaged")
