"""Writes the synthetic images that the manual's examples name. The pictures and the tests of the examples use them."""

import shutil
from pathlib import Path

import numpy as np
import SimpleITK as sitk
import tifffile

SHAPE = (8, 128, 128)
SPACING = (1.5, 1.5, 2.0)
NUCLEI = [(20, 22), (36, 27), (88, 18), (108, 40), (101, 55), (62, 58), (22, 72), (46, 100), (63, 106), (72, 90)]
NUCLEI += [(104, 100), (18, 110)]

z, y, x = np.indices(SHAPE)


def ellipse(center_x: float, center_y: float, radius_x: float, radius_y: float) -> np.ndarray:
    return ((x - center_x) / radius_x) ** 2 + ((y - center_y) / radius_y) ** 2 <= 1


def cavity(center_x: float, center_y: float, radius: float) -> np.ndarray:
    """A disc that stops short of the first and the last slice."""
    return ellipse(center_x, center_y, radius, radius) & (z > 0) & (z < SHAPE[0] - 1)


def chest(random: np.random.Generator) -> np.ndarray:
    pixels = np.where(ellipse(64, 64, 60, 48), -80, -1000)
    pixels[ellipse(64, 64, 54, 42)] = 40
    pixels[ellipse(38, 58, 16, 25) | ellipse(92, 58, 14, 24)] = -800
    pixels[ellipse(66, 50, 10, 13) | ellipse(73, 76, 5, 5)] = 140
    pixels[ellipse(62, 91, 9, 8) | ellipse(64, 27, 8, 3)] = 700
    for angle in np.radians([10, 35, 60, 120, 145, 170, 205, 335]):
        pixels[ellipse(64 + 49 * np.cos(angle), 64 + 37 * np.sin(angle), 3, 3)] = 700
    return (pixels + random.normal(0, 35, SHAPE)).astype("int16")


def angiogram(random: np.random.Generator) -> np.ndarray:
    """Three winding vessels, and a bright region that is no vessel."""
    pixels = 120.0 * ellipse(96, 98, 20, 18)
    for row, radius in ((22, 1), (46, 2), (72, 1.4)):
        across = y - row - 8 * np.sin(x / 14 + row)
        pixels += 220 * np.exp(-(across**2 + (z - SHAPE[0] // 2) ** 2) / (2 * radius**2))
    return (pixels + random.normal(0, 25, SHAPE)).astype("int16")


def rough_mask() -> np.ndarray:
    """One object with holes, a crack and a spur, among specks."""
    mask = ellipse(58, 64, 38, 34) | ellipse(100, 64, 22, 1.5)
    mask &= ~(cavity(48, 56, 9) | cavity(70, 78, 2) | cavity(74, 54, 2) | ellipse(52, 92, 1.2, 16))
    for speck in ((14, 16, 2, 2), (108, 20, 8, 7), (112, 104, 2, 2), (20, 112, 2, 1), (84, 114, 1, 1)):
        mask |= ellipse(*speck)
    return mask.astype("uint8")


def organs(random: np.random.Generator) -> np.ndarray:
    """A label map with ragged outlines, holes and stray islands."""
    labels = np.zeros(SHAPE, "uint8")
    for label, organ in enumerate(((42, 50, 28, 32), (94, 44, 18, 14), (84, 92, 22, 16)), 1):
        labels[ellipse(*organ)] = label
    shift_y, shift_x = random.integers(-1, 2, (2, *SHAPE[1:]))
    labels = labels[z, (y + shift_y) % SHAPE[1], (x + shift_x) % SHAPE[2]]
    labels[cavity(38, 44, 6) | cavity(88, 94, 4)] = 0
    labels[ellipse(24, 108, 4, 3)], labels[ellipse(112, 14, 3, 3)] = 2, 3
    return labels


def write_dicom(image: sitk.Image, folder: Path) -> None:
    folder.mkdir()
    writer = sitk.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    for index in range(image.GetDepth()):
        plane = image[:, :, index]
        tags = {"0008|0060": "CT", "0008|0018": f"2.25.3{index}", "0020|000d": "2.25.1", "0020|000e": "2.25.2"}
        tags |= {"0020|0032": f"0\\0\\{index * SPACING[2]}", "0020|0037": "1\\0\\0\\0\\1\\0"}
        for tag, value in tags.items():
            plane.SetMetaData(tag, value)
        writer.SetFileName(str(folder / f"{index}.dcm"))
        writer.Execute(plane)


def write_samples(folder: Path) -> None:
    def write(name: str, pixels: np.ndarray, spacing: tuple[float, ...] = SPACING) -> sitk.Image:
        image = sitk.GetImageFromArray(pixels)
        if pixels.ndim == 3:
            image.SetSpacing(spacing)
        sitk.WriteImage(image, folder / name)
        return image

    random = np.random.default_rng(0)
    ct = chest(random)
    write_dicom(write("ct.nii.gz", ct), folder / "scan")
    write("stack.mha", ct)
    write("pet.nii.gz", ct[:, ::4, ::4].astype("float32"), (6, 6, 2))
    write("cta.nii.gz", angiogram(random), (1, 1, 1))
    write("mask.nii.gz", rough_mask())
    write("seeds.nii.gz", ellipse(70, 64, 2, 2).astype("uint8"))
    write("organs.nii.gz", organs(random))

    blobs = np.any([ellipse(*center, 9.5, 9.5)[0] for center in NUCLEI], axis=0)
    glow = np.max([np.exp(-((x[0] - at_x) ** 2 + (y[0] - at_y) ** 2) / 150) for at_x, at_y in NUCLEI], axis=0)
    nuclei = 200 + 600 * blobs * glow + random.normal(0, 30, blobs.shape)
    write("blobs.tif", blobs.astype("uint8"))
    write("nuclei.tif", nuclei.astype("uint16"))
    write("cells.tif", (nuclei + 6 * x[0] + 2 * y[0]).astype("uint16"))
    depth = np.exp(-((z - 3.5) ** 2) / 8)
    channels = [random.normal(300, 40, SHAPE), 200 + 900 * blobs * glow * depth + random.normal(0, 30, SHAPE)]
    metadata = {"axes": "ZCYX", "spacing": 1.0, "unit": "um"}
    stack = np.stack(channels, 1).astype("uint16")
    tifffile.imwrite(folder / "stack.tif", stack, imagej=True, resolution=(2, 2), metadata=metadata)
    for subject in ("sub-01", "sub-02"):
        (folder / subject).mkdir()
        write(f"{subject}/t1.nii.gz", ct[:, ::2, ::2])
    write("kernel.nrrd", np.outer([1.0, 2, 1], [1, 2, 1]))
    write("ball.nrrd", np.sqrt(np.maximum(0, 16 - (x[0, :7, :7] - 3) ** 2 - (y[0, :7, :7] - 3) ** 2)))

    # These are faulty, for the page on troubleshooting.
    (folder / "study" / "series").mkdir(parents=True)
    (folder / "partial.nii.gz").write_bytes((folder / "ct.nii.gz").read_bytes()[:5000])
    shutil.copytree(folder / "scan", folder / "gappy", ignore=shutil.ignore_patterns("4.dcm"))
    tilted = sitk.GetImageFromArray(rough_mask())
    tilted.SetDirection([1, 0, 0, 0, 1, np.sin(np.radians(15)), 0, 0, np.cos(np.radians(15))])
    sitk.WriteImage(tilted, folder / "tilted.nrrd")
