"""ITK's own Python examples write the same files under `cudafilters exec`, with our filters on the GPU."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from command import data

pytest.importorskip("itk")
SOURCE = Path(os.environ.get("CUDAFILTERS_TEST_ITK_EXAMPLES", "/nonexistent"))
pytestmark = pytest.mark.skipif(not SOURCE.is_dir(), reason="needs the source of ITKSphinxExamples")

BRAIN, HEAD, MASK = "BrainProtonDensitySlice.png", "cthead1.png", "BinaryThresholdImageFilter.png"

# The arguments of each example, and the filter objects in it that we have.
EXAMPLES = {
    "MedianFilteringOfAnImage": (f"{HEAD} out.png 2", "Median"),
    "MeanFilteringOfAnImage": (f"{HEAD} out.png 2", "Mean"),
    "ComputesSmoothingWithGaussianKernel": (f"{BRAIN} out.png 3", "SmoothingRecursiveGaussian"),
    "ComputeCurvatureFlow": (f"{BRAIN} out.png 4 0.125", "CurvatureFlow RescaleIntensity"),
    "ComputeCurvatureAnisotropicDiffusion": (
        f"{BRAIN} out.png 5 0.125 3",
        "CurvatureAnisotropicDiffusion RescaleIntensity",
    ),
    "ComputeGradientAnisotropicDiffusion": (
        f"{BRAIN} out.png 5 0.125 3",
        "GradientAnisotropicDiffusion RescaleIntensity",
    ),
    "DilateAGrayscaleImage": (f"{HEAD} out.png 5", "GrayscaleDilate"),
    "ErodeAGrayscaleImage": (f"{HEAD} out.png 5", "GrayscaleErode"),
    "DilateUsingFunctionalGrayscale": (f"{HEAD} out.png 5", "GrayscaleFunctionDilate"),
    "DilateABinaryImage": (f"{MASK} out.png 5", "BinaryDilate"),
    "ErodeABinaryImage": (f"{MASK} out.png 5", "BinaryErode"),
    "RemoveHolesNotConnectedToImageBoundaries": (f"{MASK} out.png", "BinaryFillhole"),
    "SegmentWithWatershedImageFilter": (f"{BRAIN} out.png 0.005 0.5", "GradientMagnitude"),
    "ProcessA2DSliceOfA3DImage": ("HeadMRVolume.mha out.mha 20", "Median"),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    arguments, filters = EXAMPLES[name]
    image, output, *others = arguments.split()
    command = [sys.executable, next(SOURCE.rglob(f"{name}/Code.py")), data(f"itk/input/{image}"), output, *others]
    files = []
    for prefix in ([], ["cudafilters", "exec", "--profile"]):
        result = subprocess.run([*prefix, *command], capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        files.append(Path(output).read_bytes())
        os.remove(output)
    assert files[0] == files[1]
    assert set(re.findall(r"(\w+) +\d+ +[\d.]+  gpu", result.stderr)) == set(filters.split()), result.stderr
