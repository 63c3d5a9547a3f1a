#!/usr/bin/env python3
"""Draws the manual's pictures of before and after. Run it as ./run Documentation/tools/draw_pictures.py [NAME...].

Where a page shows pictures/NAME.png right after an example, this runs its last command on the synthetic
images of samples.py, and draws the middle slices of its input and its output.
"""

import colorsys
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from PIL import Image
from samples import write_samples

MANUAL = Path(__file__).parents[1]
EXAMPLE = re.compile(r"\n(cudafilters .*)\n```\n\n!\[.*\]\(pictures/(.*)\.png\)")
ZOOM, GAP = 2, 4

# The results of these filters have other units than their inputs, and so get a window of their own.
NEW_UNITS = {"distance", "gradient-magnitude", "laplacian", "vesselness", "white-top-hat"}
SOFT_TISSUE = (-200, 300)

# A picture has one palette: the greys from black to white, and then the colours of labels.
GREYS, COLORS = 64, 32
PALETTE = [3 * [level / (GREYS - 1)] for level in range(GREYS)]
PALETTE += [colorsys.hsv_to_rgb(0.382 * label % 1, 0.6, 0.95) for label in range(COLORS)]


def middle_slice(path: Path) -> np.ndarray:
    source = sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(path)) if path.is_dir() else path
    pixels = sitk.GetArrayFromImage(sitk.ReadImage(source))
    return pixels[len(pixels) // 2] if pixels.ndim == 3 else pixels


def window_of(pixels: np.ndarray) -> tuple[float, float]:
    return np.percentile(pixels, 0.2), np.percentile(pixels, 99.8)


def paint(pixels: np.ndarray, window: tuple[float, float]) -> np.ndarray:
    """Returns indices into the palette. Among the samples, only masks and labels are uint8 or uint32."""
    if pixels.dtype not in ("uint8", "uint32"):
        return np.interp(pixels, window, (0, GREYS - 1)).round()
    return np.where(pixels == 0, 0, GREYS - 1 if pixels.max() == 1 else GREYS + pixels % COLORS)


def draw(name: str, command: str) -> None:
    words = shlex.split(command)
    with tempfile.TemporaryDirectory() as folder:
        write_samples(Path(folder))
        subprocess.run([*words, "--quiet", "--force"], cwd=folder, check=True)
        before, after = (middle_slice(Path(folder, file)) for file in words[2:4])
    window = SOFT_TISSUE if words[2] in ("ct.nii.gz", "scan/") else window_of(before)
    gap = np.full((len(before), GAP), GREYS - 1)
    both = np.hstack([paint(before, window), gap, paint(after, window_of(after) if name in NEW_UNITS else window)])
    picture = Image.fromarray(both.astype("uint8").repeat(ZOOM, 0).repeat(ZOOM, 1))
    picture.putpalette([round(255 * channel) for color in PALETTE for channel in color])
    picture.save(MANUAL / "pictures" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for page in MANUAL.glob("*.md"):
        for command, name in EXAMPLE.findall(page.read_text("utf-8")):
            if name in sys.argv[1:] or len(sys.argv) == 1:
                draw(name, command)
