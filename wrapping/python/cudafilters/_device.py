"""CuPy arrays and PyTorch tensors on the GPU.

The filters run in the library's current stream, and all memory comes from its allocator, which orders reuse by that
stream. So nothing has to wait for the device.
"""

import sys
from collections.abc import Callable
from typing import Any

from . import _native
from ._arrays import type_name
from ._runtime import remember_run
from ._steps import Request


def _export(array: Any) -> Any:
    return array.__dlpack__(stream=-1)  # Tells the producer not to synchronize.


def _filter(array: Any, request: Request, card: int, stream: int, empty: Callable[[Any, Any], Any], byte: Any) -> Any:
    if card != (ours := _native.get_card()):
        raise ValueError(f"the array is on card {card}, and filters run on card {ours}; choose it with set_card")
    if request.device == "cpu":
        raise ValueError('device "cpu": the array is on the GPU; move it to the host first')
    is_mask = type_name(array) == "bool"
    job = request.make_job(array.shape, type_name(array))
    source = (array.view(byte) != 0).view(byte) if is_mask else array
    result = empty(request.output_shape(job, array.shape), source.dtype)
    scratch = empty(job.scratch_bytes(), byte)
    job.run_on_device(_export(source), _export(result), _export(scratch), stream)
    remember_run(job)
    request.restore_alpha(job, source, result)
    return result != 0 if is_mask else result


def filter_cupy_array(array: Any, request: Request) -> Any:
    cupy = sys.modules["cupy"]
    with array.device:
        stream = cupy.cuda.get_current_stream().ptr
        return _filter(cupy.ascontiguousarray(array), request, array.device.id, stream, cupy.empty, cupy.uint8)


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


def filter_cuda_tensor(tensor: Any, request: Request) -> Any:
    torch = sys.modules["torch"]

    def empty(shape: Any, dtype: Any) -> Any:
        return torch.empty(shape, dtype=dtype, device=tensor.device)

    with torch.cuda.device(tensor.device):
        stream = torch.cuda.current_stream().cuda_stream
        return _filter(tensor.detach().contiguous(), request, tensor.device.index, stream, empty, torch.uint8)
