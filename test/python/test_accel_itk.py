"""itk's functions under the accelerator give itk's own results."""

import contextlib
import re

import pytest
from cases import random_image
from itk_images import accelerator, assert_identical, image_of, itk

import cudafilters as cf


def compare(call):
    expected = call()
    with accelerator():
        assert_identical(call(), expected)
    return cf.last_run()


def sinc(window, radius, image):
    return itk.WindowedSincInterpolateImageFunction[
        type(image), radius, getattr(itk, f"{window}WindowFunction")[radius]
    ]


def resampling(interpolator, image=None, **options):
    turn = itk.Euler3DTransform.New()
    turn.SetRotation(0.1, 0.05, 0.2)
    both = itk.CompositeTransform[itk.D, 3].New()
    both.AddTransform(turn)
    both.AddTransform(shift := itk.TranslationTransform[itk.D, 3].New())
    shift.SetOffset((0.3, 1.1, -0.7))
    grid = {"size": (9, 8, 7), "output_origin": (4, -5, 6), "output_start_index": (1, -1, 0)}
    made = interpolator.New(REAL if image is None else image, **options)
    return {"transform": both, "interpolator": made, "default_pixel_value": 5, **grid}


SHORT, REAL, FLAT = image_of("int16"), image_of("float32"), image_of("uint8", (17, 22))
LABELS, LOWER = image_of("uint8", change=lambda x: x // 40), image_of("int16", change=lambda x: x // 2 * (x > 100))
ELEMENT = itk.FlatStructuringElement[3]
BALL, BINARY = ELEMENT.Ball([2, 1, 1]), {"foreground_value": 2, "radius": [1, 0, 0]}

CASES = [
    ("Median", SHORT, {"radius": 2}),
    ("Median", random_image(), {}),
    ("Mean", FLAT, {"Radius": [1, 3]}),
    ("Noise", REAL, {}),
    ("BinaryMedian", LABELS, BINARY),
    ("GrayscaleDilate", SHORT, {"kernel": BALL, "boundary": 119}),
    ("GrayscaleErode", SHORT, {"radius": 2}),
    ("GrayscaleMorphologicalOpening", REAL, {"kernel": BALL, "safe_border": False}),
    ("GrayscaleMorphologicalClosing", FLAT, {}),
    ("WhiteTopHat", SHORT, {"kernel": ELEMENT.Annulus([2, 2, 2], 1, True)}),
    ("BlackTopHat", SHORT, {"kernel": ELEMENT.Box([2, 1, 1])}),
    ("MorphologicalGradient", SHORT, {"kernel": BALL}),
    ("BinaryDilate", LABELS, {"kernel": BALL, "dilate_value": 2}),
    ("BinaryErode", LABELS, BINARY),
    ("BinaryMorphologicalOpening", LABELS, BINARY),
    ("BinaryMorphologicalClosing", LABELS, BINARY),
    ("DiscreteGaussian", SHORT, {"sigma": 1.5, "filter_dimensionality": 2}),
    ("SmoothingRecursiveGaussian", SHORT, {"sigma_array": [1, 2, 3]}),
    ("RecursiveGaussian", SHORT, {"sigma": 2, "direction": 1, "order": 1}),
    ("Convolution", REAL, {"kernel_image": image_of("float32", (2, 3, 4)), "output_region_mode": 1}),
    ("OtsuThreshold", SHORT, {"inside_value": -3, "number_of_histogram_bins": 20}),
    ("OtsuThreshold", REAL, {}),
    ("ConnectedThreshold", SHORT, {"seed": [1, 2, 3], "lower": 0, "upper": 110, "replace_value": 300}),
    ("SignedMaurerDistanceMap", LABELS, {"inside_is_positive": True}),
    ("SignedMaurerDistanceMap", image_of("float32", change=lambda x: x // 40), {"background_value": 1}),
    ("ConnectedComponent", LOWER, {"fully_connected": True}),
    ("RelabelComponent", SHORT, {"minimum_object_size": 8}),
    ("LabelContour", LABELS, {}),
    ("BinaryContour", LABELS, {"foreground_value": 2}),
    ("GrayscaleFillhole", SHORT, {}),
    ("BinaryFillhole", image_of("uint8", change=lambda x: x > 9), {"foreground_value": 1}),
    ("ReconstructionByDilation", LOWER, {"mask_image": SHORT}),
    ("ReconstructionByErosion", SHORT, {"mask_image": LOWER}),
    (
        "BinaryReconstructionByDilation",
        image_of("uint8", change=lambda x: (x > 110) * 2),
        {"mask_image": LABELS, "foreground_value": 2},
    ),
    ("HMaxima", SHORT, {"height": 20, "fully_connected": True}),
    ("HMinima", FLAT, {}),
    ("OpeningByReconstruction", SHORT, {"kernel": BALL, "preserve_intensities": True}),
    ("ClosingByReconstruction", REAL, {"kernel": BALL}),
    ("RegionalMaxima", REAL, {}),
    ("RegionalMinima", SHORT, {"foreground_value": 3, "fully_connected": True}),
    ("ValuedRegionalMaxima", FLAT, {}),
    ("ValuedRegionalMinima", REAL, {}),
    ("MorphologicalWatershed", SHORT, {"level": 20, "mark_watershed_line": False}),
    ("MorphologicalWatershedFromMarkers", REAL, {"marker_image": LOWER}),
    ("GradientMagnitude", SHORT, {}),
    ("GradientMagnitudeRecursiveGaussian", SHORT, {"sigma": 1.5}),
    ("LaplacianRecursiveGaussian", REAL, {"normalize_across_scale": True}),
    ("UnsharpMask", SHORT, {"sigma": 2, "amount": 3}),
    ("Bilateral", FLAT, {"domain_sigma": 0.6}),
    ("GradientAnisotropicDiffusion", REAL, {"time_step": 0.02, "number_of_iterations": 2}),
    ("CurvatureAnisotropicDiffusion", REAL, {"time_step": 0.02, "number_of_iterations": 2, "use_image_spacing": False}),
    ("CurvatureFlow", REAL, {"number_of_iterations": 2}),
    ("Resample", SHORT, {"reference_image": image_of("int16", (5, 6, 7)), "use_reference_image": True}),
    ("Resample", REAL, resampling(itk.NearestNeighborInterpolateImageFunction)),
    ("Resample", REAL, resampling(itk.LinearInterpolateImageFunction)),
    ("Resample", REAL, resampling(itk.GaussianInterpolateImageFunction, Sigma=[0.6, 0.9, 1.1], Alpha=2.5)),
    ("Resample", LABELS, resampling(itk.LabelImageGaussianInterpolateImageFunction, LABELS, Sigma=[0.5, 1, 1.5])),
    ("Resample", REAL, resampling(sinc("Lanczos", 3, REAL))),
    ("Resample", SHORT, resampling(sinc("Hamming", 3, SHORT), SHORT)),
    ("BinaryThreshold", SHORT, {"lower_threshold": 30, "outside_value": -2}),
    ("Cast", SHORT, {"ttype": (type(SHORT), type(REAL))}),
    ("RescaleIntensity", REAL, {"ttype": (type(REAL), itk.Image[itk.UC, 3]), "output_minimum": 3}),
    ("RescaleIntensity", SHORT, {"ttype": (type(SHORT), type(REAL)), "output_minimum": 0, "output_maximum": 0.7}),
    ("ConnectedComponent", LOWER, {"background_value": 2}),
    ("GrayscaleFunctionDilate", SHORT, {"kernel": BALL}),
    ("GrayscaleFunctionErode", FLAT, {"radius": 2}),
    ("Mask", SHORT, {"mask_image": LOWER, "outside_value": 1}),
]


def function(name):
    return getattr(itk, re.sub("(?<=.)(?=[A-Z])", "_", name).lower() + "_image_filter")


@pytest.mark.parametrize(("name", "image", "options"), CASES, ids=[case[0] for case in CASES])
def test_function(name, image, options):
    report = compare(lambda: function(name)(image, **options))
    assert report.ran_on_gpu, report


def test_a_source_is_updated_first():
    assert compare(lambda: itk.median_image_filter(itk.AbsImageFilter.New(SHORT))).ran_on_gpu


@pytest.mark.parametrize(
    ("name", "image", "options", "reason"),
    [
        (
            "GradientAnisotropicDiffusion",
            REAL,
            {"fixed_average_gradient_magnitude": 1, "number_of_iterations": 1},
            "Fixed",
        ),
        ("GrayscaleDilate", FLAT, {"kernel": itk.FlatStructuringElement[2].Polygon([4, 4], 4)}, "polygon"),
        ("Resample", REAL, resampling(sinc("Welch", 2, REAL)), "interpolation"),
    ],
)
def test_the_unusual_goes_to_itk(name, image, options, reason):
    report = compare(lambda: function(name)(image, **options))
    assert not report.ran_on_gpu and reason in report.detail


@pytest.mark.parametrize(("name", "image", "options"), CASES[:1] + CASES[2:], ids=[c[0] for c in CASES[:1] + CASES[2:]])
def test_every_getter_of_an_object(name, image, options):
    def answers():
        process = getattr(itk, f"{name}ImageFilter").New(image, **options)
        process.Update()
        for getter in dir(process):
            if getter.startswith("Get") and not re.search(
                "MTime|Progress|TimeStamp$|ReferenceCount|(In|Out)puts$", getter
            ):
                with contextlib.suppress(TypeError, RuntimeError):
                    if isinstance(value := getattr(process, getter)(), int | float | tuple | str):
                        yield getter, value

    expected = dict(answers())
    with accelerator():
        assert dict(answers()) == expected
    assert cf.last_run().ran_on_gpu
