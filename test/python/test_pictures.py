"""PNG, JPEG and BMP, and what they share with TIFF; read back by Pillow."""

from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, copy, median, ndimage, speckle, warn
from command import refuse, succeed

Image = pytest.importorskip("PIL.Image")
ImageOps = pytest.importorskip("PIL.ImageOps")
PngImagePlugin = pytest.importorskip("PIL.PngImagePlugin")

SLOPE = np.add.outer(3 * np.arange(16), 5 * np.arange(24)).astype("uint8")


def shown(name):
    return np.asarray(ImageOps.exif_transpose(Image.open(name)), int)


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("extension", ["jpg", "png", "tif"])
def test_a_turned_picture_shows_the_same_way_up(extension, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(SLOPE).save("expected.png", exif=exif)
    Image.fromarray(SLOPE).save(f"in.{extension}", exif=exif, **{"quality": 100} if extension == "jpg" else {})
    copy(f"in.{extension}", f"out.{extension}")
    assert Image.open(f"out.{extension}").getexif()[274] == orientation
    copy(f"out.{extension}", "other.bmp")
    np.testing.assert_allclose(shown("other.bmp"), shown("expected.png"), atol=3 if extension == "jpg" else 0)


@pytest.mark.parametrize("extension", ["jpg", "png", "bmp", "tif"])
def test_the_resolution_survives(extension):
    Image.fromarray(SLOPE).convert("RGB").save(f"in.{extension}", dpi=(127, 254))
    copy(f"in.{extension}", f"out.{extension}")
    assert Image.open(f"out.{extension}").info["dpi"] == pytest.approx((127, 254), abs=0.01)


def test_chunks_and_markers_survive():
    pixels, chunks = speckle((16, 24), "uint16", 4096) << 4, PngImagePlugin.PngInfo()
    chunks.add_itxt("Title", "Größe", zip=True)
    chunks.add(b"sBIT", bytes([12]))
    Image.fromarray(pixels).save("in.png", pnginfo=chunks, icc_profile=b"a profile")
    succeed("median", "in.png", "out.png")
    assert_same(np.asarray(Image.open("out.png")), median(pixels))
    assert Image.open("out.png").info == Image.open("in.png").info and b"sBIT\x0c" in Path("out.png").read_bytes()

    Image.fromarray(SLOPE).save("in.jpg", icc_profile=b"a profile", comment="a note")
    copy("in.jpg", "out.jpg")
    assert [Image.open("out.jpg").info[key] for key in ("icc_profile", "comment")] == [b"a profile", b"a note"]


@pytest.mark.parametrize(("extension", "options"), [("png", {"bits": 2}), ("tif", {}), ("bmp", {})])
def test_a_binary_filter_takes_a_palettes_indices(extension, options):
    indices = speckle((16, 24), "uint8", 2.1)
    picture = Image.fromarray(indices)
    picture.putpalette([9, 9, 9, 250, 0, 0, 0, 0, 250])
    picture.save(f"in.{extension}", **options)
    succeed("dilate", f"in.{extension}", f"out.{extension}", "--binary", "2", "--shape", "box")
    result = Image.open(f"out.{extension}")
    assert_same(np.asarray(result), np.where(ndimage.maximum_filter(indices, 3) == 2, 2, indices))
    assert result.getpalette()[:9] == picture.getpalette()
    warn("dilate", f"in.{extension}", "out.nrrd", "--binary", "2", saying="palette")


@pytest.mark.parametrize("extension", ["png", "bmp"])
def test_black_and_white(extension):
    mask = speckle((16, 21)) > 100
    Image.fromarray(mask).save(f"in.{extension}")
    succeed("median", f"in.{extension}", "out.png")
    assert_same(np.asarray(Image.open("out.png").convert("L")), median(255 * mask.astype("uint8")))


@pytest.mark.parametrize("extension", ["jpg", "tif"])
def test_inks_become_colours_with_a_warning(extension):
    Image.new("CMYK", (16, 16), (0, 255, 128, 0)).save(f"in.{extension}")
    warn("median", f"in.{extension}", "out.png", saying="RGB")
    np.testing.assert_allclose(shown("out.png")[0, 0], [255, 0, 127], atol=2)


def test_a_jpeg_that_lacks_its_middle_is_refused():
    Image.fromarray(speckle((90, 90), "uint8")).save("in.jpg")
    whole = Path("in.jpg").read_bytes()
    Path("in.jpg").write_bytes(whole[:1500] + whole[-500:])
    refuse("median", "in.jpg", "out.png", saying="damaged")
