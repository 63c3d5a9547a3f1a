"""One function for each filter of the command, with its options."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, Unpack, cast

from ._dispatch import Recording, apply, to_kernel
from ._native import Filter
from ._steps import Boundary, Common, Radius, Shape, Sigma, Step

Image = TypeVar("Image")


def _apply(image: Image, common: Common, filter: Filter, *, kernel: Any = None, **options: Any) -> Image:
    return cast(Image, apply(image, common, Step(filter, kernel=to_kernel(kernel), **options)))


def _weigh(image: Image, common: Common, filter: Filter, *, kernel: Any, **options: Any) -> Image:
    if kernel is None:
        raise TypeError("this filter needs a kernel")
    return _apply(image, common, filter, kernel=kernel, **options)


def chain(image: Image, *functions: Callable[[Any], Any], **common: Unpack[Common]) -> Image:
    """Applies functions one after another, with one upload and one download.

    Each takes an image and returns it, having passed it only through filters of this package:

        chain(volume, median, lambda image: close(gaussian(image, sigma=2), radius=3))
    """
    recording: object = Recording()
    for function in functions:
        recording = function(recording)
        if not isinstance(recording, Recording):
            raise TypeError(f"{function!r} must return the result of a filter of this package")
    if not isinstance(recording, Recording) or not recording.steps:
        raise ValueError("a chain needs at least one filter")
    return cast(Image, apply(image, common, *recording.steps))


def median(
    image: Image, radius: Radius = 1, *, binary: float | None = None, background: float = 0, **common: Unpack[Common]
) -> Image:
    """The median of a box: MedianImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    """
    return _apply(image, common, Filter.Median, radius=radius, binary=binary, background=background)


def rank(
    image: Image,
    radius: Radius = 1,
    *,
    rank: float = 0.5,
    shape: Shape = "box",
    kernel: Any = None,
    **common: Unpack[Common],
) -> Image:
    """Any quantile of a window: RankImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    rank: 0 is the minimum, 1 the maximum.
    shape: The window.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    """
    if not 0 <= rank <= 1:
        raise ValueError(f"rank {rank}: expected a number from 0 to 1")
    return _apply(image, common, Filter.Rank, radius=radius, rank=rank, shape=shape, kernel=kernel)


def mean(image: Image, radius: Radius = 1, **common: Unpack[Common]) -> Image:
    """The mean of a box: MeanImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return _apply(image, common, Filter.Mean, radius=radius)


def box_mean(image: Image, radius: Radius = 1, **common: Unpack[Common]) -> Image:
    """The mean of a box that shrinks at the edge: BoxMeanImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return _apply(image, common, Filter.BoxMean, radius=radius)


def noise(image: Image, radius: Radius = 1, **common: Unpack[Common]) -> Image:
    """The standard deviation of a box: NoiseImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return _apply(image, common, Filter.Noise, radius=radius)


def gaussian(image: Image, sigma: Sigma = 1, *, boundary: Boundary | None = None, **common: Unpack[Common]) -> Image:
    """Blurs with a discrete Gaussian: DiscreteGaussianImageFilter.

    sigma: In the units of the spacing, for all axes or for each.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return _apply(image, common, Filter.DiscreteGaussian, sigma=sigma, boundary=boundary)


def recursive_gaussian(
    image: Image, sigma: Sigma = 1, *, axis: int | None = None, order: Literal[0, 1, 2] = 0, **common: Unpack[Common]
) -> Image:
    """Blurs or differentiates, as fast at any sigma: SmoothingRecursiveGaussianImageFilter.

    sigma: In the units of the spacing, for all axes or for each.
    axis: Filter along this axis alone, as RecursiveGaussianImageFilter does. Channels do not count.
    order: Of the derivative along that axis.
    """
    if order not in (0, 1, 2) or (order != 0 and axis is None):
        raise ValueError(f"order {order}: expected 0, or with an axis 1 or 2")
    filter = Filter.SmoothingRecursiveGaussian if axis is None else Filter.RecursiveGaussian
    return _apply(image, common, filter, sigma=sigma, axis=axis, order=order)


def convolve(
    image: Image,
    kernel: Any,
    *,
    normalize: bool = False,
    valid: bool = False,
    boundary: Boundary | None = None,
    **common: Unpack[Common],
) -> Image:
    """Convolves with a kernel: ConvolutionImageFilter.

    kernel: An array or image of weights.
    normalize: Divide the kernel by its sum.
    valid: Keep only the pixels whose kernel lies inside the image.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return _weigh(image, common, Filter.Convolution, kernel=kernel, normalize=normalize, valid=valid, boundary=boundary)


def correlate(image: Image, kernel: Any, *, boundary: Boundary | None = None, **common: Unpack[Common]) -> Image:
    """Convolves without flipping the kernel: NeighborhoodOperatorImageFilter.

    kernel: An array or image of weights, odd in size.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return _weigh(image, common, Filter.NeighborhoodOperator, kernel=kernel, boundary=boundary)


def dilate(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    **common: Unpack[Common],
) -> Image:
    """Grows bright objects: GrayscaleDilateImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    """
    return _apply(
        image, common, Filter.Dilate, radius=radius, shape=shape, kernel=kernel, binary=binary, background=background
    )


def erode(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    **common: Unpack[Common],
) -> Image:
    """Shrinks bright objects: GrayscaleErodeImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    """
    return _apply(
        image, common, Filter.Erode, radius=radius, shape=shape, kernel=kernel, binary=binary, background=background
    )


def open(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    safe_border: bool = True,
    **common: Unpack[Common],
) -> Image:
    """Removes small bright objects: GrayscaleMorphologicalOpeningImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    safe_border: Pad the image between the two passes.
    """
    return _apply(
        image,
        common,
        Filter.Opening,
        radius=radius,
        shape=shape,
        kernel=kernel,
        binary=binary,
        background=background,
        safe_border=safe_border,
    )


def close(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    safe_border: bool = True,
    **common: Unpack[Common],
) -> Image:
    """Fills small dark holes: GrayscaleMorphologicalClosingImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    safe_border: Pad the image between the two passes.
    """
    return _apply(
        image, common, Filter.Closing, radius=radius, shape=shape, kernel=kernel, binary=binary, safe_border=safe_border
    )


def white_top_hat(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    safe_border: bool = True,
    **common: Unpack[Common],
) -> Image:
    """The image minus its opening: WhiteTopHatImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    safe_border: Pad the image between the two passes.
    """
    return _apply(image, common, Filter.WhiteTopHat, radius=radius, shape=shape, kernel=kernel, safe_border=safe_border)


def black_top_hat(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    safe_border: bool = True,
    **common: Unpack[Common],
) -> Image:
    """The closing minus the image: BlackTopHatImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    safe_border: Pad the image between the two passes.
    """
    return _apply(image, common, Filter.BlackTopHat, radius=radius, shape=shape, kernel=kernel, safe_border=safe_border)


def gradient(
    image: Image, radius: Radius = 1, *, shape: Shape = "ball", kernel: Any = None, **common: Unpack[Common]
) -> Image:
    """The dilation minus the erosion: MorphologicalGradientImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, in place of `radius` and `shape`.
    """
    return _apply(image, common, Filter.Gradient, radius=radius, shape=shape, kernel=kernel)


def function_dilate(image: Image, kernel: Any, *, boundary: Boundary | None = None, **common: Unpack[Common]) -> Image:
    """Dilates by an element with heights: GrayscaleFunctionDilateImageFilter.

    kernel: An array or image of heights, odd in size; those above zero are the element.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return _weigh(image, common, Filter.FunctionDilate, kernel=kernel, boundary=boundary)


def function_erode(image: Image, kernel: Any, *, boundary: Boundary | None = None, **common: Unpack[Common]) -> Image:
    """Erodes by an element with heights: GrayscaleFunctionErodeImageFilter.

    kernel: An array or image of heights, odd in size; those above zero are the element.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return _weigh(image, common, Filter.FunctionErode, kernel=kernel, boundary=boundary)
