"""An ordinary SimpleITK script, to try with `cudafilters exec python simpleitk_script.py [SIZE]`."""

import hashlib
import sys
import time

import SimpleITK as sitk

size = int(sys.argv[1]) if len(sys.argv) > 1 else 256
blob = sitk.GaussianSource(sitk.sitkInt16, [size] * 3, [size / 4] * 3, [size / 2] * 3, 2000)
volume = sitk.AdditiveGaussianNoise(blob, 200, seed=1)

start = time.perf_counter()
denoised = sitk.Median(volume, [2] * 3)
spots = sitk.WhiteTopHat(denoised, [3] * 3)
smooth = sitk.DiscreteGaussian(denoised, 4.0)
background = sitk.SmoothingRecursiveGaussian(denoised, 8.0)
mask = sitk.BinaryMorphologicalClosing(smooth > 800, [5] * 3)
core = sitk.BinaryErode(mask, [3] * 3)
print(f"Filtering took {time.perf_counter() - start:.2f} s", file=sys.stderr)

for image in (denoised, spots, smooth, background, mask, core):
    print(hashlib.sha1(sitk.GetArrayViewFromImage(image)).hexdigest())
