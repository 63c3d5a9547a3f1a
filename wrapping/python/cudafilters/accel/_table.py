"""The filters that the accelerator takes, in the terms of SimpleITK and itk."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from .._recipe.builder import Recipe, Slot
from . import _writers
from ._writers import ItkCall

_INTEGERS, _REALS = "iu", "f"


@dataclass(frozen=True)
class Entry:
    # What follows Set and Get, in the order of the parameters of SimpleITK's function.
    options: str
    write: Callable[[Recipe, ItkCall], Slot] = _writers.directly

    # The further options that only itk has.
    itk_options: str = ""

    # These are SimpleITK's. It has kinds of pixels as NumPy spells them, and an output type if not the input's.
    images: str = "image1"
    kinds: str = "iuf"
    takes_vectors: bool = False
    second: Literal["same", "mask", "labels"] = "same"
    output: str | None = None
    getters: Mapping[str, str] = field(default_factory=dict)

    # A filter that does not make up for the bus runs on the GPU only if the device mode demands that.
    pays: bool = True


_ELEMENT = "KernelRadius KernelType"
_VALUES = "BackgroundValue ForegroundValue"
_DIFFUSION = Entry(
    "TimeStep ConductanceParameter ConductanceScalingUpdateInterval NumberOfIterations",
    itk_options="UseImageSpacing",
    kinds=_REALS,
)
_RECONSTRUCTION = Entry("FullyConnected UseInternalCopy", _writers.reconstruction, images="markerImage maskImage")
_DERIVATIVE = Entry("Sigma NormalizeAcrossScale", _writers.in_real_numbers, output="float32")

TABLE = {
    **dict.fromkeys(["Median", "Mean", "BoxMean", "Noise"], Entry("Radius", takes_vectors=True)),
    "BinaryMedian": Entry("Radius ForegroundValue BackgroundValue", kinds=_INTEGERS),
    "Rank": Entry("Rank Radius KernelType", takes_vectors=True),
    **dict.fromkeys(["GrayscaleDilate", "GrayscaleErode"], Entry(_ELEMENT, itk_options="Boundary")),
    "MorphologicalGradient": Entry(_ELEMENT),
    **dict.fromkeys(
        ["GrayscaleMorphologicalOpening", "GrayscaleMorphologicalClosing", "WhiteTopHat", "BlackTopHat"],
        Entry(f"{_ELEMENT} SafeBorder"),
    ),
    **dict.fromkeys(
        ["BinaryDilate", "BinaryErode"], Entry(f"{_ELEMENT} {_VALUES} BoundaryToForeground", kinds=_INTEGERS)
    ),
    "BinaryMorphologicalOpening": Entry(f"{_ELEMENT} {_VALUES}", kinds=_INTEGERS),
    "BinaryMorphologicalClosing": Entry(f"{_ELEMENT} ForegroundValue SafeBorder", kinds=_INTEGERS),
    "DiscreteGaussian": Entry(
        "Variance MaximumKernelWidth MaximumError UseImageSpacing",
        _writers.discrete_gaussian,
        itk_options="FilterDimensionality",
    ),
    "SmoothingRecursiveGaussian": Entry(
        "Sigma NormalizeAcrossScale", _writers.smoothing_recursive_gaussian, takes_vectors=True, output="float32"
    ),
    "RecursiveGaussian": Entry(
        "Sigma NormalizeAcrossScale Order Direction", _writers.in_real_numbers, takes_vectors=True, output="float32"
    ),
    "Convolution": Entry(
        "Normalize BoundaryCondition OutputRegionMode", _writers.convolution, images="image kernelImage"
    ),
    "OtsuThreshold": Entry(
        "InsideValue OutsideValue NumberOfHistogramBins MaskOutput MaskValue ReturnBinMidpoint",
        _writers.otsu,
        itk_options="AutoMinimumMaximum",
        images="image maskImage",
        second="mask",
        output="uint8",
        getters={"Threshold": "threshold"},
    ),
    "ConnectedThreshold": Entry(
        "SeedList Lower Upper ReplaceValue Connectivity", _writers.connected_threshold, output="uint8"
    ),
    "SignedMaurerDistanceMap": Entry(
        "InsideIsPositive SquaredDistance UseImageSpacing BackgroundValue",
        _writers.distance,
        kinds=_INTEGERS,
        output="float32",
    ),
    "ConnectedComponent": Entry(
        "FullyConnected",
        _writers.labels,
        images="image maskImage",
        second="mask",
        kinds=_INTEGERS,
        output="uint32",
        getters={"ObjectCount": "objects"},
    ),
    "RelabelComponent": Entry(
        "MinimumObjectSize SortByObjectSize",
        _writers.labels,
        kinds=_INTEGERS,
        getters={
            "NumberOfObjects": "objects",
            "OriginalNumberOfObjects": "original objects",
            "SizeOfObjectsInPixels": "sizes",
            "SizeOfObjectsInPhysicalUnits": "physical sizes",
        },
    ),
    "LabelContour": Entry("FullyConnected BackgroundValue", kinds=_INTEGERS),
    "BinaryContour": Entry(f"FullyConnected {_VALUES}", kinds=_INTEGERS),
    "GrayscaleFillhole": Entry("FullyConnected"),
    "BinaryFillhole": Entry("FullyConnected ForegroundValue", kinds=_INTEGERS),
    **dict.fromkeys(["ReconstructionByDilation", "ReconstructionByErosion"], _RECONSTRUCTION),
    "BinaryReconstructionByDilation": Entry(
        f"{_VALUES} FullyConnected", _writers.reconstruction, images=_RECONSTRUCTION.images, kinds=_INTEGERS
    ),
    "HMaxima": Entry("Height", itk_options="FullyConnected"),
    "HMinima": Entry("Height FullyConnected"),
    **dict.fromkeys(
        ["OpeningByReconstruction", "ClosingByReconstruction"], Entry(f"{_ELEMENT} FullyConnected PreserveIntensities")
    ),
    "RegionalMaxima": Entry(f"{_VALUES} FullyConnected FlatIsMaxima", _writers.extrema, output="uint32"),
    "RegionalMinima": Entry(f"{_VALUES} FullyConnected FlatIsMinima", _writers.extrema, output="uint32"),
    **dict.fromkeys(
        ["ValuedRegionalMaxima", "ValuedRegionalMinima"], Entry("FullyConnected", getters={"Flat": "flat"})
    ),
    "MorphologicalWatershed": Entry("Level MarkWatershedLine FullyConnected", _writers.labels, output="uint32"),
    "MorphologicalWatershedFromMarkers": Entry(
        "MarkWatershedLine FullyConnected", images="image markerImage", second="labels"
    ),
    "GradientMagnitude": Entry("UseImageSpacing", _writers.in_real_numbers, output="float32"),
    **dict.fromkeys(["GradientMagnitudeRecursiveGaussian", "LaplacianRecursiveGaussian"], _DERIVATIVE),
    "UnsharpMask": Entry("Sigmas Amount Threshold Clamp", kinds=_REALS),
    "ObjectnessMeasure": Entry(
        "Alpha Beta Gamma ScaleObjectnessMeasure ObjectDimension BrightObject", _writers.objectness, kinds=_REALS
    ),
    "Bilateral": Entry("DomainSigma RangeSigma NumberOfRangeGaussianSamples", takes_vectors=True),
    **dict.fromkeys(["GradientAnisotropicDiffusion", "CurvatureAnisotropicDiffusion"], _DIFFUSION),
    "CurvatureFlow": Entry(
        "TimeStep NumberOfIterations", _writers.in_output_type, itk_options="UseImageSpacing", output="float64"
    ),
    "Resample": Entry(
        "Size Transform Interpolator OutputOrigin OutputSpacing OutputDirection DefaultPixelValue OutputPixelType "
        "UseNearestNeighborExtrapolator",
        _writers.resample,
        takes_vectors=True,
    ),
    "BinaryThreshold": Entry(
        "LowerThreshold UpperThreshold InsideValue OutsideValue", _writers.threshold, output="uint8", pays=False
    ),
    "Cast": Entry("OutputPixelType", _writers.cast, takes_vectors=True, pays=False),
    "Clamp": Entry("OutputPixelType LowerBound UpperBound", _writers.clamp, takes_vectors=True, pays=False),
    "Mask": Entry(
        "OutsideValue MaskingValue",
        _writers.mask,
        images="image maskImage",
        second="mask",
        takes_vectors=True,
        pays=False,
    ),
}
