"""Bias correction."""

from collections.abc import Sequence
from typing import Any

from .._options import Options, Unpack
from ._apply import Image, apply

__all__ = ["bias_field", "n4"]


def n4(
    image: Image,
    *,
    mask: Any = None,
    confidence: Any = None,
    shrink: int = 4,
    iterations: Sequence[int] = (50, 50, 50, 50),
    convergence: float = 0.001,
    **options: Unpack[Options],
) -> Image:
    """Removes the slow changes of brightness from an MR image: N4BiasFieldCorrectionImageFilter. It gives reals.

    mask: An array or image on the same grid. Only the pixels where it is not zero count; by default those above Otsu's
        threshold. The correction applies to all.
    confidence: An array or image on the same grid that says how much each pixel counts.
    shrink: Fit the field to every so many pixels along each axis.
    iterations: The most for each level; each level halves the spline's mesh.
    convergence: A level ends once the field changes less.
    """
    return _apply("n4", image, **locals())


def bias_field(
    image: Image,
    *,
    mask: Any = None,
    confidence: Any = None,
    shrink: int = 4,
    iterations: Sequence[int] = (50, 50, 50, 50),
    convergence: float = 0.001,
    **options: Unpack[Options],
) -> Image:
    """Gives the field that `n4` divides by.

    mask: As for `n4`.
    confidence: As for `n4`.
    shrink: As for `n4`.
    iterations: As for `n4`.
    convergence: As for `n4`.
    """
    return _apply("bias_field", image, **locals())


def _apply(function: str, image: Image, /, mask: Any, confidence: Any, **given: Any) -> Image:
    others = [each for each in (mask, confidence) if each is not None]
    return apply(function, image, *others, confidence=confidence is not None or None, **given)
