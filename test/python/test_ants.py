"""ANTs and Convert3D, which are C++ programs of others, write the same files under `cudafilters exec`."""

import gzip
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

sitk = pytest.importorskip("SimpleITK")
pytestmark = pytest.mark.skipif(not shutil.which("ImageMath"), reason="needs ANTs")

TILT = """#Insight Transform File V1.0
#Transform 0
Transform: Euler3DTransform_double_3_3
Parameters: 0.1 0 0.05 2 -3 1
FixedParameters: 0 0 0 0
"""

# Each command, and the filters in it that must run on the GPU.
COMMANDS = {
    "ImageMath 3 out.nii.gz MD mask.nii.gz 2": "BinaryDilate",
    "ImageMath 3 out.nii.gz ME mask.nii.gz 1": "BinaryErode",
    "ImageMath 3 out.nii.gz MO mask.nii.gz 1": "BinaryMorphologicalOpening",
    "ImageMath 3 out.nii.gz MC mask.nii.gz 2": "BinaryMorphologicalClosing",
    "ImageMath 3 out.nii.gz GD head.nii.gz 2": "GrayscaleDilate",
    "ImageMath 3 out.nii.gz GE head.nii.gz 2": "GrayscaleErode",
    "ImageMath 3 out.nii.gz GO head.nii.gz 1": "GrayscaleMorphologicalOpening",
    "ImageMath 3 out.nii.gz GC head.nii.gz 1": "GrayscaleMorphologicalClosing",
    "ImageMath 3 out.nii.gz GetLargestComponent mask.nii.gz": "ConnectedComponent RelabelComponent",
    "ImageMath 3 out.nii.gz FillHoles mask.nii.gz": "ConnectedComponent RelabelComponent",
    "ImageMath 3 out.nii.gz MaurerDistance mask.nii.gz": "SignedMaurerDistanceMap",
    "ImageMath 3 out.nii.gz ExtractContours labels.nii.gz": "LabelContour",
    "ImageMath 3 out.nii.gz Grad head.nii.gz 1.5 1": "GradientMagnitudeRecursiveGaussian RescaleIntensity",
    "ImageMath 3 out.nii.gz Laplacian head.nii.gz 1.5 0": "LaplacianRecursiveGaussian",
    "ImageMath 3 out.nii.gz PeronaMalik head.nii.gz 3 0.5": "GradientAnisotropicDiffusion",
    "ImageMath 3 out.nii.gz G head.nii.gz 1.5": "DiscreteGaussian",
    "ImageMath 3 out.nii.gz UnsharpMask head.nii.gz": "UnsharpMask",
    "ImageMath 3 out.nii.gz RescaleImage head.nii.gz 0 255": "RescaleIntensity",
    "ImageMath 3 out.nii.gz Convolve head.nii.gz kernel.nii.gz 0": "Convolution",
    "ImageMath 2 out.nii.gz MaurerDistance slice.nii.gz": "SignedMaurerDistanceMap",
    "SmoothImage 3 head.nii.gz 2 out.nii.gz 1": "SmoothingRecursiveGaussian",
    "SmoothImage 3 head.nii.gz 1 out.nii.gz 0 1": "Median",
    "LabelClustersUniquely 3 mask.nii.gz out.nii.gz 2": "ConnectedComponent RelabelComponent",
    "ResampleImage 3 head.nii.gz out.nii.gz 0.8x0.8x0.8 0 0": "Resample",
    "ResampleImage 3 labels.nii.gz out.nii.gz 0.8x0.8x0.8 0 1 5": "Resample",
    "ResampleImageBySpacing 3 head.nii.gz out.nii.gz 2 2 2 1": "RecursiveGaussian Resample",
    "antsApplyTransforms -d 3 -i head.nii.gz -r head.nii.gz -t tilt.txt -n BSpline -o out.nii.gz": "Resample",
    "antsApplyTransforms -d 3 -i labels.nii.gz -r head.nii.gz -t tilt.txt -n NearestNeighbor -o out.nii.gz": "Resample",
    "antsApplyTransforms -i head.nii.gz -r head.nii.gz -n LanczosWindowedSinc -o out.nii.gz -t tilt.txt": "Resample",
    "antsApplyTransforms -d 3 -i labels.nii.gz -r head.nii.gz -t tilt.txt -n GenericLabel -o out.nii.gz": "Resample",
    "antsApplyTransforms -d 3 -i labels.nii.gz -r head.nii.gz -t warp.nii.gz -n MultiLabel -o out.nii.gz": "Resample",
    "antsApplyTransforms -i head.nii.gz -r head.nii.gz -t warp.nii.gz tilt.txt -n Gaussian -o out.nii.gz": "Resample",
    "N4BiasFieldCorrection -i head.nii.gz -x mask.nii.gz -s 2 -c [3x2] -o out.nii.gz": "N4BiasFieldCorrection",
    "ConvertImagePixelType head.nii.gz out.nii.gz 1": "RescaleIntensity",
}

# The reasons that leave nothing to mend.
EXPECTED_ON_CPU = ("we have no such filter", "too little work to pay for the transfers")


@pytest.fixture(autouse=True)
def inputs(in_new_folder):
    random = np.random.default_rng(0)
    noise = sitk.GetImageFromArray(random.normal(size=(18, 22, 26)).astype("f"))
    head = sitk.GetArrayFromImage(sitk.SmoothingRecursiveGaussian(noise, 1.5))
    head = np.round(500 + 150 * head / head.std()).astype("f")
    images = {
        "head": head,
        "mask": head > 520,
        "labels": abs(head) // 200,
        "slice": head[9] > 520,
        "kernel": head[:3, :3, :3],
    }
    for name, pixels in images.items():
        image = sitk.GetImageFromArray(pixels.astype("f"))
        image.SetSpacing((1, 1.25, 1.5)[: pixels.ndim])
        sitk.WriteImage(image, f"{name}.nii.gz")
    sitk.WriteImage(sitk.Compose([noise] * 3), "warp.nii.gz")
    Path("tilt.txt").write_text(TILT)


def compare(command):
    """Returns the rows of the profile, each as its call, its device and its reason."""
    files = []
    for prefix in ([], ["cudafilters", "exec", "--profile"]):
        result = subprocess.run([*prefix, *command.split()], capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        files.append(gzip.decompress(Path("out.nii.gz").read_bytes()))
        Path("out.nii.gz").unlink()
    assert files[0] == files[1]
    return re.findall(r"^\S+ +(\w+) +\d+ +[\d.]+  (gpu|cpu) +(.*)$", result.stderr, re.MULTILINE)


@pytest.mark.parametrize("command", COMMANDS)
def test_ants(command):
    rows = compare(command)
    assert {call for call, device, _ in rows if device == "gpu"} >= set(COMMANDS[command].split()), rows
    assert [row for row in rows if row[1] == "cpu" and row[2] not in EXPECTED_ON_CPU] == []


@pytest.mark.skipif(not shutil.which("c3d"), reason="needs Convert3D")
def test_the_profile_names_the_image_class_of_convert3d():
    reasons = {call: reason for call, _, reason in compare("c3d head.nii.gz -median 1x1x1vox -o out.nii.gz")}
    assert "an image class of its own, OrientedRASImage" in reasons["Median"]


def starts_the_helper(side, *preloaded):
    """This command has no filter for the GPU. The loader's log of each process shows whether the helper ran."""
    sitk.WriteImage(sitk.Image([side] * 3, sitk.sitkUInt8), "in.nii.gz")
    variables = ["CUDAFILTERS_DEVICE=auto", "LD_DEBUG=files", "LD_DEBUG_OUTPUT=loads"]
    variables += [f"LD_PRELOAD={library}" for library in preloaded]
    command = "cudafilters exec ThresholdImage 3 in.nii.gz out.nii.gz 0 1"
    subprocess.run(["env", *variables, *command.split()], check=True, capture_output=True)
    return any("cudafilters-card" in log.read_text() for log in Path().glob("loads.*"))


@pytest.mark.parametrize(("side", "is_early"), [(64, False), (170, True)])
def test_cuda_starts_while_a_large_image_is_read(side, is_early):
    assert starts_the_helper(side) == is_early


def test_no_early_start_in_a_program_that_uses_cuda_itself():
    if not (runtime := Path(sys.prefix, "lib", "libcudart.so")).exists():
        pytest.skip("needs conda's CUDA runtime")
    assert not starts_the_helper(170, runtime)
