"""The filters that the accelerator takes. Their entries in the table of filters describe them."""

import re
from typing import Any, NamedTuple

from .. import _native


class Entry(NamedTuple):
    """`Accelerator` in wrapping/catalog/Filter.h explains the fields."""

    options: list[str]
    itk_options: list[str]
    getters: list[str]
    images: list[str]
    # The entry's parameter for each option that has another name, and the parameters whose values are pixels.
    parameters: dict[str, str]
    pixel_values: list[str]
    pays: bool
    second: str
    kinds: str
    takes_vectors: bool
    output: str


def _read(fields: dict[str, Any]) -> Entry:
    renamed = dict(re.findall(r"(\w+):(\S+)", f"{fields['options']} {fields['itk_options']}"))
    for key in ("options", "itk_options", "getters", "images"):
        fields[key] = re.sub(r":\S+", "", fields[key]).split()
    return Entry(**fields, parameters=renamed)


TABLE = {name: _read(fields) for name, fields in _native.accelerated().items()}
