"""The Segment Editor's calls give the same voxels with our filters. test/slicer runs this beside Slicer's libraries."""

import importlib
import itertools

import numpy as np
import pytest
from cases import assert_same

import cudafilters as cf
from cudafilters import _runtime, segment_editor

vtk = pytest.importorskip("vtk")
numpy_support = pytest.importorskip("vtkmodules.util.numpy_support")

SPACING = (0.7, 1.0, 2.5)


def blobs(shape=(11, 26, 31), seed=0):
    """They touch the borders."""
    noise = np.random.default_rng(seed).random(shape).astype("float32")
    return (cf.mean(noise, 1) > 0.53).astype("uint8")


MASKS = [
    blobs(),
    blobs((1, 20, 3)),
    np.ones((5, 6, 7), "uint8"),
    np.zeros((5, 6, 7), "uint8"),
    blobs(seed=1).astype("int16"),
]


def as_image(voxels):
    image = vtk.vtkImageData()
    image.SetExtent(
        [
            bound
            for first, count in zip((3, -2, 0), voxels.shape[::-1], strict=True)
            for bound in (first, first + count - 1)
        ]
    )
    image.SetSpacing(SPACING)
    image.SetOrigin(4, 5, 6)
    image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(voxels.ravel(), deep=True))
    return image


def content(image):
    return image.GetExtent(), image.GetSpacing(), image.GetOrigin(), image.GetScalarType()


def voxels_of(image):
    return numpy_support.vtk_to_numpy(image.GetPointData().GetScalars()).copy()


def threshold(source, above, inside, outside):
    """It has not run yet."""
    algorithm = vtk.vtkImageThreshold()
    algorithm.SetInputConnection(source.GetOutputPort()) if source.IsA("vtkAlgorithm") else algorithm.SetInputData(
        source
    )
    algorithm.ThresholdByUpper(above)
    algorithm.SetInValue(inside)
    algorithm.SetOutValue(outside)
    return algorithm


def updated(algorithm, source):
    algorithm.SetInputConnection(source.GetOutputPort())
    algorithm.Update()
    return algorithm.GetOutput()


@pytest.fixture(autouse=True)
def switch_off():
    yield
    segment_editor.disable()


def compare(effect, masks=MASKS, on_gpu=True):
    for mask in masks:
        segment_editor.disable()
        expected = effect(as_image(mask))
        segment_editor.enable()
        _runtime.set_last_run(None)
        actual = effect(as_image(mask))
        assert cf.last_run().ran_on_gpu == on_gpu, cf.last_run()
        assert content(actual) == content(expected)
        assert_same(voxels_of(actual), voxels_of(expected))


def median(size):
    def effect(image):
        algorithm = vtk.vtkImageMedian3D()
        algorithm.SetInputData(image)
        algorithm.SetKernelSize(*size)
        algorithm.Update()
        return algorithm.GetOutput()

    return effect


SIZES = [(1, 1, 1), (3, 3, 3), (7, 5, 1), (13, 9, 5)]


@pytest.mark.parametrize("size", SIZES)
def test_median(size):
    compare(median(size))


@pytest.mark.parametrize(("size", "value"), list(itertools.product(SIZES, (0, 1))))
def test_opening_and_closing(size, value):
    def effect(image):
        algorithm = vtk.vtkImageOpenClose3D()
        algorithm.SetOpenValue(value)
        algorithm.SetCloseValue(1 - value)
        algorithm.SetKernelSize(*size)
        return updated(algorithm, threshold(image, 1, 1, 0))

    compare(effect)


@pytest.mark.parametrize("millimetres", [0.1, 1, 3])
@pytest.mark.parametrize("way", ["update", "pipeline", "changed"])
def test_gaussian(millimetres, way):
    def effect(image):
        algorithm = vtk.vtkImageGaussianSmooth()
        last = threshold(algorithm, 0, 0, 0)
        last.ReplaceInOff()
        source = threshold(image, 1, 255, 0)
        algorithm.SetInputConnection(source.GetOutputPort())
        if way == "changed":
            last.Update()
        algorithm.SetStandardDeviation(*(millimetres / each for each in SPACING))
        algorithm.SetRadiusFactor(4)
        last = algorithm if way == "update" else last
        last.Update()
        return last.GetOutput()

    compare(effect)


def of_slicer(name):
    return getattr(pytest.importorskip("slicer"), name)()


# Margin's, and those of Hollow's three modes for a shell of 3 mm.
@pytest.mark.parametrize(("inner", "outer"), [(None, 0.7), (None, 3.5), (-1.15, 1.5), (0.07, 3.07), (-2.3, 0)])
@pytest.mark.parametrize("inverts", [False, True])
def test_margin_and_hollow(inner, outer, inverts):
    def effect(image):
        algorithm = of_slicer("vtkITKImageMargin")
        algorithm.CalculateMarginInMMOn()
        algorithm.SetOuterMarginMM(outer)
        if inner is not None:
            algorithm.SetInnerMarginMM(inner)
        return updated(algorithm, threshold(image, 1, not inverts, inverts))

    compare(effect)


@pytest.mark.parametrize("smallest", [0, 4])
def test_islands(smallest):
    counts = []

    def effect(image):
        cast = vtk.vtkImageCast()
        cast.SetInputData(image)
        cast.SetOutputScalarTypeToUnsignedInt()
        algorithm = of_slicer("vtkITKIslandMath")
        algorithm.SetFullyConnected(False)
        algorithm.SetMinimumSize(smallest)
        result = updated(algorithm, cast)
        counts.append((algorithm.GetNumberOfIslands(), algorithm.GetOriginalNumberOfIslands()))
        return result

    compare(effect)
    assert counts[::2] == counts[1::2] and counts[0][0] > 1


def test_the_unusual_falls_back_with_a_message(caplog):
    compare(median((2, 3, 3)), MASKS[:1], on_gpu=False)
    compare(median((3, 3, 3)), [MASKS[0] * 9], on_gpu=False)
    assert caplog.messages == [
        "vtkImageMedian3D runs on the CPU: the kernel's size is even",
        "vtkImageMedian3D runs on the CPU: the image has other values than 0 and 1",
    ]


def test_switching_off():
    segment_editor.enable()
    assert segment_editor.is_enabled() and type(vtk.vtkImageMedian3D()) is not vtk.vtkImageMedian3D
    segment_editor.disable()
    assert not segment_editor.is_enabled() and type(vtk.vtkImageMedian3D()) is vtk.vtkImageMedian3D


@pytest.mark.parametrize(
    "action",
    [
        "apply_median_smoothing",
        "apply_opening",
        "apply_closing",
        "apply_gaussian_smoothing",
        "keep_largest_island",
        "remove_small_islands",
    ],
)
def test_through_trame_slicer(action):
    core, slicer = pytest.importorskip("trame_slicer.core"), importlib.import_module("slicer")
    effects = importlib.import_module("trame_slicer.segmentation")

    def effect(image):
        app = core.SlicerApp()
        volume = app.scene.AddNewNodeByClass("vtkMRMLScalarVolumeNode")
        image.SetExtent(0, 30, 0, 25, 0, 10)
        image.SetOrigin(0, 0, 0)
        image.SetSpacing(1, 1, 1)
        volume.SetSpacing(SPACING)
        volume.SetAndObserveImageData(image)
        editor = app.segmentation_editor
        editor.set_active_segmentation(editor.create_empty_segmentation_node(), volume)
        segment = editor.add_empty_segment()
        editor.set_active_segment_id(segment)
        labelmap = editor.create_modifier_labelmap()
        labelmap.GetPointData().SetScalars(image.GetPointData().GetScalars())
        editor.apply_labelmap(labelmap)
        if "island" in action:
            getattr(editor.set_active_effect_type(effects.SegmentationEffectIslands), action)(
                *[9] * ("small" in action)
            )
        else:
            getattr(editor.set_active_effect_type(effects.SegmentationEffectSmoothing), action)(
                1 if "gauss" in action else 4, segment
            )
        result = slicer.vtkOrientedImageData()
        result.DeepCopy(editor.get_segment_labelmap(segment))
        assert 0 < voxels_of(result).sum() != MASKS[0].sum()
        return result

    compare(effect, MASKS[:1])
