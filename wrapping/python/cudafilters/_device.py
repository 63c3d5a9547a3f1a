"""CuPy arrays and PyTorch tensors on the GPU.

The filters run in the library's current stream, and all memory comes from its allocator, which orders reuse by that
stream. So nothing has to wait for the device.
"""

import sys
from collections.abc import Callable
from typing import Any

from . import _native
from ._runtime import remember_run
from ._steps import Request


def _export(array: Any) -> Any:
    return array.__dlpack__(stream=-1)  # Tells the producer not to synchronize.


def _filter(array: Any, request: Request, card: int, stream: int, empty: Callable[[Any, Any], Any], byte: Any) -> Any:
    if card != (ours := _native.get_card()):
        raise ValueError(f"the array is on card {card}, and filters run on card {ours}; choose it with set_card")
    if request.device == "cpu":
        raise ValueError('device "cpu": the array is on the GPU; move it to the host first')
    type_name = str(array.dtype).removeprefix("torch.")
    job = request.make_job(array.shape, type_name)
    source = array.view(byte) if type_name == "bool" else array
    result = empty(request.output_shape(job, array.shape), source.dtype)
    scratch = empty(job.scratch_bytes(), byte)
    job.run_on_device(_export(source), _export(result), _export(scratch), stream)
    remember_run(job)
    request.restore_alpha(job, source, result)
    return result != 0 if type_name == "bool" else result


def filter_cupy_array(array: Any, request: Request) -> Any:
    cupy = sys.modules["cupy"]
    with array.device:
        stream = cupy.cuda.get_current_stream().ptr
        return _filter(cupy.ascontiguousarray(array), request, array.device.id, stream, cupy.empty, cupy.uint8)


def filter_cuda_tensor(tensor: Any, request: Request) -> Any:
    torch = sys.modules["torch"]

    def empty(shape: Any, dtype: Any) -> Any:
        return torch.empty(shape, dtype=dtype, device=tensor.device)

    with torch.cuda.device(tensor.device):
        stream = torch.cuda.current_stream().cuda_stream
        return _filter(tensor.detach().contiguous(), request, tensor.device.index, stream, empty, torch.uint8)
