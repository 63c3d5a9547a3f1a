"""What ITK lacks, against NumPy and SciPy: margins, islands, and all labels at once."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from cases import assert_same

import cudafilters as cf

ndi = pytest.importorskip("scipy.ndimage")

SEEDS = range(24)
TYPES = ["uint8", "int16", "uint32", "int64", "int8", "uint64"]


def label_map(seed):
    """Boxes within and across each other, with specks. A signed type has negative labels too."""
    random = np.random.default_rng(seed)
    shape = [(37, 45), (9, 14, 35), (1, 40), (12, 13, 3)][seed % 4]
    dtype = np.dtype(TYPES[seed % len(TYPES)])
    values = np.array([0, 0, 1, 2, 100, -3 if dtype.kind == "i" else np.iinfo(dtype).max], dtype)
    labels = np.zeros(shape, dtype)
    for _ in range(4):
        corners = [sorted(random.integers(0, size + 1, 2)) for size in shape]
        for inset in range(random.integers(1, 5)):
            labels[tuple(slice(low + inset, max(high - inset, 0)) for low, high in corners)] = random.choice(values)
    specks = random.random(shape) < random.choice([0, 0.01, 0.2, 1])
    labels[specks] = random.choice(values[: random.integers(3, 7)], specks.sum())
    return labels


def check(function, image, expected, **options):
    for device in ("gpu", "cpu"):
        assert_same(function(image, device=device, **options), expected)


def shifted(labels, offset, outside):
    """Each pixel's neighbour at an offset."""
    reach = max(map(abs, offset))
    window = tuple(slice(reach + k, reach + k + size) for k, size in zip(offset, labels.shape, strict=True))
    return np.pad(labels, reach, constant_values=outside)[window]


def ways_within(distance, spacing):
    """Offsets and their squared lengths, in exact fractions."""
    distance, spacing = Fraction(distance), [Fraction(each) for each in spacing]
    offsets = itertools.product(*(range(-int(distance / each), int(distance / each) + 1) for each in spacing))
    ways = {way: sum((k * each) ** 2 for k, each in zip(way, spacing, strict=True)) for way in offsets}
    return {way: length for way, length in ways.items() if length <= distance**2}


def ways_of_element(shape, radius):
    offsets = itertools.product(*(range(-r, r + 1) for r in radius))
    ways = {way: sum(Fraction(2 * k, 2 * r + 1) ** 2 for k, r in zip(way, radius, strict=True)) for way in offsets}
    belongs = {
        "ball": lambda way: ways[way] <= 1,
        "box": lambda way: True,
        "cross": lambda way: np.count_nonzero(way) < 2,
    }
    return {way: length for way, length in ways.items() if belongs[shape](way)}


def grown(labels, ways):
    result = labels.copy()
    for length in sorted(set(ways.values())):
        is_open = result == 0
        for other in (shifted(labels, way, 0) for way in ways if ways[way] == length):
            takes = is_open & (other != 0) & ((result == 0) | (other < result))
            result[takes] = other[takes]
    return result


def shrunk(labels, ways):
    is_inside = np.ones(labels.shape, bool)
    return labels * ~np.any([shifted(is_inside, way, False) & (shifted(labels, way, 0) != labels) for way in ways], 0)


def structure(labels, is_full):
    return ndi.generate_binary_structure(labels.ndim, labels.ndim if is_full else 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_margin_is_exact_at_its_distance(seed):
    labels = label_map(seed)
    spacing, distance = (
        [("1.2", "0.6", "0.6"), ("1", "1", "1"), ("2.5", "0.7", "0.9")][seed % 3],
        "1.8" if seed % 3 == 0 else "3",
    )
    ways, mask = ways_within(distance, spacing[-labels.ndim :]), (labels != 0).astype("uint8")
    options = {"spacing": [float(each) for each in spacing[-labels.ndim :]]}
    for sign, reference in (("", grown), ("-", shrunk)):
        check(cf.margin, labels, reference(labels, ways), distance=f"{sign}{distance}mm", labels=True, **options)
        check(cf.margin, labels, reference(mask, ways), distance=float(sign + distance), **options)


def test_margin_around_one_voxel_at_any_place_and_scale():
    for place, spacing in itertools.product((5, 17, 40), (0.6, float(np.float32(0.6)), 6e-7)):
        mask = np.zeros((11, 11, 46), bool)
        mask[5, 5, place] = True
        assert cf.margin(mask, 3 if spacing > 0.1 else 3e-6, spacing=spacing).sum() == 515


def test_margin_agrees_with_scipys_distances_and_takes_empty_and_full_masks():
    mask, spacing = np.random.default_rng(0).random((20, 30, 40)) < 0.0005, (2.5, 0.71, 0.71)
    check(cf.margin, mask, ndi.distance_transform_edt(~mask, spacing) <= 8.1, distance=8.1, spacing=spacing)
    check(cf.margin, mask, np.ones_like(mask), distance=1e12)
    for flat, distance in itertools.product((np.zeros_like(mask), np.ones_like(mask)), (3, -3, 0)):
        check(cf.margin, flat, flat, distance=distance)


@pytest.mark.parametrize("seed", SEEDS)
def test_morphology(seed):
    labels, shape = label_map(seed), ["ball", "box", "cross"][seed % 3]
    radius = np.random.default_rng(seed).integers(0, 4, labels.ndim).tolist()
    ways, options = ways_of_element(shape, radius), {"radius": radius, "shape": shape, "labels": True}
    check(cf.dilate, labels, grown(labels, ways), **options)
    check(cf.erode, labels, shrunk(labels, ways), **options)
    opened = sum(cf.open(labels == value, radius, shape=shape, binary=1) * value for value in np.unique(labels))
    check(cf.open, labels, opened, **options)
    closed = shrunk(grown(np.pad(labels, 3), ways), ways)[(slice(3, -3),) * labels.ndim]
    check(cf.close, labels, np.where(labels != 0, labels, closed), **options)


@pytest.mark.parametrize("function", [cf.dilate, cf.erode, cf.open, cf.close, cf.median, cf.fill_holes])
def test_one_label_gives_what_the_binary_filter_does(function):
    for seed in (0, 1):
        mask = (label_map(seed) != 0).astype("uint8") * 7
        options = {} if function is cf.fill_holes else {"radius": 2}
        assert_same(function(mask, labels=True, **options), function(mask, binary=7, **options))


@pytest.mark.parametrize("seed", SEEDS)
def test_majority(seed):
    labels = label_map(seed)
    radius, values = np.random.default_rng(seed).integers(0, 3, labels.ndim), np.unique(labels)
    votes = np.array(
        [ndi.correlate((labels == value) * 2, np.ones(2 * radius + 1, int), mode="nearest") for value in values]
    )
    votes += [labels == value for value in values]
    check(cf.median, labels, values[votes.argmax(axis=0)], radius=radius.tolist(), labels=True)


def kept_islands(mask, is_full, least, count):
    objects, _ = ndi.label(mask, structure(mask, is_full))
    sizes = np.bincount(objects.ravel())[1:]
    largest = np.argsort(-sizes, kind="stable")[:count]
    return np.isin(objects, 1 + largest[sizes[largest] >= least])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("least", "count"), [(3, None), (0, 1), (2, 4)])
def test_islands(seed, least, count):
    labels, is_full = label_map(seed), seed % 5 < 2
    options = {"min_size": least, "keep_largest": count, "fully_connected": is_full}
    check(cf.islands, labels, labels * kept_islands(labels != 0, is_full, least, count), **options)
    kept = np.any([kept_islands(labels == value, is_full, least, count) for value in np.unique(labels)], axis=0)
    check(cf.islands, labels, labels * kept, labels=True, **options)


def filled(labels, is_full):
    """A hole within another begins later."""
    holes = []
    for value in np.unique(labels[labels != 0]):
        mask, neighbors = labels == value, structure(labels, is_full)
        numbers, count = ndi.label(ndi.binary_fill_holes(mask, neighbors) & ~mask, neighbors)
        holes += [(np.argmax(numbers == number), value, numbers == number) for number in range(1, count + 1)]
    result = labels.copy()
    for _, value, hole in sorted(holes, key=lambda each: each[0]):
        result[hole & (labels == 0)] = value
    return result


@pytest.mark.parametrize("seed", range(100))
def test_holes(seed):
    labels, is_full = label_map(seed), seed % 5 < 2
    if seed % 3 == 0:  # Mostly one label, so that its holes hold others.
        labels[np.random.default_rng(seed).random(labels.shape) < 0.3 + 0.12 * labels.ndim] = 1
    check(cf.fill_holes, labels, filled(labels, is_full), labels=True, fully_connected=is_full)


def test_the_innermost_label_fills_a_hole_and_two_together_fill_none():
    rows = ["11111111111 33344", "1 22222  51 3   4", "1 2   2   1 33344", "1 22222 6 1      ", "11111111111      "]
    labels = np.array([[int(letter) if letter != " " else 0 for letter in row] for row in rows], "uint8")
    expected = labels.copy()
    expected[:, :11][labels[:, :11] == 0] = 1
    expected[2, 3:6] = 2
    check(cf.fill_holes, labels, expected, labels=True)


@pytest.mark.parametrize(
    ("function", "options"),
    [(cf.margin, {"distance": 3}), (cf.margin, {"distance": -2}), (cf.close, {}), (cf.median, {})],
)
def test_what_has_a_bounded_reach_is_tiled(function, options):
    labels = np.tile(label_map(1), (4, 4, 2))
    expected = function(labels, labels=True, **options)
    cf.set_memory_limit(labels.nbytes)
    try:
        assert_same(function(labels, labels=True, **options), expected)
        assert cf.last_run().tiles > 2
    finally:
        cf.set_memory_limit(None)
