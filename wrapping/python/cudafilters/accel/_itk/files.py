"""Gives `itk`'s reader and writer an uncompressed copy of a file that we inflate or deflate."""

import contextlib
import os
import sys
from collections.abc import Callable
from typing import Any

from ... import _native
from ..._images.itk import is_observed, view_buffer
from .. import _profile

itk: Any = sys.modules["itk"]

_FORMATS = ("MetaImageIO", "NiftiImageIO", "NrrdImageIO")


def read(reader: Any, with_itk: Callable[[], None]) -> None:
    """The reader has the header already. Another one reads the pixels, since a new name would count as a change."""
    with _profile.timed("ImageFileReader", "itk's reader") as timed:
        image, io = reader.GetOutput(), reader.GetImageIO()
        is_whole = image.GetRequestedRegion() == image.GetLargestPossibleRegion()
        is_usual = io.GetNameOfClass() in _FORMATS and io.GetNumberOfComponents() == 1  # Options may turn vectors.
        if is_whole and is_usual and not is_observed(reader):
            # On disk, a pixel may be wider than in memory.
            copy = _native.copy_for_reading(os.fsencode(reader.GetFileName()), 2 * io.GetImageSizeInBytes())
            if copy and _read_copy(reader, os.fsdecode(copy.name())):
                timed.detail = "our decompression"
                return
        with_itk()


def _read_copy(reader: Any, name: str) -> bool:
    other, image = type(reader).__New_orig__(), reader.GetOutput()
    other.SetFileName(name)
    with contextlib.suppress(RuntimeError, AttributeError, TypeError):
        other.Update()
        if other.GetOutput().GetBufferedRegion() == image.GetLargestPossibleRegion():
            image.SetPixelContainer(other.GetOutput().GetPixelContainer())
            image.SetBufferedRegion(image.GetLargestPossibleRegion())
            image.DataHasBeenGenerated()
            reader.UpdateProgress(1.0)
            return True
    return False


def write(writer: Any, with_itk: Callable[[], None]) -> None:
    with _profile.timed("ImageFileWriter", "itk's writer") as timed:
        name, compresses = writer.GetFileName(), writer.GetUseCompression()
        if copy := _copy_for(writer):
            writer.SetFileName(os.fsdecode(copy.name()))
            writer.SetUseCompression(False)
            try:
                with contextlib.suppress(RuntimeError):  # The second try raises it, with the real name.
                    with_itk()
                    if copy.compress():
                        timed.detail = "our compression"
                        return
            finally:
                writer.SetFileName(name)
                writer.SetUseCompression(compresses)
        with_itk()


def _copy_for(writer: Any) -> _native.UncompressedCopy | None:
    image, io = writer.GetInput(), writer.GetImageIO()
    is_in_parts = writer.GetNumberOfStreamDivisions() > 1 or writer.GetIORegion().GetNumberOfPixels() > 0
    # Python cannot ask a given MetaImageIO for the name of its data file.
    if image is None or is_in_parts or is_observed(writer) or (io and io.GetNameOfClass() not in _FORMATS[1:]):
        return None
    level, compressor = writer.GetCompressionLevel(), io.GetCompressor() if io else ""
    level = io.GetCompressionLevel() if io and level < 0 else level
    with contextlib.suppress(AttributeError, LookupError, RuntimeError, TypeError):  # NumPy lacks some pixels.
        size = view_buffer(image).nbytes
        name = os.fsencode(writer.GetFileName())
        return _native.copy_for_writing(name, writer.GetUseCompression(), level, compressor, size)
    return None
