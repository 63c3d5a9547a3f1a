"""CuPy arrays and PyTorch tensors on the GPU.

The filters run in the library's current stream, and all memory comes from its allocator, which orders reuse by that
stream. So nothing has to wait for the device, but a filter that may refuse its pixels.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._arrays import type_for, widened
from ._request import Job
from ._runtime import remember_run


def _export(array: Any) -> Any:
    return array.__dlpack__(stream=-1)  # Tells the producer not to synchronize.


def _run(job: Job, arrays: Sequence[Any], card: int, stream: int, empty: Callable[[Any, Any], Any]) -> Any:
    if card != (ours := _native.get_card()):
        raise ValueError(f"the array is on card {card}, and filters run on card {ours}; choose it with set_card")
    sources = list(map(widened, arrays))
    result = empty(job.result_shape, type_for(sources[0], job.stored_type))
    scratch = empty(job.native.scratch_bytes(), type_for(result, "uint8"))
    job.native.run_on_device(list(map(_export, sources)), _export(result), _export(scratch), stream)
    remember_run(job.native)
    return result


def run_in_cupy(job: Job, arrays: Sequence[Any]) -> Any:
    cupy, device = sys.modules["cupy"], arrays[0].device
    with device:
        stream = cupy.cuda.get_current_stream().ptr
        return _run(job, list(map(cupy.ascontiguousarray, arrays)), device.id, stream, cupy.empty)


def keeping_captured_memory(array: Any, work: Callable[[], Any]) -> Any:
    """CuPy would hand the temporary arrays of a captured call to others, while the graph still writes into them.

    So they live as long as the result. PyTorch sets a graph's memory aside by itself.
    """
    cupy = sys.modules["cupy"]
    with array.device:
        stream = cupy.cuda.get_current_stream()
        if stream.ptr == 0 or not stream.is_capturing():
            return work()
        allocate, kept = cupy.cuda.get_allocator(), []

        def allocate_and_keep(size: int) -> Any:
            kept.append(allocate(size))
            return kept[-1]

        with cupy.cuda.using_allocator(allocate_and_keep):
            result = work()
        memory = cupy.cuda.UnownedMemory(result.data.ptr, result.nbytes, kept, array.device.id)
        return cupy.ndarray(result.shape, result.dtype, cupy.cuda.MemoryPointer(memory, 0), result.strides)


def run_in_torch(job: Job, tensors: Sequence[Any]) -> Any:
    torch, device = sys.modules["torch"], tensors[0].device

    def empty(shape: Any, dtype: Any) -> Any:
        return torch.empty(shape, dtype=dtype, device=device)

    with torch.cuda.device(device):
        stream = torch.cuda.current_stream().cuda_stream
        return _run(job, [tensor.detach().contiguous() for tensor in tensors], device.index, stream, empty)
