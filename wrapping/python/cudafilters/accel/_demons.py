"""Writes the demons of SimpleITK or `itk` into a recipe. Both libraries have these getters."""

from typing import Any

from .._recipe.builder import Recipe, Slot
from .._recipe.fallback import require
from ._calls import settings_of

_OPTIONS = (
    "number_of_iterations",
    "smooth_displacement_field",
    "standard_deviations",
    "smooth_update_field",
    "update_field_standard_deviations",
    "maximum_error",
    "maximum_kernel_width",
    "intensity_difference_threshold",
    "use_moving_image_gradient",
    "maximum_update_step_length",
    "use_first_order_exp",
)


def add_demons(recipe: Recipe, process: Any, name: str, **more: Any) -> Slot:
    """The recipe's input is the fixed image. `more` are arguments of the entry for ITK's class of this name."""
    settings = settings_of(process, _OPTIONS)
    sigmas = [settings[key] for key in settings if key.endswith("deviations")]
    require(min(map(len, sigmas)) >= recipe.grid.dimension, "a sigma is missing")
    entry = name.removesuffix("RegistrationFilter")
    return recipe.add(entry, *recipe.inputs, maximum_rms_error=process.GetMaximumRMSError(), **settings, **more)
