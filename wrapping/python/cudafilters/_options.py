"""The types of parameters, and the options that all filters share."""

import sys
from collections.abc import Sequence
from typing import Any, Literal, TypedDict

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack

Radius = int | str | Sequence[int | str]
Sigma = float | str | Sequence[float | str]
Shape = Literal["ball", "box", "cross"]
Boundary = Literal["zero-flux", "periodic"] | float


class _Basics(TypedDict, total=False):
    device: Literal["auto", "gpu", "cpu"] | None
    keep_alpha: bool
    slices: bool
    channel_axis: int | None


class Common(_Basics, total=False):
    """The options that apply to a whole call or chain.

    device: "auto", "gpu" (falling back is an error) or "cpu". The default is CUDAFILTERS_DEVICE, or "auto".
    keep_alpha: Leave the last of two or four channels as it is.
    slices: Filter each slice of a volume by itself. A single filter of a chain may have this too.
    channel_axis: For arrays, the axis that holds channels, which are filtered one by one.
    spacing: For arrays, the size of a pixel along each other axis. Without it, lengths count pixels.
    """

    spacing: float | Sequence[float] | None


class Options(Common, total=False):
    """The options of every filter: those of `Common`, and one more.

    dtype: The type of the result's pixels. Values beyond it saturate.
    """

    dtype: Any


class ResampleOptions(_Basics, total=False):
    """`Options`, with `input_spacing` in the place of `spacing`."""

    dtype: Any
    input_spacing: float | Sequence[float] | None
