#!/usr/bin/env python3
"""spread.py [RUNS]: how far SimpleITK's sums differ between equal runs, and where ours lie."""

import sys
from collections.abc import Callable

import numpy as np
import SimpleITK as sitk

import cudafilters.accel


def value_of(name: str, getter: str, images: list[sitk.Image], *label: int) -> Callable[[], float]:
    def compute() -> float:
        process = getattr(sitk, name)()
        process.SetNumberOfWorkUnits(16)
        process.Execute(*images)
        return getattr(process, f"Get{getter}")(*label)

    return compute


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 50
    noise = np.random.default_rng(0).normal(100, 30, (2, 64, 96, 96))
    first, second = (sitk.SmoothingRecursiveGaussian(sitk.GetImageFromArray(each), 2) for each in noise)
    first, second = (sitk.Cast(each, sitk.sitkFloat64) / 3 for each in (first, second))
    masks = [each > 34 for each in (first, second)]
    for mask in masks:
        mask.SetSpacing([0.7, 0.8, 1.3])
    cases = {
        "Statistics: variance": value_of("StatisticsImageFilter", "Variance", [first]),
        "LabelStatistics: mean": value_of("LabelStatisticsImageFilter", "Mean", [first, first > 34], 1),
        "HausdorffDistance: average": value_of("HausdorffDistanceImageFilter", "AverageHausdorffDistance", masks),
        "Demons: metric": value_of("DemonsRegistrationFilter", "Metric", [first, second]),
    }
    theirs = {name: [compute() for _ in range(runs)] for name, compute in cases.items()}
    cudafilters.accel.install()
    print("value", "distinct", "spread_ulps", "ours_above_least_ulps", "ours_on_gpu", sep="\t")
    for name, values in theirs.items():
        least, ulp = min(values), np.spacing(min(values))
        cells = len(set(values)), (max(values) - least) / ulp, (cases[name]() - least) / ulp
        print(name, *cells, cudafilters.last_run().ran_on_gpu, sep="\t")


if __name__ == "__main__":
    main()
