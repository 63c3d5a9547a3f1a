"""The demons of `itk` give under the accelerator what they give without it."""

import os

import numpy as np
import pytest
from itk_images import image_of, itk, pixels, same

import cudafilters as cf

METHODS = ["Demons", "SymmetricForcesDemons", "DiffeomorphicDemons"]


def runs_of(*methods):
    """ITK 6 rounds the lengths of vectors to float, and so keeps the diffeomorphic demons."""
    is_6 = itk.Version.GetITKMajorVersion() == 6
    return [f"{method}RegistrationFilter" for method in methods if not (is_6 and method == "DiffeomorphicDemons")]


def blob(dtype, shape=(7, 10, 13), shift=0):
    places = np.indices(shape) - np.reshape(shape, (-1, *[1] * len(shape))) / 2 - shift
    return image_of(dtype, shape, lambda noise: 20 + 150 * np.exp(-(places**2).sum(0) / 20) + noise % 7)


def grid(image):
    direction = itk.array_from_matrix(image.GetDirection()).tolist()
    return list(itk.size(image)), list(image.GetSpacing()), list(image.GetOrigin()), direction


def demons_of(method, dtype="float32", shape=(7, 10, 13), **options):
    fixed, count = blob(dtype, shape), len(shape)
    field = itk.Image[itk.Vector[itk.F, count], count]
    kind = getattr(itk, f"{method}RegistrationFilter")[type(fixed), type(fixed), field]

    # With more work units, ITK adds the metric's parts in the order in which they finish.
    options = {"NumberOfIterations": 3, "NumberOfWorkUnits": 1} | options
    return kind.New(FixedImage=fixed, MovingImage=blob(dtype, shape, 0.7), **options)


def field_of(demons):
    demons.Update()
    assert np.any(field := pixels(demons.GetOutput()))
    return field, grid(demons.GetOutput()), demons.GetElapsedIterations(), demons.GetMetric(), demons.GetRMSChange()


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((method, {}) for method in METHODS),
        *((method, {"dtype": "int16", "shape": (15, 18), "StandardDeviations": 1.5}) for method in METHODS),
        ("Demons", {"dtype": "float64", "UseMovingImageGradient": True, "SmoothUpdateField": True}),
        ("Demons", {"NumberOfIterations": 50, "MaximumRMSError": 0.2, "UseImageSpacing": False}),
        ("DiffeomorphicDemons", {"dtype": "uint8", "MaximumUpdateStepLength": 2.0}),
    ],
)
def test_demons(itk_runs, method, options):
    same(lambda: field_of(demons_of(method, **options)))
    assert itk_runs == runs_of(method)


@pytest.mark.parametrize("seed", range(int(os.environ.get("CUDAFILTERS_TEST_CASES", "9"))))
def test_random_demons(itk_runs, seed):
    random, method = np.random.default_rng(seed), METHODS[seed % len(METHODS)]
    options = {
        "dtype": random.choice(["uint8", "int16", "uint16", "float32", "float64"]),
        "shape": tuple(random.integers(5, 16, random.integers(2, 4))),
        "StandardDeviations": random.uniform(0.3, 2),
        "UpdateFieldStandardDeviations": random.uniform(0.3, 2),
        "SmoothDisplacementField": random.random() < 0.7,
        "SmoothUpdateField": random.random() < 0.5,
        "IntensityDifferenceThreshold": random.choice([0.001, 3]),
    }
    same(lambda: field_of(demons_of(method, **options)))
    assert itk_runs == runs_of(method)


def test_demons_follow_each_other_in_a_pipeline(itk_runs):
    def scenario():
        median = itk.MedianImageFilter.New(blob("float32", shift=1), ReleaseDataFlag=True)
        first = demons_of("Demons")
        first.SetMovingImage(median.GetOutput())
        return field_of(demons_of("DiffeomorphicDemons", InitialDisplacementField=first.GetOutput())), first.GetMetric()

    same(scenario)
    assert itk_runs == ["Median", *runs_of("Demons", "DiffeomorphicDemons")]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda demons: demons.AddObserver(itk.IterationEvent(), lambda: None), "follows the iterations"),
        (lambda demons: demons.ManualReinitializationOn(), "resumes"),
        (lambda demons: demons.GetDifferenceFunction(), "GetDifferenceFunction"),
    ],
)
def test_demons_that_only_itk_can_follow_stay_there(change, reason):
    def scenario():
        change(demons := demons_of("Demons"))
        return field_of(demons)

    same(scenario)
    assert not cf.last_run().ran_on_gpu and reason in cf.last_run().detail
