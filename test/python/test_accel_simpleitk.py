"""SimpleITK's filters under the accelerator give SimpleITK's own results and errors."""

import inspect
import pickle
import re

import numpy as np
import pytest
from accelerated import accelerator, assert_identical, compare
from volumes import OBLIQUE, make_volume, sitk

import cudafilters as cf
from cudafilters._images import simpleitk
from cudafilters.accel import _simpleitk_arrays, _table

TABLE = {name: entry for name, entry in _table.TABLE.items() if entry.options}

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"]
VOLUME = make_volume()


def image_of(dtype, shape=(7, 10, 13), seed=0, channels=None, top=120):
    values = np.random.default_rng(seed).random(shape + ((channels,) if channels else ())) * top
    image = sitk.GetImageFromArray(values.astype(dtype), isVector=bool(channels))
    image.SetSpacing((0.5, 0.8, 1.5, 1)[: len(shape)])
    image.SetOrigin((4, -5, 6, 0)[: len(shape)])
    if len(shape) < 4:
        image.SetDirection(OBLIQUE if len(shape) == 3 else (0, -1, 1, 0))
    image.SetMetaData("note", "no result has this")
    return image


def like(image, change):
    other = sitk.GetImageFromArray(change(sitk.GetArrayFromImage(image)), image.GetNumberOfComponentsPerPixel() > 1)
    other.CopyInformation(image)
    return other


def labels(image):
    return like(image, lambda pixels: pixels // 40)


def lower(image):
    return like(image, lambda pixels: pixels // 2 * (pixels > 100))


def mask_for(image):
    return image_of("uint8", image.GetSize()[::-1], seed=5, top=3)


def kernel_for(image):
    return image_of(sitk.GetArrayViewFromImage(image).dtype, (2, 3, 4)[-image.GetDimension() :], top=2.5)


def turned(image):
    turn = (
        sitk.Euler3DTransform((5, 1, 9), 0.1, 0.05, 0.2)
        if image.GetDimension() == 3
        else sitk.Euler2DTransform((1, -3), 0.2)
    )
    turn.SetTranslation((0.3, -0.2, 0.1))
    return turn


# The arguments of each function, none of them its default.
ARGUMENTS = {
    **{name: lambda x: (x, [2, 1, 0]) for name in ("Median", "Mean", "Noise")},
    "BoxMean": lambda x: (like(x, np.floor) if "float" in x.GetPixelIDTypeAsString() else x, [2, 1, 0]),
    "BinaryMedian": lambda x: (labels(x), [1, 2, 1], 2, 7),
    "Rank": lambda x: (x, 0.3, [2, 1, 1], sitk.sitkBall),
    "GrayscaleDilate": lambda x: (x, [2, 1, 1], sitk.sitkBox),
    "GrayscaleErode": lambda x: (x, [1, 2, 1], sitk.sitkCross),
    "MorphologicalGradient": lambda x: (x, [2, 2, 1], sitk.sitkCross),
    **{
        name: lambda x: (x, [2, 1, 1], sitk.sitkCross, False)
        for name in ("GrayscaleMorphologicalOpening", "GrayscaleMorphologicalClosing", "WhiteTopHat", "BlackTopHat")
    },
    "BinaryDilate": lambda x: (labels(x), [1, 0, 0], sitk.sitkCross, 7, 2.9, True),
    "BinaryErode": lambda x: (labels(x), [0, 1, 0], sitk.sitkBox, 7, 2, False),
    "BinaryMorphologicalOpening": lambda x: (labels(x), [1, 0, 0], sitk.sitkBox, 7, 2),
    "BinaryMorphologicalClosing": lambda x: (labels(x), [2, 1, 0], sitk.sitkCross, 2, False),
    "DiscreteGaussian": lambda x: (x, [2, 1, 3], 4, 0.002, False),
    "SmoothingRecursiveGaussian": lambda x: (x, [1, 2, 3], True),
    "RecursiveGaussian": lambda x: (x, 1.5, True, 2, 1),
    "Convolution": lambda x: (x, kernel_for(x), False, 2, 1),
    "OtsuThreshold": lambda x: (x, mask_for(x), 3, 9, 20, True, 2, True),
    "ConnectedThreshold": lambda x: (x, [(1, 2, 3), (4, 4, 4)], 10.5, 70.5, 9, 1),
    "SignedMaurerDistanceMap": lambda x: (labels(x), True, False, True, 2),
    "ConnectedComponent": lambda x: (lower(x), mask_for(x), True),
    "RelabelComponent": lambda x: (x, 2, False),
    "LabelContour": lambda x: (sitk.Median(labels(x)), True, 1),
    "BinaryContour": lambda x: (sitk.Median(labels(x)), True, 7, 1),
    "GrayscaleFillhole": lambda x: (x, True),
    "BinaryFillhole": lambda x: (like(x, lambda pixels: (pixels > 9).astype(pixels.dtype) * 2), True, 2),
    "ReconstructionByDilation": lambda x: (lower(x), x, True, False),
    "ReconstructionByErosion": lambda x: (x, lower(x), True, False),
    "BinaryReconstructionByDilation": lambda x: (labels(lower(x)) * 2, labels(x), 7, 2, True),
    "HMaxima": lambda x: (x, 20.7),
    "HMinima": lambda x: (x, 20, True),
    "OpeningByReconstruction": lambda x: (x, [2, 1, 1], sitk.sitkCross, True, True),
    "ClosingByReconstruction": lambda x: (x, [1, 2, 1], sitk.sitkCross, True, True),
    "RegionalMaxima": lambda x: (labels(x), 7, 70_000.5, True, False),
    "RegionalMinima": lambda x: (x, 7, 0, True, False),
    "ValuedRegionalMaxima": lambda x: (x, True),
    "ValuedRegionalMinima": lambda x: (x, True),
    "MorphologicalWatershed": lambda x: (x, 10.5, False, True),
    "MorphologicalWatershedFromMarkers": lambda x: (x, sitk.Cast(lower(x), sitk.sitkInt16), False, True),
    "GradientMagnitude": lambda x: (x, False),
    "GradientMagnitudeRecursiveGaussian": lambda x: (x, 1.5, True),
    "LaplacianRecursiveGaussian": lambda x: (x, 1.5, True),
    "UnsharpMask": lambda x: (x, [1, 2, 1.5], 0.7, 3, False),
    "ObjectnessMeasure": lambda x: (x, 0.4, 0.6, 9, False, 0, False),
    "Bilateral": lambda x: (x, 0.6, 30, 50),
    "GradientAnisotropicDiffusion": lambda x: (x, 0.02, 2, 2, 3),
    "CurvatureAnisotropicDiffusion": lambda x: (x, 0.02, 2, 2, 3),
    "CurvatureFlow": lambda x: (x, 0.02, 2),
    "Resample": lambda x: (x, [9, 8, 7], turned(x), sitk.sitkBSpline, x.GetOrigin(), [0.7] * 3, x.GetDirection(), 5.5),
    "BinaryThreshold": lambda x: (x, 10.5, 70.5, 3, 200),
    "Cast": lambda x: (x, sitk.sitkVectorInt16 if x.GetNumberOfComponentsPerPixel() > 1 else sitk.sitkInt16),
    "Clamp": lambda x: (x, sitk.sitkUnknown, 10.5, 70.5),
    "Mask": lambda x: (x, mask_for(x), 7, 2),
}


def with_other_values(name):
    """For a filter that the list above lacks: values for its flags and numbers that are not the defaults."""
    process = getattr(sitk, f"{name}ImageFilter")()
    defaults = [getattr(process, f"Get{option}")() for option in TABLE[name].options]
    return lambda x: (x, *(not each if isinstance(each, bool) else type(each)(each * 0.3 + 2) for each in defaults))


ARGUMENTS |= {name: with_other_values(name) for name in TABLE.keys() - ARGUMENTS.keys()}


def test_the_table_has_every_filter_that_simpleitk_shares_with_us():
    ours = {name for classes, _ in cf._native.table().values() for name in classes} | {"ObjectnessMeasure"}
    assert {name for name in ours if hasattr(sitk, f"{name}ImageFilter")} == TABLE.keys()


@pytest.mark.parametrize("name", sorted(TABLE.keys() - {"DiscreteGaussian", "Resample", "Cast"}))
def test_the_table_has_the_parameters_of_the_function(name):
    signatures = re.findall(r"\((.*)\) -> Image", inspect.getdoc(getattr(sitk.SimpleITK, name)))
    expected = TABLE[name].images + [each[0].lower() + each[1:] for each in TABLE[name].options]
    assert expected in [re.findall(r"(?<= )([a-z]\w*)(?==|, [a-zA-Z]|$)", each) for each in signatures]


@pytest.mark.parametrize("name", TABLE)
def test_every_pixel_type_and_option(name):
    images = [image_of(dtype, (7, 10, 13) if index % 4 < 2 else (17, 22)) for index, dtype in enumerate(TYPES)]
    images += [
        image_of("float32"),
        image_of("int16", (17, 22)),
        image_of("int32", top=2**30),
        image_of("uint8", channels=3),
    ]
    runs = 0
    for image in images:
        try:
            arguments = ARGUMENTS[name](image)
        except RuntimeError:
            continue
        report = compare(lambda: getattr(sitk, name)(*arguments))  # noqa: B023
        is_itks = report and "float" in image.GetPixelIDTypeAsString() and "only ITK's code" in report.detail
        assert report is None or report.ran_on_gpu or is_itks, (image.GetPixelIDTypeAsString(), report)
        runs += report is not None and report.ran_on_gpu
    assert runs >= 3


@pytest.mark.parametrize("name", sorted(TABLE.keys() - {"Resample"}))
def test_the_class_with_its_defaults(name):
    arguments = ARGUMENTS[name](image_of("float32" if TABLE[name].kinds == "f" else "uint8", (17, 22)))
    images = [each for each in arguments if isinstance(each, sitk.Image)][: 1 if name == "OtsuThreshold" else 2]
    assert compare(lambda: getattr(sitk, f"{name}ImageFilter")().Execute(*images)).ran_on_gpu


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "values",
    [
        (0, 0),
        (5, 5),
        (-5, -5),
        (1e-9, 2e-9),
        (1e-20, 2e-20),
        (1, 1 + 4e-7),
        (1, 1 + 7e-7),
        (1, 1 + 8e-16),
        (np.nan, 2, 7),
        (np.inf, 2, 7),
    ],
)
def test_rescaling_of_a_range_that_is_almost_none(values, dtype):
    image = sitk.GetImageFromArray(np.array([values], dtype))
    assert compare(lambda: sitk.RescaleIntensity(image, -1, 9)).ran_on_gpu


def test_keywords_and_a_name_imported_earlier():
    dilate = sitk.BinaryDilate
    assert compare(lambda: dilate(labels(VOLUME), foregroundValue=2, kernelRadius=(1, 0, 2, 9))).ran_on_gpu
    assert compare(lambda: sitk.Median(radius=[1, 2, 0], image1=VOLUME)).ran_on_gpu


TRANSFORMS = {
    "identity": sitk.Transform(),
    "translation": sitk.TranslationTransform(3, (0.3, 1.1, -2)),
    "affine": sitk.AffineTransform((1, 0.1, 0, 0, 0.9, 0.2, 0.1, 0, 1.1), (0.3, 0.2, 0.1), (3, 2, 9)),
    "similarity": sitk.Similarity3DTransform(1.1, (0, 0, 1), 0.1, (1, 0, 0), (3, 2, 9)),
    "scale": sitk.ScaleTransform(3, (1.1, 0.9, 1.3)),
    "composite": sitk.CompositeTransform(
        [turned(VOLUME), sitk.CompositeTransform([sitk.TranslationTransform(3, (1, 2, 0.3))] * 2)]
    ),
    "empty": sitk.CompositeTransform(3),
}
TRANSFORMS["scale"].SetCenter((3.3, 2.1, 9.7))


@pytest.mark.parametrize("name", TRANSFORMS)
def test_linear_transforms(name):
    assert compare(lambda: sitk.Resample(VOLUME, TRANSFORMS[name], sitk.sitkLinear, 3, sitk.sitkFloat64)).ran_on_gpu


@pytest.mark.parametrize("source", ["uint8", "int32", "float32", "float64"])
@pytest.mark.parametrize("target", ["Int8", "UInt16", "Float32"])
def test_another_output_type(source, target):
    image, pixel_id = image_of(source, top=250), getattr(sitk, f"sitk{target}")
    assert compare(lambda: sitk.Resample(image, turned(image), sitk.sitkBSpline, 100, pixel_id)).ran_on_gpu
    assert compare(lambda: sitk.Clamp(image, pixel_id, 20.5, 1e9)).ran_on_gpu


@pytest.mark.parametrize(
    "name", [name for name, entry in TABLE.items() if entry.getters and name != "RescaleIntensity"]
)
def test_getters_follow_the_last_run_wherever_it_was(name):
    def values(process):
        return repr([getattr(process, f"Get{getter}")() for getter in TABLE[name].getters])

    first, second = lower(VOLUME) + 9 * (name == "OtsuThreshold"), lower(image_of("int16")) * ("Valued" not in name)
    expected, process = getattr(sitk, f"{name}ImageFilter")(), getattr(sitk, f"{name}ImageFilter")()
    first, second = (second, first) if "Maxima" in name else (first, second)
    expected.Execute(first)
    with accelerator():
        process.Execute(first)
        assert cf.last_run().ran_on_gpu and values(process) == values(expected) and process.GetProgress() == 1
        process.AddCommand(sitk.sitkEndEvent, lambda: None)
        process.Execute(second)
        assert not cf.last_run().ran_on_gpu and values(process) != values(expected)


def test_commands_hear_their_events_and_may_abort():
    process, heard = sitk.MedianImageFilter(), []
    process.SetNumberOfWorkUnits(1)  # Only the caller's thread reports.
    process.AddCommand(sitk.sitkProgressEvent, lambda: heard.append(process.GetProgress()))
    assert "command" in compare(lambda: process.Execute(VOLUME)).detail
    assert max(heard) > 0
    process.AddCommand(sitk.sitkProgressEvent, process.Abort)
    with accelerator(), pytest.raises(RuntimeError, match="Abort"):
        process.Execute(VOLUME)


def shifted(image):
    image = sitk.Image(image)
    image.SetOrigin((9, 9, 9))
    return image


@pytest.mark.parametrize(
    "call",
    [
        lambda: sitk.Median(VOLUME, 2),
        lambda: sitk.Median(VOLUME, [1, 1]),
        lambda: sitk.Median(VOLUME, [1, -1, 1]),
        lambda: sitk.Median(VOLUME, np.array([1, 1, 1])),
        lambda: sitk.Median(VOLUME, [1, 1, 1], 1),
        lambda: sitk.Median(VOLUME, Radius=[1, 1, 1]),
        lambda: sitk.Median(VOLUME, [1, 1, 1], radius=[1, 1, 1]),
        lambda: sitk.Median(VOLUME, VOLUME),
        lambda: sitk.Median(np.zeros((3, 3))),
        lambda: sitk.Median(),
        lambda: sitk.Median(image_of("uint8", (3, 4, 5, 6))),
        lambda: sitk.Median(sitk.Image(5, 5, sitk.sitkComplexFloat32)),
        lambda: sitk.Median(sitk.Image(5, 5, sitk.sitkLabelUInt8)),
        lambda: sitk.MedianImageFilter().Execute(None),
        lambda: sitk.GrayscaleDilate(VOLUME, [1, 1, 1], 99),
        lambda: sitk.BinaryFillhole(VOLUME, 1),
        lambda: sitk.SmoothingRecursiveGaussian(VOLUME, [1, 0, 1]),
        lambda: sitk.SmoothingRecursiveGaussian(VOLUME[:, :, :3]),
        lambda: sitk.RecursiveGaussian(VOLUME[:, :, 0], direction=2),
        lambda: sitk.DiscreteGaussian(VOLUME, maximumError=2),
        lambda: sitk.ReconstructionByDilation(VOLUME, lower(VOLUME)),
        lambda: sitk.ReconstructionByDilation(lower(VOLUME), shifted(VOLUME)),
        lambda: sitk.OtsuThreshold(VOLUME, VOLUME),
        lambda: sitk.BinaryThreshold(VOLUME, 9, 3),
        lambda: sitk.Resample(VOLUME, sitk.TranslationTransform(2)),
        lambda: sitk.Resample(VOLUME, [3, 3, 3], outputDirection=(1, 0, 0, 1)),
        lambda: sitk.Resample(VOLUME, [3, 3, 3], outputDirection=[0] * 9),
    ],
)
def test_errors_are_simpleitks(call):
    assert compare(call) is None


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: sitk.GrayscaleDilate(VOLUME, [2, 2, 2], sitk.sitkAnnulus), "ball"),
        (lambda: sitk.BinaryDilate(labels(VOLUME), foregroundValue=1e6), "no int16 pixel"),
        (lambda: sitk.ConnectedThreshold(VOLUME, [(99, 0, 0)]), "outside"),
        (lambda: sitk.Resample(VOLUME, sitk.Transform(), sitk.sitkBSpline5), "interpolation"),
        (lambda: sitk.Resample(VOLUME, sitk.BSplineTransform(3, 2)), "cubic B-splines"),
        (lambda: sitk.Cast(VOLUME, sitk.sitkVectorInt16), "another kind"),
    ],
)
def test_the_unusual_goes_to_simpleitk(call, reason):
    report = compare(call)
    assert not report.ran_on_gpu and reason in report.detail


def test_results_are_images_of_their_own():
    shared = sitk.Image(VOLUME)
    before = sitk.Hash(shared)
    with accelerator():
        first, second = sitk.Median(shared), sitk.Median(shared)
        same_type = sitk.Cast(shared, shared.GetPixelID())
    first += 1
    same_type += 1
    assert_identical(pickle.loads(pickle.dumps(second)), sitk.Median(VOLUME))
    assert sitk.Hash(shared) == sitk.Hash(VOLUME) == before != sitk.Hash(same_type)


def test_an_unstable_step_is_still_warned_of(capfd):
    with accelerator():
        sitk.GradientAnisotropicDiffusion(image_of("float32"), 0.5)
    assert cf.last_run().ran_on_gpu and "unstable time step" in capfd.readouterr().err


def test_a_narrow_blur_is_as_silent_as_in_simpleitk(capfd):
    with accelerator():
        sitk.SmoothingRecursiveGaussian(image_of("float32"), 0.01)
    assert cf.last_run().ran_on_gpu and not capfd.readouterr().err


def test_shared_pixels_stay_where_they_are():
    image = make_volume()
    address = sitk.GetArrayViewFromImage(image).ctypes.data
    sharing = sitk.Image(image)
    with accelerator():
        sitk.Median(image)
    cf.median(image)
    del sharing
    assert sitk.GetArrayViewFromImage(image).ctypes.data == address


@pytest.mark.parametrize(
    "transform",
    [
        sitk.CompositeTransform(sitk.VersorRigid3DTransform((0, 0, 1), 1.5 * np.pi, (0, 0, 0), (2, 2, 9))),
        sitk.CompositeTransform([turned(VOLUME), turned(VOLUME)]).GetInverse(),
        sitk.CompositeTransform([sitk.Euler3DTransform((5, 5, 4), 0.1, 0.2, 0.3), turned(VOLUME)]).GetInverse(),
    ],
)
def test_composites_that_hide_their_parts(transform):
    report = compare(lambda: sitk.Resample(image_of("float64"), transform))
    assert report.ran_on_gpu or "exact matrices" in report.detail


def with_nans(image):
    return like(image, lambda pixels: np.where(pixels % 7 < 1, np.nan, pixels))


@pytest.mark.parametrize(
    "call",
    [
        lambda: sitk.Median(with_nans(image_of("float32"))),
        lambda: sitk.GrayscaleDilate(with_nans(image_of("float32")), [2] * 3),
        lambda: sitk.BoxMean(image_of("float64")),
        lambda: sitk.Rank(image_of("int16", (7, 10, 2))),
        lambda: sitk.GrayscaleErode(image_of("int16"), [4] * 3, sitk.sitkBox),
        lambda: sitk.Cast(image_of("float32", top=1e10), sitk.sitkUInt32),
    ],
)
def test_where_we_would_correct_itk_the_script_gets_itks_pixels(call):
    assert not compare(call).ran_on_gpu


@pytest.mark.parametrize("name", ["Mean", "Noise"])
@pytest.mark.parametrize("exponent", [-1074, -1030, -905, -520, -452, 0, 447, 505, 890, 1012, 1016])
def test_quotients_of_doubles_at_the_ends_of_their_range(name, exponent):
    image = like(image_of("float64", (3, 20, 40)), lambda pixels: np.ldexp(pixels, exponent))
    assert compare(lambda: getattr(sitk, name)(image, [2, 2, 1])).ran_on_gpu


@pytest.fixture
def stacked(monkeypatch):
    """The depths of the volumes that were made by stacking a plane."""
    depths, stack = [], simpleitk.stack
    for module in (simpleitk, _simpleitk_arrays):
        monkeypatch.setattr(module, "stack", lambda plane, count: depths.append(count) or stack(plane, count))
    return depths


@pytest.mark.parametrize(("dtype", "channels"), [("uint8", ()), ("float32", ()), ("int16", (1,)), ("float64", (3,))])
@pytest.mark.parametrize("lay_out", [np.asarray, np.asfortranarray])
def test_a_large_array_becomes_the_same_image(stacked, dtype, channels, lay_out):
    array = lay_out(np.random.default_rng(0).integers(0, 200, (16, 513, 512, *channels), "uint8").astype(dtype))
    with accelerator():
        expected = inspect.unwrap(sitk.GetImageFromArray)(array)
        found = sitk.GetImageFromArray(array)
    assert_identical(found, expected)
    assert stacked == [16] and np.array_equal(sitk.GetArrayViewFromImage(found).ravel(), array.ravel())


@pytest.mark.parametrize("channels", [None, 2])
def test_a_large_result_of_another_size(stacked, channels):
    image, grid = image_of("float64", channels=channels), image_of("uint8", (16, 180, 190))
    assert compare(lambda: sitk.Resample(image, grid)).ran_on_gpu
    assert stacked == [16]
