"""Filters an image through ITK's own Python wrapping of the module."""

import os
import re
from pathlib import Path

import itk
import numpy as np

ROOT = Path(__file__).parents[2]
ON_GPU = os.environ.get("CUDAFILTERS_DEVICE") == "gpu"
if not ON_GPU:
    print("Skipped: checking the kernels needs CUDAFILTERS_DEVICE=gpu. This run checks only the wrapping.")
image = itk.image_from_array(np.random.default_rng(0).integers(0, 256, (20, 30, 40), np.uint8))
ball = itk.FlatStructuringElement[3].Ball(3)


def check(cuda, expected):
    cuda.Update()
    print(cuda.GetNameOfClass(), "ran on", cuda.DescribeLastRun())
    assert cuda.DescribeLastRun().startswith("gpu") or not ON_GPU
    np.testing.assert_array_equal(itk.array_from_image(cuda.GetOutput()), itk.array_from_image(expected))


names = [name for name in dir(itk) if name.startswith("Cuda") and name.endswith("ImageFilter")]
headers = {path.stem.removeprefix("itk") for path in ROOT.glob("filters/itkCuda*ImageFilter.h")}
unwrapped = re.search('EXCLUDE REGEX "(.*)ImageFilter"', (ROOT / "wrapping/CMakeLists.txt").read_text())[1]
missing = {name for name in headers - set(names) if not re.search(unwrapped, name)}
assert missing <= {"CudaObjectnessMeasureImageFilter"}, names  # Its parent is of a remote module.
for name in names:
    assert getattr(itk, name).New().GetNameOfClass() == name

median = itk.CudaMedianImageFilter.New(image, Radius=2)
expected = itk.median_image_filter(image, radius=2)
check(median, expected)
np.testing.assert_array_equal(itk.cuda_median_image_filter(image, radius=2), expected)

dilate = itk.CudaGrayscaleDilateImageFilter.New(image, Kernel=ball)
check(dilate, itk.grayscale_dilate_image_filter(image, kernel=ball))

chain = itk.CudaChainImageFilter.New(image)
chain.AddProcessObject(median)
chain.AddProcessObject(dilate)
check(chain, itk.grayscale_dilate_image_filter(expected, kernel=ball))

median.SetDeviceMode("cpu")
median.Update()
assert median.DescribeLastRun().startswith("cpu")
