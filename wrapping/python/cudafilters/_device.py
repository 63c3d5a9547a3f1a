"""CuPy arrays and PyTorch tensors on the GPU.

The filters run in the library's current stream, and all memory comes from its allocator, which orders reuse by that
stream. So nothing has to wait for the device, but a filter that may refuse its pixels.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._arrays import is_captured, is_tensor, type_for, widened
from ._request import Job
from ._runtime import RunReport, remember, remember_run


class DeviceCall:
    """A job that is ready for dense arrays like this one, and gives pixels of the named type."""

    def __init__(self, job: Job, array: Any, result_type: str) -> None:
        self._run = DeviceCall._run_in_torch if is_tensor(array) else DeviceCall._run_in_cupy
        card = array.device.index if is_tensor(array) else array.device.id
        if card != (ours := _native.get_card()):
            raise ValueError(f"the array is on card {card}, and filters run on card {ours}; choose it with set_card")
        self._native, self._device = job.native, array.device
        self._result = job.result_shape, type_for(array, result_type)
        self._scratch = (job.native.scratch_bytes(),), type_for(array, "uint8")
        self._report: RunReport | None = None

    def __call__(self, *arrays: Any) -> Any:
        result = self._run(self, arrays)
        self._report = remember(self._report) if self._report else remember_run(self._native)
        return result

    def _run_in_cupy(self, arrays: Sequence[Any]) -> Any:
        cupy = sys.modules["cupy"]
        with self._device:
            result, scratch = cupy.empty(*self._result), cupy.empty(*self._scratch)
            sources, stream = [each.data.ptr for each in arrays], cupy.cuda.get_current_stream().ptr
            self._native.run_on_device(sources, result.data.ptr, scratch.data.ptr, stream)
        return result

    def _run_in_torch(self, tensors: Sequence[Any]) -> Any:
        torch = sys.modules["torch"]
        result = torch.empty(self._result[0], dtype=self._result[1], device=self._device)
        scratch = torch.empty(self._scratch[0], dtype=self._scratch[1], device=self._device)
        sources, stream = [each.data_ptr() for each in tensors], torch.cuda.current_stream(self._device).cuda_stream
        self._native.run_on_device(sources, result.data_ptr(), scratch.data_ptr(), stream)
        return result


def run(job: Job, arrays: Sequence[Any]) -> Any:
    """The result has the job's stored type."""
    if is_tensor(arrays[0]):
        dense = [widened(tensor.detach().resolve_neg().contiguous()) for tensor in arrays]
    else:
        with arrays[0].device:
            dense = [widened(sys.modules["cupy"].ascontiguousarray(array)) for array in arrays]
    return DeviceCall(job, dense[0], job.stored_type)(*dense)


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
