"""SimpleITK's reader and writer work on a twin of a compressed file, which we inflate or deflate."""

import contextlib
import math
import os
from collections.abc import Callable, Iterator
from typing import Any

from .. import _native
from . import _profile

sitk: Any = __import__("SimpleITK")

_EVENTS = [value for name, value in vars(sitk).items() if name.startswith("sitk") and name.endswith("Event")]
_ENDINGS = (".nii.gz", ".nrrd", ".nhdr", ".mha", ".mhd")
_WIDEST_SAMPLE = 16


def is_observed(process: Any) -> bool:
    """A command must hear the library's own events, and find the files that the script has named."""
    return any(map(process.HasCommand, _EVENTS))


@contextlib.contextmanager
def _turned_to(process: Any, twin: _native.UncompressedCopy) -> Iterator[None]:
    """After an error, the caller tries the file itself, and so raises an error with that file's name."""
    name = process.GetFileName()
    process.SetFileName(os.fsdecode(twin.name()))
    try:
        with contextlib.suppress(RuntimeError):
            yield
    finally:
        process.SetFileName(name)


def read(original: Callable[..., Any], reader: Any, /) -> Any:
    with _profile.timed("ReadImage", "SimpleITK's reader") as timed:
        twin = None
        if reader.GetFileName().endswith(_ENDINGS) and not reader.GetExtractSize() and not is_observed(reader):
            with contextlib.suppress(RuntimeError):
                reader.ReadImageInformation()
                most = math.prod(reader.GetSize()) * reader.GetNumberOfComponents() * _WIDEST_SAMPLE
                twin = _native.twin_for_reading(os.fsencode(reader.GetFileName()), min(most, 1 << 62))
        if twin:
            with _turned_to(reader, twin):
                image = original(reader)
                timed.detail = "our decompression"
                return image
        return original(reader)


def write(original: Callable[..., Any], writer: Any, /, *args: Any) -> Any:
    """With more than the image, `Execute` is `SetFileName`, `SetUseCompression` and `SetCompressionLevel` too."""
    if [type(each) for each in args[1:]] == [str, bool, int]:
        writer.SetFileName(args[1])
        writer.SetUseCompression(args[2])
        writer.SetCompressionLevel(args[3])
        args = args[:1]
    with _profile.timed("WriteImage", "SimpleITK's writer") as timed:
        compresses = writer.GetUseCompression()
        wish = compresses, writer.GetCompressionLevel(), writer.GetCompressor()
        twin = None
        is_usual = writer.GetImageIO() in ("", "MetaImageIO", "NiftiImageIO", "NrrdImageIO") and not is_observed(writer)
        if is_usual and len(args) == 1 and isinstance(image := args[0], sitk.Image):
            samples = image.GetNumberOfPixels() * image.GetNumberOfComponentsPerPixel()
            name = os.fsencode(writer.GetFileName())
            twin = _native.twin_for_writing(name, *wish, samples * image.GetSizeOfPixelComponent())
        if twin:
            with _turned_to(writer, twin):
                writer.SetUseCompression(False)
                try:
                    result = original(writer, *args)
                finally:
                    writer.SetUseCompression(compresses)
                if twin.deflate():
                    timed.detail = "our compression"
                    return result
        return original(writer, *args)
