"""Arrays of two or three axes that lie in memory, on the host or on the GPU."""

import sys
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from . import _device
from ._arrays import as_type, dense_on_host, is_on_device, is_tensor, type_for
from ._request import Job, Request
from ._runtime import remember_run


def run_on_host(job: Job, arrays: Sequence[NDArray[Any]], output: NDArray[Any] | None = None) -> NDArray[Any]:
    """The result has the job's stored type."""
    dense = list(map(dense_on_host, arrays))
    pixels = job.native.run_on_host(dense, output)
    remember_run(job.native)
    return pixels.view(type_for(dense[0], job.stored_type)).reshape(job.result_shape) if output is None else output


def filter_in_memory(array: Any, request: Request) -> Any:
    job = request.make_job(array)
    arrays = [array, *request.others]
    if is_on_device(array):
        if request.device == "cpu":
            raise ValueError('device "cpu": the array is on the GPU; move it to the host first')
        result = _device.run(job, arrays)
    elif is_tensor(array):
        result = sys.modules["torch"].from_numpy(run_on_host(job, arrays))
    else:
        result = run_on_host(job, arrays)
    result = as_type(result, job.result_type)
    request.restore_alpha(job, array.detach() if is_tensor(array) else array, result)
    return result
