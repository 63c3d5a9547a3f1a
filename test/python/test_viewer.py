"""The preview, and the viewer's window under Xvfb."""

import os
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import refuse, run, succeed
from volumes import assert_same_image, sitk

pillow = pytest.importorskip("PIL.Image")
grabber = pytest.importorskip("PIL.ImageGrab")

# Places in a window of 1400 x 1000.
SLIDER_START, SLIDER_STEP, SLIDER_Y = 160, 123, 65
CURSOR = (96, 176, 255)
SAVE = (1340, 65)
DILATE = (560, 25)
BEFORE, AFTER = np.s_[160:620, 60:640], np.s_[160:620, 762:1342]


@pytest.fixture(autouse=True)
def needs_vtk():
    if "needs VTK" in run("view", "missing.nrrd").stderr:
        pytest.skip("this build has no viewer")


def brightness(picture):
    return np.array(picture.convert("RGB")).min(axis=-1).astype(int)


def bright_box(pixels):
    """The left, top, width and height of what is white."""
    rows, columns = np.nonzero(pixels > 250)
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


@pytest.mark.parametrize("orientation", ["LPS", "RAS", "PLI", "RAI"])
def test_a_preview_has_true_aspect_and_orientation(orientation):
    """A cube of 24 mm lies to the patient's left and front, however the file stores it."""
    pixels = np.zeros((24, 60, 120), "float32")
    pixels[8:16, 6:18, 84:108] = 1000
    image = sitk.GetImageFromArray(pixels)
    image.SetSpacing((1, 2, 3))
    sitk.WriteImage(sitk.DICOMOrient(image, orientation), "in.nrrd")
    succeed("median", "in.nrrd", "out.nrrd", "--preview", "picture.png", "--window", "2,500")
    picture = brightness(pillow.open("picture.png"))
    for side in (picture[36:730, :698], picture[36:730, 702:]):
        left, top, width, height = bright_box(side)
        assert (left, top, width, height) == pytest.approx((480, 87, 131, 131), abs=8)


def test_a_preview_shows_labels_and_photographs_in_color():
    labels = np.zeros((40, 60), "uint8")
    labels[:, 10:30], labels[:, 30:50] = 1, 2
    photograph = np.zeros((40, 60, 3), "uint8")
    photograph[:20] = (200, 30, 10)
    pillow.fromarray(labels).save("labels.png")
    pillow.fromarray(photograph).save("photograph.png")

    succeed("median", "labels.png", "out.png", "--preview", "picture.png")
    first, second = (pillow.open("picture.png").getpixel((x, 250)) for x in (950, 1150))
    assert first != second and len(set(first)) > 1 and len(set(second)) > 1
    succeed("median", "photograph.png", "out.png", "--preview", "picture.png")
    assert [pillow.open("picture.png").getpixel((1050, y)) for y in (150, 400)] == [(200, 30, 10), (0, 0, 0)]


def test_a_preview_of_a_segmentation_has_colors_and_outlines_in_any_slice_and_channel():
    tifffile = pytest.importorskip("tifffile")
    stack = np.zeros((5, 2, 40, 40), "uint8")
    stack[1, 1, 4:16, 4:16] = stack[1, 1, 24:36, 24:36] = stack[:, 0, :, 18:22] = 200
    stack += np.random.default_rng(0).integers(0, 40, stack.shape, "uint8")
    tifffile.imwrite("in.tif", stack, imagej=True, resolution=(2, 2), metadata={"axes": "ZCYX", "unit": "um"})
    words = (
        "chain",
        "in.tif",
        "out.nrrd",
        "--channel",
        1,
        "threshold",
        "--lower",
        99,
        "then",
        "components",
        "--preview",
        "p.png",
    )

    def draw(*options):
        succeed(*words, *options)
        picture = np.array(pillow.open("p.png").convert("RGB")).astype(int)[80:700]
        sides = picture[:, 40:660], picture[:, 740:1360]
        return picture, [{tuple(color) for color in side[np.ptp(side, axis=-1) > 60]} - {CURSOR} for side in sides]

    assert draw()[1] == [set(), set()]
    picture, (outlines, labels) = draw("--preview-slice", 1)
    assert len(labels) == 2 and outlines == labels and picture[300, 350].max() < 99
    picture, (outlines, _) = draw("--preview-slice", 1, "--preview-channel", 0)
    assert outlines == labels and picture[300, 350].min() > 150
    refuse(*words, "--preview-slice", 5, saying="from 0 to 4")
    refuse(*words, "--preview-channel", 2, saying="from 0 to 1")


@pytest.mark.parametrize("display", ["", "no display"])
def test_without_a_display_the_viewer_points_to_the_preview(display):
    sitk.WriteImage(sitk.Image(9, 9, sitk.sitkUInt8), "in.nrrd")
    refuse("view", "in.nrrd", variables={"DISPLAY": display}, saying="--preview")


class Desktop:
    def __init__(self, display):
        self.display = display
        self.variables = os.environ | {"DISPLAY": display}

    def do(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.variables, capture_output=True, text=True).stdout

    def wait_for(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    def picture_titled(self, title):
        self.wait_for(lambda: self.do("search", "--name", f": {title} - cudafilters"))
        return self.picture()

    def picture(self):
        return brightness(grabber.grab(xdisplay=self.display))


@pytest.fixture
def desktop():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    line = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1400x1200x24"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        yield Desktop(f":{server.stdout.readline().strip()}")
        server.terminate()


def test_the_slider_filters_the_volume_and_save_matches_the_command(desktop):
    pixels = np.zeros((12, 60, 60), "float32")
    pixels[3:9, 25:35, 25:35] = 1000
    image = sitk.GetImageFromArray(pixels)
    image.SetSpacing((1, 1, 2))
    sitk.WriteImage(image, "a cube.nrrd")

    line = ["cudafilters", "view", "a cube.nrrd", "--window", "2,500"]
    with subprocess.Popen(
        line, env=desktop.variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as viewer:
        try:
            cube = bright_box(desktop.picture_titled("median --radius 1")[BEFORE])[2]
            desktop.do("mousemove", *DILATE, "click", 1, "mousemove", SLIDER_START, SLIDER_Y, "mousedown", 1)
            for radius in (1, 3, 6):  # The picture follows while the button is still down.
                desktop.do("mousemove", SLIDER_START + (radius - 1) * SLIDER_STEP, SLIDER_Y)
                picture = desktop.picture_titled(f"dilate --radius {radius}")
                assert bright_box(picture[BEFORE])[2] == cube
                assert bright_box(picture[AFTER])[2] == pytest.approx(cube * (10 + 2 * radius) / 10, rel=0.03)
            desktop.do("mouseup", 1)

            # Both sides zoom, and come back.
            for button, factor in ((4, 1.25**2), (5, 1)):
                desktop.do("mousemove", 349, 400, "keydown", "ctrl", "click", "--repeat", 2, button, "keyup", "ctrl")
                desktop.wait_for(
                    lambda factor=factor: abs(bright_box(desktop.picture()[BEFORE])[2] - cube * factor) < 3
                )

            # Both sides go to a slice that only the dilated cube reaches, and then get a higher level.
            desktop.do("mousemove", 300, 300, "click", "--repeat", 4, 4)
            desktop.wait_for(lambda: desktop.picture()[BEFORE].max() == 0)
            assert desktop.picture()[AFTER].max() == 255
            desktop.do("key", "3")
            desktop.wait_for(lambda: 200 < desktop.picture()[AFTER].max() < 255)
            desktop.do("mousedown", 3, "mousemove", 300, 420, "mouseup", 3)
            desktop.wait_for(lambda: desktop.picture()[AFTER].max() < 150)

            desktop.do("mousemove", *SAVE, "click", 1)
            desktop.wait_for(Path("dilate-a cube.nrrd").exists)
            desktop.do("key", "q")
            printed, errors = viewer.communicate(timeout=60)
        finally:
            viewer.kill()

    assert (viewer.returncode, errors) == (0, "")
    saved = sitk.ReadImage("dilate-a cube.nrrd")
    assert_same_image(saved, sitk.GrayscaleDilate(image, [6] * 3))
    os.remove("dilate-a cube.nrrd")
    succeed(*shlex.split(printed.splitlines()[-1])[1:])
    assert_same_image("dilate-a cube.nrrd", saved)
