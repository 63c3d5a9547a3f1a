"""Resampling through any transform, N4 and demons give SimpleITK's results under the accelerator."""

import numpy as np
import pytest
from accelerated import accelerator, assert_identical, compare
from random_cases import INTEGERS, Case, each_case, threads
from volumes import sitk

import cudafilters as cf

SINCS = [getattr(sitk, f"sitk{name}WindowedSinc") for name in ("Lanczos", "Hamming", "Cosine", "Welch", "Blackman")]
VOTES = [sitk.sitkLabelGaussian, sitk.sitkLabelLinear]
DEMONS = ["Demons", "SymmetricForcesDemons", "FastSymmetricForcesDemons", "DiffeomorphicDemons"]


def resampling(case):
    how = case.pick(
        sitk.sitkNearestNeighbor, sitk.sitkLinear, sitk.sitkBSpline, sitk.sitkGaussian, *[case.pick(*SINCS)] * 2, *VOTES
    )
    dtype = case.pick(*INTEGERS[:4], "float32", "float64", "float64")
    image = case.labels(dtype) if how in VOTES else case.grey(dtype, case.pick((), (), (2,)))
    size = [case.pick(5, length, length) if axis else length + 2 for axis, length in enumerate(case.size)]
    size[1:] = [min(length, 5 if how in (*SINCS, sitk.sitkGaussian) else 30) for length in size[1:]]
    spacing = np.multiply(case.spacing, case.pick(1, 0.7, 2)).tolist()
    grid = image.GetOrigin(), spacing, image.GetDirection()
    transform, extrapolates = case.transform(image), case.pick(False, False, True)
    run = compare(lambda: sitk.Resample(image, size, transform, how, *grid, 3, sitk.sitkUnknown, extrapolates))
    assert run.ran_on_gpu, run


def observed(name, settings, images, getters):
    """The result, and the getters' values after each iteration and at the end."""
    process, heard = getattr(sitk, name)(), []
    for option, value in settings.items():
        getattr(process, f"Set{option}")(value)

    def listen():
        heard.append(repr([getattr(process, f"Get{getter}")() for getter in getters]))

    process.AddCommand(sitk.sitkIterationEvent, listen)
    result = process.Execute(*images)
    listen()
    return process, result, heard


def n4(case):
    tissue = np.where(case.waves() > 0, 400, 150) + case.random.normal(0, 10, case.size[::-1])
    image = case.place((tissue * np.exp(case.waves() * 0.2)).astype(case.pick("float32", "float32", "float64")))
    masks = case.pick([], [case.place((case.random.random(tissue.shape) * 3).astype("B"))])
    order = case.pick(1, 2, 3, 3)
    settings = {
        "MaximumNumberOfIterations": case.random.integers(1, 4, case.pick(1, 2, 3)).tolist(),
        "ConvergenceThreshold": case.pick(0, 0.001, 0.02),
        "NumberOfControlPoints": case.random.integers(order + 1, order + 4, 3).tolist(),
        "SplineOrder": order,
        "NumberOfHistogramBins": case.pick(200, 64, 17),
        "BiasFieldFullWidthAtHalfMaximum": case.pick(0.15, 0.4),
        "WienerFilterNoise": case.pick(0.01, 0.1),
        "UseMaskLabel": case.pick(True, False),
    }
    arguments = "N4BiasFieldCorrectionImageFilter", settings, [image, *masks]
    getters = "CurrentLevel", "ElapsedIterations", "CurrentConvergenceMeasurement"
    larger = sitk.Expand(sitk.Cast(image, sitk.sitkFloat32), [2] * case.dimension)
    with threads(case.pick(1, 2, 3)):
        process, expected, heard = observed(*arguments, getters)
        field = process.GetLogBiasFieldAsImage(larger)
        with accelerator():
            process, actual, ours = observed(*arguments, getters)
            assert cf.last_run().ran_on_gpu, cf.last_run()
            assert ours == heard
            assert_identical(actual, expected)
            assert_identical(process.GetLogBiasFieldAsImage(larger), field)


def demons(case):
    name, dtype = case.pick(*DEMONS), case.pick("uint8", "int16", "float32", "float32", "float64")
    pixels = 100 + 100 * case.waves()
    images = [case.place(each.astype(dtype)) for each in (pixels, np.roll(pixels, 1, -1) * 0.95)]
    if name == "Demons":
        images[1].SetOrigin(np.add(case.origin, case.pick(0, 0.7)).tolist())
    settings = {
        "NumberOfWorkUnits": case.pick(1, 2),
        "NumberOfIterations": case.pick(1, 2, 3),
        "MaximumRMSError": case.pick(0.02, 0.4),
        "SmoothDisplacementField": case.pick(True, True, False),
        "StandardDeviations": case.reals(0.3, 2.5, 3),
        "SmoothUpdateField": case.pick(True, False),
        "UpdateFieldStandardDeviations": case.reals(0.3, 1.5, 3),
        "MaximumError": case.pick(0.1, 0.01),
        "IntensityDifferenceThreshold": case.pick(0.001, 5),
        "UseMovingImageGradient": case.pick(True, False),
        "UseGradientType": case.pick(0, 0, 1, 2, 3),
        "MaximumUpdateStepLength": case.pick(0.5, 2, 0.1, 0),
        "UseFirstOrderExp": case.pick(True, False, False),
    }
    name += "RegistrationFilter"
    settings = {option: value for option, value in settings.items() if hasattr(getattr(sitk, name), f"Set{option}")}
    arguments = name, settings, images + case.pick([], [case.field(2)]), ("ElapsedIterations", "Metric")
    process, expected, heard = observed(*arguments)
    change = process.GetRMSChange()
    with accelerator():
        process, actual, ours = observed(*arguments)
        assert cf.last_run().ran_on_gpu, cf.last_run()
        assert_identical(actual, expected)
        assert (ours, process.GetRMSChange()) == (heard, change)


@pytest.mark.parametrize(("kind", "count"), [(resampling, 80), (n4, 20), (demons, 50)])
def test_random_cases(kind, count):
    each_case(count, kind)


def test_a_command_stops_a_registration():
    case = Case(0)
    images = [case.place((100 * case.waves()).astype("f")) for _ in range(2)]

    def stopped():
        process = sitk.DiffeomorphicDemonsRegistrationFilter()
        process.AddCommand(
            sitk.sitkIterationEvent, lambda: process.GetElapsedIterations() < 2 or process.StopRegistration()
        )
        field = process.Execute(*images)
        assert process.GetElapsedIterations() == 2
        return field

    assert compare(stopped).ran_on_gpu


def test_an_inverted_composite_keeps_its_last_bits():
    case = next(case for case in map(Case, range(9)) if case.dimension == 3)
    image, scale, turn = case.grey("float64"), sitk.ScaleTransform(3, (1.05, 0.93, 1.1)), sitk.Euler3DTransform()
    middle = image.TransformContinuousIndexToPhysicalPoint([size / 2 for size in case.size])
    for angle in np.linspace(0.01, 0.2, 10):
        turn.SetRotation(angle, -angle / 3, 0.1)
        turn.SetTranslation((0.3, angle, -0.7))
        for part in (scale, turn):
            part.SetCenter(middle)
        inverse = sitk.CompositeTransform([scale, turn]).GetInverse()
        assert compare(lambda inverse=inverse: sitk.Resample(image, inverse)).ran_on_gpu


def test_a_field_with_another_interpolator_stays_with_simpleitk():
    case = Case(3)
    image, transform = case.grey("float32"), sitk.DisplacementFieldTransform(case.field(2))
    transform.SetInterpolator(sitk.sitkNearestNeighbor)
    assert not compare(lambda: sitk.Resample(image, transform)).ran_on_gpu


@pytest.mark.parametrize(
    "call",
    [
        lambda image: sitk.LabelStatisticsImageFilter().Execute(image, image > 100),
        lambda image: sitk.LabelShapeStatisticsImageFilter().Execute(image > 100),
        lambda image: sitk.HausdorffDistanceImageFilter().Execute(image > 100, image > 90),
        lambda image: sitk.N4BiasFieldCorrection(image),
        lambda image: sitk.DemonsRegistrationFilter().Execute(image, image + 1),
        lambda image: sitk.Resample(image, sitk.BSplineTransform(3)),
    ],
)
def test_what_exceeds_the_device_says_so(call):
    image = sitk.GetImageFromArray(np.random.default_rng(0).uniform(50, 150, (40, 40, 40)).astype("f"))
    cf.set_memory_limit("50K")
    try:
        with accelerator(), pytest.raises(RuntimeError, match="device memory"):
            call(image)
    finally:
        cf.set_memory_limit(None)
