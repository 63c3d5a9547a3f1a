"""Arrays of two or three axes that lie in memory, on the host or on the GPU."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _device
from ._arrays import as_type, is_cupy_array, is_tensor, on_host, type_for, widened
from ._request import Job, Request
from ._runtime import remember_run


def run_on_host(job: Job, arrays: Sequence[NDArray[Any]], output: NDArray[Any] | None = None) -> NDArray[Any]:
    """The result has the job's stored type."""
    layout: Any = ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"]
    dense = [np.require(each, each.dtype.newbyteorder("="), layout) for each in map(widened, arrays)]
    pixels = job.native.run_on_host(dense, output)
    remember_run(job.native)
    return pixels.view(type_for(dense[0], job.stored_type)).reshape(job.result_shape) if output is None else output


def filter_in_memory(array: Any, request: Request) -> Any:
    job = request.make_job(array)
    arrays = [array, *request.others]
    if is_cupy_array(array) or (is_tensor(array) and array.is_cuda):
        if request.device == "cpu":
            raise ValueError('device "cpu": the array is on the GPU; move it to the host first')
        result = _device.run(job, arrays)
    elif is_tensor(array):
        result = sys.modules["torch"].from_numpy(run_on_host(job, list(map(on_host, arrays))))
    else:
        result = run_on_host(job, arrays)
    result = as_type(result, job.result_type)
    request.restore_alpha(job, array.detach() if is_tensor(array) else array, result)
    return result
