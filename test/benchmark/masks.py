#!/usr/bin/env python3
"""masks.py CT [ROWS...]: times the filters of masks beside CuPy and cuCIM, in milliseconds, and checks them."""

import cupy as cp
from cupyx.scipy import ndimage
from on_ct import compare, enlarged, skimage

import cudafilters as cf

SPACING = (2.5, 0.7, 0.7)


def spiral(shape):
    """In each slice one path, a pixel wide, that winds from the edge to the middle."""
    y, x = cp.ogrid[: shape[1], : shape[2]]
    ring = cp.minimum(cp.minimum(y, x + 2), cp.minimum(shape[1] - 1 - y, shape[2] - 1 - x))
    ring = cp.where(y > x + 1, cp.minimum(x, cp.minimum(shape[1] - 1 - y, shape[2] - 1 - x)), ring)
    return cp.ascontiguousarray(cp.broadcast_to(ring % 2 == 0, shape)).view("uint8")


def checkerboard(shape):
    return (
        sum(cp.arange(size, dtype="uint8").reshape([-1] + [1] * (2 - axis)) for axis, size in enumerate(shape)) % 2
    ).astype("uint8")


def many_labels(mask, side):
    """The mask, cut into cubes that each have a label."""
    z, y, x = (axis // side for axis in cp.ogrid[tuple(map(slice, mask.shape))])
    return (1 + (z * 131 + y) * 131 + x).astype("uint32") * mask


def make_rows(source, shape):
    """For each name: what makes the input, our call, and the peers' calls."""
    ct = enlarged(source, shape)
    bone, body = (ct > 200).view("uint8"), (ct > -500).view("uint8")
    masks = {
        "bone": lambda: bone,
        "body": lambda: body,
        "speckle": lambda: (cp.random.default_rng(1).random(shape, "float32") < 0.3).view("uint8"),
        "spiral": lambda: spiral(shape),
        "checkerboard": lambda: checkerboard(shape),
    }

    def small_islands(mask):
        objects, _ = ndimage.label(mask)
        return (cp.bincount(objects.ravel()) >= 1000)[objects] & mask.view(bool)

    def lowered(image, **options):
        return cf.chain(image, lambda x: cf.reconstruct(x, x - 100), **options)

    labelers = {"cupy": ndimage.label, "cucim": lambda x: skimage.measure.label(x.view(bool), connectivity=1)}
    rows = {f"components-{name}": (make, cf.components, labelers) for name, make in masks.items()}
    for name in ("bone", "spiral", "checkerboard"):
        rows[f"distance-{name}"] = (
            masks[name],
            lambda x, **options: cf.distance(x, spacing=SPACING, **options),
            {
                "cupy": lambda x: ndimage.distance_transform_edt(x == 0, SPACING, float64_distances=False),
                "cucim": lambda x: morphology().distance_transform_edt(x == 0, SPACING),
            },
        )
        rows[f"islands-{name}"] = (
            masks[name],
            lambda x, **options: cf.islands(x, min_size=1000, **options),
            {
                "cupy": small_islands,
                "cucim": lambda x: skimage.morphology.remove_small_objects(x.view(bool), max_size=999),
            },
        )
    for name in ("body", "bone", "spiral", "checkerboard"):
        rows[f"fill-holes-{name}"] = (
            masks[name],
            lambda x, **options: cf.fill_holes(x, binary=1, **options),
            {"cupy": ndimage.binary_fill_holes},
        )
    rows["grow-labels"] = (
        lambda: cf.components(bone),
        lambda x, **options: cf.margin(x, "5px", labels=True, **options),
        {"cucim": lambda x: skimage.segmentation.expand_labels(x, 5)},
    )
    rows["otsu"] = (lambda: ct, cf.otsu, {"cucim": lambda x: x > skimage.filters.threshold_otsu(x)})
    rows["reconstruct"] = (
        lambda: enlarged(source, [size // 2 for size in shape]),
        lowered,
        {
            "cucim": lambda x: skimage.morphology.reconstruction(
                x - 100, x, footprint=ndimage.generate_binary_structure(3, 1)
            )
        },
    )
    rows["relabel-bone"] = (lambda: cf.components(bone), cf.relabel, {})
    rows["largest-island-bone"] = (masks["bone"], lambda x, **options: cf.islands(x, keep_largest=1, **options), {})
    rows["contour-body"] = (masks["body"], cf.contour, {})
    for side in (256, 16):
        for function, settings in (
            (cf.margin, {"distance": "5px"}),
            (cf.median, {"radius": 2}),
            (cf.islands, {"min_size": 1000}),
            (cf.fill_holes, {}),
        ):
            rows[f"labels-{function.__name__.replace('_', '-')}-cubes{side}"] = (
                lambda side=side: many_labels(body, side),
                lambda x, function=function, settings=settings, **options: function(
                    x, labels=True, **settings, **options
                ),
                {},
            )
    return rows


def morphology():
    from cucim.core.operations import morphology

    return morphology


OF_RECORD = (
    "distance-bone",
    "components-bone",
    "components-body",
    "components-speckle",
    "fill-holes-body",
    "islands-bone",
    "grow-labels",
    "otsu",
    "reconstruct",
)


if __name__ == "__main__":
    raise SystemExit(compare(__doc__, make_rows, OF_RECORD))
