"""CuPy arrays and PyTorch tensors on the GPU.

The filters run in the library's current stream, and all memory comes from its allocator, which orders reuse by that
stream. So a call waits for the device only if its filter may refuse the pixels.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from .. import _native
from .._arrays import is_captured, is_tensor, type_for, widened
from .._recipe.builder import Recipe, stored_type
from .._runtime import RunReport, set_last_run


class DeviceRunner:
    """Runs a recipe on any contiguous arrays of its shapes and types. It keeps no reference to the recipe's arrays."""

    def __init__(self, recipe: Recipe, result_type: str) -> None:
        array = recipe.arrays[0]
        self._run = DeviceRunner._run_in_torch if is_tensor(array) else DeviceRunner._run_in_cupy
        card = array.device.index if is_tensor(array) else array.device.id
        if card != (ours := _native.get_card()):
            raise ValueError(f"the array is on card {card}, and filters run on card {ours}; choose it with set_card")
        self._launcher, self._device = _native.Launcher(recipe.native), array.device
        self._result = recipe.result_shape, type_for(array, result_type)
        self._scratch = (self._launcher.scratch_bytes(),), type_for(array, "uint8")
        self._report = RunReport(*self._launcher.report())

    def __call__(self, *arrays: Any) -> Any:
        result = self._run(self, arrays)
        set_last_run(self._report)
        return result

    def _run_in_cupy(self, arrays: Sequence[Any]) -> Any:
        cupy = sys.modules["cupy"]
        with self._device:
            result, scratch = cupy.empty(*self._result), cupy.empty(*self._scratch)
            sources, stream = [each.data.ptr for each in arrays], cupy.cuda.get_current_stream().ptr
            self._launcher.launch(sources, result.data.ptr, scratch.data.ptr, stream)
        return result

    def _run_in_torch(self, tensors: Sequence[Any]) -> Any:
        torch = sys.modules["torch"]
        result = torch.empty(self._result[0], dtype=self._result[1], device=self._device)
        scratch = torch.empty(self._scratch[0], dtype=self._scratch[1], device=self._device)
        sources, stream = [each.data_ptr() for each in tensors], torch.cuda.current_stream(self._device).cuda_stream
        self._launcher.launch(sources, result.data_ptr(), scratch.data_ptr(), stream)
        return result


def run_on_device(recipe: Recipe) -> Any:
    """The result has the recipe's stored type."""
    arrays = recipe.arrays
    if is_tensor(arrays[0]):
        dense = [widened(tensor.detach().resolve_neg().contiguous()) for tensor in arrays]
    else:
        with arrays[0].device:
            dense = [widened(sys.modules["cupy"].ascontiguousarray(array)) for array in arrays]
    return DeviceRunner(recipe, stored_type(recipe.result.type))(*dense)


def keeping_captured_memory(array: Any, work: Callable[[], Any]) -> Any:
    """CuPy would hand the temporary arrays of a captured call to others, while the graph still writes into them.

    So they live as long as the result. PyTorch sets a graph's memory aside by itself.
    """
    if not is_captured(array):
        return work()
    cupy = sys.modules["cupy"]
    with array.device:
        allocate, kept = cupy.cuda.get_allocator(), []

        def allocate_and_keep(size: int) -> Any:
            kept.append(allocate(size))
            return kept[-1]

        with cupy.cuda.using_allocator(allocate_and_keep):
            result = work()
        memory = cupy.cuda.UnownedMemory(result.data.ptr, result.nbytes, kept, array.device.id)
        return cupy.ndarray(result.shape, result.dtype, cupy.cuda.MemoryPointer(memory, 0), result.strides)
