"""nibabel's images, whose arrays have x as their first axis."""

from typing import Any

import numpy as np

from .._arrays import image_type, is_instance
from .._recipe.chain import Chain
from .._recipe.grid import Grid
from .._recipe.trace import Node
from .axes import output_region
from .parts import filter_array, with_samples
from .simpleitk import LABEL_INTENTS

_MILLIMETRES = {"meter": 1e3, "micron": 1e-3}
_ALIGNED = 2


def matches(image: object) -> bool:
    return is_instance(image, "nibabel.spatialimages", "SpatialImage")


def view_pixels(image: Any) -> Any:
    """The scaled values, with x last."""
    return np.asarray(image.dataobj).T


def place_of(image: Any) -> Any:
    return image.affine.ravel()


def _to_patient_space(image: Any) -> Any:
    """The factors from the affine's coordinates to ITK's, which are millimetres in LPS orientation."""
    unit = image.header.get_xyzt_units()[0] if hasattr(image.header, "get_xyzt_units") else "mm"
    return np.array([[-1.0], [-1.0], [1.0]]) * _MILLIMETRES.get(unit, 1)


def _affine_of(image: Any) -> Any:
    return np.array(image.header.get_best_affine() if image.affine is None else image.affine, float)


def grid_of(image: Any) -> Grid:
    scale = _to_patient_space(image)
    spacing = [abs(float(size) or 1) * float(scale[2, 0]) for size in image.header.get_zooms()[:3]]
    columns = _affine_of(image)[:3] * scale
    lengths = np.sqrt(np.square(columns[:, :3]).sum(0))
    with np.errstate(all="ignore"):
        direction = columns[:, :3] / lengths

    # The length of a column of floats is only nearly the pixel's size, which ITK filters with.
    pairs = zip(spacing, lengths.tolist(), strict=False)
    spacing = [length if length > 0 and abs(length / size - 1) >= 1e-3 else size for size, length in pairs]
    return Grid.of([], image.shape, spacing, columns[:, 3].tolist(), direction)


def _in_patient_space(node: Node, image: Any) -> Node:
    """Converts a node's `affine` from the coordinates of the image's own affine to ITK's."""
    rows = np.array(node.arguments.get("affine", ()))
    if rows.size not in (6, 12):
        return node
    rows = rows.reshape(2 if rows.size == 6 else 3, -1)
    scale = _to_patient_space(image)[: len(rows)]
    return node.changed(affine=(rows * (scale / np.append(scale, 1))).ravel().tolist())


def _name_spaces(result: Any, image: Any, is_moved: bool) -> None:
    """Keeps the qform and sform codes. By itself, nibabel marks every new affine as aligned and drops the qform."""
    to_new = np.linalg.pinv(_affine_of(image)) @ result.affine
    affine, (qform, qform_code) = result.affine.copy(), image.get_qform(coded=True)
    sform_code = int(image.header["sform_code"])
    if is_moved or not (sform_code or qform_code):
        qform_code, sform_code = 0, _ALIGNED
    result.set_qform(qform @ to_new if qform_code and sform_code else affine, qform_code, update_affine=False)
    result.set_sform(affine, sform_code, update_affine=False)


def _affine_on(grid: Grid, image: Any) -> Any:
    affine, scale, count = _affine_of(image), _to_patient_space(image), grid.dimension
    steps = np.transpose(grid.axes) * grid.spacing
    if count == 2 and np.allclose(np.array(grid.axes)[:2, :2], np.array(grid_of(image).axes)[:2, :2]):
        affine[:3, :2] *= np.divide(grid.spacing, grid_of(image).spacing)[:2]  # A plane keeps its tilt.
    else:
        affine[:3, :count] = (steps / scale)[:, :count]
    affine[:count, 3] = ((grid.origin + steps @ grid.begin) / scale[:, 0])[:count]
    return affine


def filter_image(image: Any, chain: Chain) -> Any:
    array = view_pixels(image)
    has_channels = array.dtype.names is not None  # RGB or RGBA.
    source = np.ascontiguousarray(array)[..., None].view(np.uint8) if has_channels else array
    is_nifti = hasattr(image, "get_sform")
    nodes = tuple(_in_patient_space(node, image) for node in chain.nodes)
    holds_labels = is_nifti and image.header["intent_code"] in LABEL_INTENTS
    chain = with_samples(chain.for_image(grid_of(image), has_channels, holds_labels, nodes=nodes), source)
    pixels = filter_array(source, chain)
    if has_channels:
        if pixels.dtype.itemsize > 1:
            raise TypeError(f"nibabel's colours cannot hold {pixels.dtype} pixels")
        pixels = pixels.view(array.dtype)[..., 0]
    else:
        pixels = pixels.view(image_type(pixels.dtype.name))

    begin, end, new_grid = output_region(chain, source)
    if pixels.shape != array.shape and not new_grid:
        image = image.slicer[tuple(map(slice, begin, end))]
    affine = _affine_on(new_grid, image) if new_grid else image.affine
    result = type(image)(pixels.T, affine, image.header, extra=image.extra)
    if holds_labels and pixels.dtype.kind == "f" and (pixels != pixels.round()).any():
        result.header.set_intent("none")
    if is_nifti and chain.regrids:
        _name_spaces(result, image, any(node.arguments.keys() & {"affine", "transform"} for node in chain.nodes))
    if pixels.dtype.name != array.dtype.name or any("dtype" in node.arguments for node in chain.nodes):
        result.set_data_dtype(pixels.dtype)
    elif pixels.dtype != image.get_data_dtype().newbyteorder("=") and pixels.dtype == np.float64:
        result.set_data_dtype(np.float32 if image.get_data_dtype().itemsize < 8 else np.float64)  # Saved unscaled.
    return result
