"""What we know of a filter object besides what its getters say.

One filter may have many Python objects, or none. So its notes lie in its own metadata dictionary.
"""

import functools
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from ..._recipe.fallback import require
from .._table import TABLE

# What a run has found, by the names of the getters.
Measures = dict[str, list[Any]]

_NOTES, _MEASURES = "cudafilters.notes", "cudafilters.measures"

# What these set shows in the inputs, the output's grid or a getter that we read, or it leaves the pixels as they are.
_HARMLESS = """Input Input1 Input2 InputImage MarkerImage MaskImage KernelImage Kernel Radius DilateValue ErodeValue
    Sigma SigmaArray Bounds ZeroOrder FirstOrder SecondOrder OutputRegionModeToSame OutputRegionModeToValid
    TransformInput OutputStartIndex ReferenceImage UseReferenceImage OutputParametersFromImage InPlace
    NumberOfObjectsToPrint DeviceMode""".split()  # noqa: SIM905

_SEED_SETTERS = ("SetSeed", "AddSeed", "ClearSeeds")

# The classes of the filters that Python has made, by the name of their template.
_classes: dict[str, list[Any]] = {}


def replace(owner: Any, name: str, ours: Callable[..., Any], *leading: Any) -> None:
    """Makes a method call `ours` with `leading`, the original, and then its own arguments. Only once."""
    original = getattr(owner, name)
    if getattr(original, "replaced_by", None) is ours:
        return

    @functools.wraps(original)
    def method(*args: Any, **kwargs: Any) -> Any:
        return ours(*leading, original, *args, **kwargs)

    vars(method)["replaced_by"] = ours
    setattr(owner, name, method)


def name_of(process: Any) -> str:
    """The name of ITK's class without "ImageFilter", as in the table of filters."""
    return str(process.GetNameOfClass()).removeprefix("Cuda").removesuffix("ImageFilter")


def down_cast(process: Any) -> Any:
    """The filter as an object of its own class, if Python has made one of that. `itk.down_cast` tries all classes."""
    for kind in _classes.get(name_of(process), ()):
        try:
            return kind.cast(process)
        except RuntimeError:
            continue
    return process


def begin(process: Any, is_ours: bool) -> None:
    """Call this for each new filter, before its setters. One that is in the table of filters is ours anyway."""
    name = name_of(process)
    kind = vars(type(process)).get("parent_class", type(process))
    if kind not in _classes.setdefault(name, []):
        _classes[name].append(kind)
        if name in TABLE:
            _watch_methods(name, kind)
    if is_ours or name in TABLE or kind is not type(process):
        process.GetMetaDataDictionary()[_NOTES] = json.dumps({"is_cuda": kind is not type(process)})


def read(process: Any) -> dict[str, Any]:
    """Empty for a filter that we do not have, or did not see being made.

    `is_cuda` marks an `itk.Cuda…` object, which has a `mode` and a `last_run`. `unknown` names a setter that only ITK
    can follow, and `seeds` are those of ConnectedThreshold.
    """
    dictionary = process.GetMetaDataDictionary()
    return dict(json.loads(dictionary[_NOTES])) if dictionary.HasKey(_NOTES) else {}


def write(process: Any, **changes: Any) -> None:
    if notes := read(process):
        process.GetMetaDataDictionary()[_NOTES] = json.dumps(notes | changes)


def demand_known_settings(process: Any) -> None:
    unknown = read(process).get("unknown")
    require(not unknown, f"the accelerator does not know {unknown}")


def set_measures(process: Any, measures: Measures) -> None:
    """The getters give these until the filter runs again. Call this once its output has been generated."""
    process.GetMetaDataDictionary()[_MEASURES] = json.dumps(measures)
    write(process, time=process.GetOutput().GetUpdateMTime())


def forget_measures(process: Any) -> None:
    """Call this when ITK runs the filter."""
    write(process, time=0)


def watch(kind: Any, getters: Iterable[str], unknown_methods: Iterable[str]) -> None:
    """Makes these getters give our measures, and leaves a filter to ITK after a call of one of these methods."""
    for name in getters:
        replace(kind, f"Get{name}", _get_measure, name)
    for method in unknown_methods:
        replace(kind, method, _set_unknown, method)


def _watch_methods(name: str, kind: Any) -> None:
    entry = TABLE[name]
    known = {*_HARMLESS, *entry.options, *entry.itk_options} - {"BoundaryCondition"}
    noted = ["ElapsedIterations", *(["Algorithm"] if "TopHat" in name else [])]
    common = next(base for base in kind.__mro__ if base.__name__.startswith("itkImageToImageFilter"))
    methods = set(dir(kind)) - set(dir(common))
    setters = [method for method in methods - set(_SEED_SETTERS) if re.match("Set|Override|.*O(n|ff)$", method)]
    watch(
        kind,
        [getter for getter in (*entry.getters, *noted) if f"Get{getter}" in methods],
        [setter for setter in setters if re.sub("^Set|O(n|ff)$", "", setter) not in known],
    )
    for method in methods:
        if method in _SEED_SETTERS:
            replace(kind, method, _set_seeds, method)
        elif method.startswith("GetSizeOfObjectIn"):
            replace(kind, method, _get_size, method[3:].replace("Object", "Objects"))


def _set_unknown(method: str, original: Callable[..., Any], process: Any, /, *args: Any) -> Any:
    result = original(process, *args)
    write(process, unknown=method)
    return result


def _set_seeds(method: str, original: Callable[..., Any], process: Any, /, *seed: Any) -> None:
    """Python cannot read the seeds back. One number stands for all axes."""
    original(process, *seed)
    dimension = process.GetOutput().GetImageDimension()
    added = [[int(each[axis] if hasattr(each, "__len__") else each) for axis in range(dimension)] for each in seed]
    write(process, seeds=(read(process).get("seeds", []) if method == "AddSeed" else []) + added)


_last_measures: tuple[int, Measures] = (0, {})


def measures_of(process: Any) -> Measures:
    """Empty if the last run was ITK's. No two runs have the same time, so a loop over many objects reads them once."""
    global _last_measures
    time, last = read(process).get("time", 0), _last_measures
    # The output is newer after a run within another filter's update, and is a blank one after DisconnectPipeline.
    if not time or process.GetOutput().GetUpdateMTime() > time:
        return {}
    if time != last[0]:
        last = _last_measures = time, json.loads(process.GetMetaDataDictionary()[_MEASURES])
    return last[1]


def _get_measure(name: str, original: Callable[..., Any], process: Any, /) -> Any:
    own, values = original(process), measures_of(process).get(name)
    if values is None:
        return own
    if isinstance(own, tuple):
        return tuple(map(int if name.endswith("InPixels") else float, values))
    return type(own)(values[0])


def _get_size(name: str, original: Callable[..., Any], process: Any, /, label: int) -> Any:
    own, sizes = original(process, label), measures_of(process).get(name)
    return own if sizes is None else type(own)(sizes[label - 1] if 0 < label <= len(sizes) else 0)
