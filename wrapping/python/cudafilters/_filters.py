"""The functions for grey images, with the options of their commands. A test compares them with the table."""

import typing
from collections.abc import Callable
from typing import Any, Literal

from ._arrays import WIDER_TYPES, name_of
from ._calls import Image, apply
from ._dispatch import run
from ._steps import Boundary, Common, Options, Radius, Shape, Sigma, Unpack
from ._values import Value


def chain(image: Image, *functions: Callable[[Any], Any], **options: Unpack[Options]) -> Image:
    """Applies functions one after another, with one upload and one download.

    Each takes an image and returns one, having used only this package's filters, operators and `astype`:

        chain(volume, median, lambda image: (gaussian(image, 1, dtype="float32") - gaussian(image, 3)) > 20)
    """
    dtype = options.pop("dtype", None)

    def record(value: Value) -> Value:
        for function in functions:
            value = function(value)
            if not isinstance(value, Value):
                raise TypeError(f"{function!r} must return the result of a filter of this package")
        return value if dtype is None else value.astype(dtype)

    return typing.cast(Image, run(image, options, record))


def median(
    image: Image,
    radius: Radius = 1,
    *,
    binary: float | None = None,
    background: float = 0,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The median of a box: MedianImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    labels: Treat every label of a label map by itself.
    """
    return apply(image, options, "median", radius=radius, binary=binary, background=background, labels=labels)


def rank(
    image: Image,
    radius: Radius = 1,
    *,
    rank: float = 0.5,
    shape: Shape = "box",
    kernel: Any = None,
    **options: Unpack[Options],
) -> Image:
    """Any quantile of a window: RankImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    rank: 0 is the minimum, 1 the maximum.
    shape: The window.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    """
    return apply(image, options, "rank", radius=radius, rank=rank, shape=shape, kernel=kernel)


def mean(image: Image, radius: Radius = 1, **options: Unpack[Options]) -> Image:
    """The mean of a box: MeanImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return apply(image, options, "mean", radius=radius)


def box_mean(image: Image, radius: Radius = 1, **options: Unpack[Options]) -> Image:
    """The mean of a box that shrinks at the edge: BoxMeanImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return apply(image, options, "box_mean", radius=radius)


def noise(image: Image, radius: Radius = 1, **options: Unpack[Options]) -> Image:
    """The standard deviation of a box: NoiseImageFilter. Integers give real numbers.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    """
    return apply(image, options, "noise", radius=radius)


def gaussian(
    image: Image,
    sigma: Sigma = 1,
    *,
    boundary: Boundary | None = None,
    maximum_kernel_width: int | None = None,
    **options: Unpack[Options],
) -> Image:
    """Blurs with a discrete Gaussian: DiscreteGaussianImageFilter.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    maximum_kernel_width: Cut the kernel off this far from its middle; ITK's default is 32.
    """
    return apply(image, options, "gaussian", sigma=sigma, boundary=boundary, maximum_kernel_width=maximum_kernel_width)


def recursive_gaussian(
    image: Image, sigma: Sigma = 1, *, axis: int | None = None, order: Literal[0, 1, 2] = 0, **options: Unpack[Options]
) -> Image:
    """Blurs or differentiates, as fast at any sigma: SmoothingRecursiveGaussianImageFilter.

    sigma: In the units of the spacing, for all axes or for each; or as in "2px" or "1.5mm".
    axis: Filter along this axis alone, as RecursiveGaussianImageFilter does. Channels do not count.
    order: Of the derivative along that axis. Integers then give real numbers.
    """
    if order not in (0, 1, 2) or (order != 0 and axis is None):
        raise ValueError(f"order {order}: expected 0, or with an axis 1 or 2")
    return apply(image, options, "recursive_gaussian", sigma=sigma, axis=axis, order=order)


def convolve(
    image: Image,
    kernel: Any,
    *,
    normalize: bool = False,
    valid: bool = False,
    boundary: Boundary | None = None,
    **options: Unpack[Options],
) -> Image:
    """Convolves with a kernel: ConvolutionImageFilter.

    kernel: An array or image of weights.
    normalize: Divide the kernel by its sum.
    valid: Keep only the pixels whose kernel lies inside the image.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply(image, options, "convolve", kernel=kernel, normalize=normalize, valid=valid, boundary=boundary)


def correlate(image: Image, kernel: Any, *, boundary: Boundary | None = None, **options: Unpack[Options]) -> Image:
    """Convolves without flipping the kernel: NeighborhoodOperatorImageFilter.

    kernel: An array or image of weights, odd in size.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply(image, options, "correlate", kernel=kernel, boundary=boundary)


def dilate(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Grows bright objects: GrayscaleDilateImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    labels: Treat every label of a label map by itself.
    """
    return apply(
        image,
        options,
        "dilate",
        radius=radius,
        shape=shape,
        kernel=kernel,
        binary=binary,
        background=background,
        labels=labels,
    )


def erode(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    background: float = 0,
    labels: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Shrinks bright objects: GrayscaleErodeImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    labels: Treat every label of a label map by itself.
    """
    return apply(
        image,
        options,
        "erode",
        radius=radius,
        shape=shape,
        kernel=kernel,
        binary=binary,
        background=background,
        labels=labels,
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
    labels: bool = False,
    by_reconstruction: bool = False,
    fully_connected: bool = False,
    preserve_intensities: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Removes small bright objects: GrayscaleMorphologicalOpeningImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    background: What replaces lost foreground in the binary filter.
    safe_border: Pad the image between the two passes.
    labels: Treat every label of a label map by itself.
    by_reconstruction: Leave the outline of whatever stays as it is.
    fully_connected: In that reconstruction, pixels that share only an edge or a corner touch too.
    preserve_intensities: It also restores the peaks of what stays.
    """
    return apply(
        image,
        options,
        "open",
        radius=radius,
        shape=shape,
        kernel=kernel,
        binary=binary,
        background=background,
        safe_border=safe_border,
        labels=labels,
        by_reconstruction=by_reconstruction,
        fully_connected=fully_connected,
        preserve_intensities=preserve_intensities,
    )


def close(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    binary: float | None = None,
    safe_border: bool = True,
    labels: bool = False,
    by_reconstruction: bool = False,
    fully_connected: bool = False,
    preserve_intensities: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Fills small dark holes: GrayscaleMorphologicalClosingImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    binary: Chooses the binary filter, with this foreground.
    safe_border: Pad the image between the two passes.
    labels: Treat every label of a label map by itself.
    by_reconstruction: Leave the outline of whatever stays as it is.
    fully_connected: In that reconstruction, pixels that share only an edge or a corner touch too.
    preserve_intensities: It also restores the pits of what stays.
    """
    return apply(
        image,
        options,
        "close",
        radius=radius,
        shape=shape,
        kernel=kernel,
        binary=binary,
        safe_border=safe_border,
        labels=labels,
        by_reconstruction=by_reconstruction,
        fully_connected=fully_connected,
        preserve_intensities=preserve_intensities,
    )


def white_top_hat(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    safe_border: bool = True,
    **options: Unpack[Options],
) -> Image:
    """The image minus its opening: WhiteTopHatImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    safe_border: Pad the image between the two passes.
    """
    return apply(image, options, "white_top_hat", radius=radius, shape=shape, kernel=kernel, safe_border=safe_border)


def black_top_hat(
    image: Image,
    radius: Radius = 1,
    *,
    shape: Shape = "ball",
    kernel: Any = None,
    safe_border: bool = True,
    **options: Unpack[Options],
) -> Image:
    """The closing minus the image: BlackTopHatImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    safe_border: Pad the image between the two passes.
    """
    return apply(image, options, "black_top_hat", radius=radius, shape=shape, kernel=kernel, safe_border=safe_border)


def gradient(
    image: Image, radius: Radius = 1, *, shape: Shape = "ball", kernel: Any = None, **options: Unpack[Options]
) -> Image:
    """The dilation minus the erosion: MorphologicalGradientImageFilter.

    radius: In pixels, for all axes or for each; or a length such as "3mm".
    shape: The structuring element.
    kernel: An array or image whose nonzero pixels are the element, or ITK's, in place of `radius` and `shape`.
    """
    return apply(image, options, "gradient", radius=radius, shape=shape, kernel=kernel)


def function_dilate(
    image: Image, kernel: Any, *, boundary: Boundary | None = None, **options: Unpack[Options]
) -> Image:
    """Dilates by an element with heights: GrayscaleFunctionDilateImageFilter.

    kernel: An array or image of heights, odd in size; those above zero are the element.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply(image, options, "function_dilate", kernel=kernel, boundary=boundary)


def function_erode(image: Image, kernel: Any, *, boundary: Boundary | None = None, **options: Unpack[Options]) -> Image:
    """Erodes by an element with heights: GrayscaleFunctionErodeImageFilter.

    kernel: An array or image of heights, odd in size; those above zero are the element.
    boundary: What lies beyond the edge: "zero-flux", "periodic" or a pixel value.
    """
    return apply(image, options, "function_erode", kernel=kernel, boundary=boundary)


def threshold(
    image: Image, lower: float | None = None, upper: float | None = None, **options: Unpack[Options]
) -> Image:
    """Gives `uint8` 1 where a pixel lies in a range, both ends included, and 0 elsewhere: BinaryThresholdImageFilter.

    lower: The lowest value of the range; by default there is none.
    upper: The highest.
    """
    return apply(image, options, "threshold", lower=lower, upper=upper)


def cast(image: Image, dtype: Any, *, wrap: bool = False, **common: Unpack[Common]) -> Image:
    """Changes the pixel type; fractions are cut off, and values beyond it saturate.

    dtype: The new type.
    wrap: Integers that do not fit wrap around, as in CastImageFilter.
    """
    if dtype is None:
        raise TypeError("cast needs a dtype")
    if wrap or name_of(dtype) in WIDER_TYPES:
        return typing.cast(Image, run(image, common, lambda value: value.astype(dtype)))
    return apply(image, {**common, "dtype": dtype}, "cast")


def clamp(image: Image, lower: float | None = None, upper: float | None = None, **options: Unpack[Options]) -> Image:
    """Limits the pixels to a range, and to that of `dtype`: ClampImageFilter.

    lower: The lowest value of the range; by default there is none.
    upper: The highest.
    """
    return apply(image, options, "clamp", lower=lower, upper=upper)


def mask(image: Image, mask: Any, *, outside: float = 0, **options: Unpack[Options]) -> Image:
    """Keeps the pixels inside a mask: MaskImageFilter.

    mask: An array or image on the same grid; the pixels where it is not zero stay.
    outside: What replaces the other pixels.
    """
    if mask is None:
        raise TypeError("this filter needs a mask")
    return apply(image, options, "mask", mask, outside=outside)
