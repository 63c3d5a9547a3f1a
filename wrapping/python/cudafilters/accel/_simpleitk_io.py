"""Hooks for SimpleITK's readers and writer. These get an uncompressed copy of a file that we inflate or deflate."""

import contextlib
import math
import os
from collections.abc import Callable, Iterator
from typing import Any

from .. import _native
from . import _profile
from ._early_start import expect_filters

sitk: Any = __import__("SimpleITK")

EVENTS = [value for name, value in vars(sitk).items() if name.startswith("sitk") and name.endswith("Event")]
_ENDINGS = (".nii.gz", ".nrrd", ".nhdr", ".mha", ".mhd")
_WIDEST_SAMPLE = 16

# From this size on, nearly any filter saves more time than the start of CUDA takes.
_LEAST_PIXELS = 1 << 22
_LEAST_SLICES = 16


def is_observed(process: Any) -> bool:
    """Whether it has an observer, which must get SimpleITK's own events and see the script's own file names."""
    return any(map(process.HasCommand, EVENTS))


@contextlib.contextmanager
def _redirected(process: Any, copy: _native.UncompressedCopy) -> Iterator[None]:
    """Points a reader or writer at the copy. It swallows errors, so that the caller retries with the real file."""
    name = process.GetFileName()
    process.SetFileName(os.fsdecode(copy.name()))
    try:
        with contextlib.suppress(RuntimeError):
            yield
    finally:
        process.SetFileName(name)


def read(original: Callable[..., Any], reader: Any, /) -> Any:
    with _profile.timed("ReadImage", "SimpleITK's reader") as timed:
        copy = None
        if reader.GetFileName().endswith(_ENDINGS) and not reader.GetExtractSize() and not is_observed(reader):
            with contextlib.suppress(RuntimeError):
                reader.ReadImageInformation()
                most = math.prod(reader.GetSize()) * reader.GetNumberOfComponents() * _WIDEST_SAMPLE
                copy = _native.copy_for_reading(os.fsencode(reader.GetFileName()), min(most, 1 << 62))
        if copy:
            with _redirected(reader, copy):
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
        compression = compresses, writer.GetCompressionLevel(), writer.GetCompressor()
        copy = None
        is_usual = writer.GetImageIO() in ("", "MetaImageIO", "NiftiImageIO", "NrrdImageIO") and not is_observed(writer)
        if is_usual and len(args) == 1 and isinstance(image := args[0], sitk.Image):
            samples = image.GetNumberOfPixels() * image.GetNumberOfComponentsPerPixel()
            name = os.fsencode(writer.GetFileName())
            copy = _native.copy_for_writing(name, *compression, samples * image.GetSizeOfPixelComponent())
        if copy:
            with _redirected(writer, copy):
                writer.SetUseCompression(False)
                try:
                    result = original(writer, *args)
                finally:
                    writer.SetUseCompression(compresses)
                if copy.compress():
                    timed.detail = "our compression"
                    return result
        return original(writer, *args)


def _is_large(reader: Any) -> bool:
    if hasattr(reader, "GetFileNames"):
        return len(reader.GetFileNames()) >= _LEAST_SLICES
    with contextlib.suppress(RuntimeError):
        reader.ReadImageInformation()
        return bool(math.prod(reader.GetExtractSize() or reader.GetSize()) >= _LEAST_PIXELS)
    return False


def read_while_cuda_starts(original: Callable[..., Any], reader: Any, /) -> Any:
    if not expect_filters.cache_info().currsize and _is_large(reader):
        expect_filters()
    return original(reader)
