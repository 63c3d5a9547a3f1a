"""As much of CuPy as the package uses, on the emulated device, whose streams run as late as they may."""

import contextlib
import ctypes
import weakref
from types import SimpleNamespace

import numpy as np

_runtime = ctypes.CDLL(None)
_stream = ctypes.c_void_p()
_in_flight = []


class _Device(contextlib.nullcontext):
    id = 0


def _current_stream():
    if not _stream:
        assert _runtime.cudaSetDevice(0) == _runtime.cudaStreamCreateWithFlags(ctypes.byref(_stream), 0) == 0
    return SimpleNamespace(ptr=_stream.value, is_capturing=lambda: False)


def _finished(value):
    """What NumPy does here would follow our kernels in CuPy's stream."""
    assert _runtime.cudaStreamSynchronize(ctypes.c_void_p(_current_stream().ptr)) == 0
    _in_flight.clear()
    return value.pixels if isinstance(value, ndarray) else value


def _of_numpy(function):
    return lambda *arguments: ndarray(np.asarray(function(*map(_finished, arguments))))


class ndarray:
    device = _Device()

    def __init__(self, pixels):
        self.pixels, self.shape, self.ndim, self.dtype = pixels, pixels.shape, pixels.ndim, pixels.dtype
        self.flags = pixels.flags

    @property
    def data(self):
        _in_flight.append(self)
        return SimpleNamespace(ptr=self.pixels.ctypes.data)

    def __array_function__(self, function, _, arguments, options):
        return ndarray(function(*map(_finished, arguments), **options))

    def __getitem__(self, index):
        return ndarray(_finished(self)[index.pixels] if isinstance(index, ndarray) else self.pixels[index])

    def __setitem__(self, index, value):
        self.pixels[index] = _finished(value)

    __gt__, __lt__, __eq__, __ne__ = map(_of_numpy, (np.greater, np.less, np.equal, np.not_equal))
    __abs__, __mul__, min, max, any = map(_of_numpy, (np.abs, np.multiply, np.min, np.max, np.any))

    def view(self, dtype):
        return ndarray(self.pixels.view(dtype))

    def astype(self, dtype):
        return ndarray(_finished(self).astype(dtype))

    def get(self):
        return _finished(self).copy()


def asarray(array):
    return ndarray(np.array(array))


def asnumpy(array):
    return array.get()


def empty(shape, dtype):
    """In the device's memory, from which a filter may fetch what it has found."""
    address, size = ctypes.c_void_p(), int(np.prod(shape)) * np.dtype(dtype).itemsize
    _current_stream()
    assert _runtime.cudaMalloc(ctypes.byref(address), ctypes.c_size_t(size)) == 0
    memory = (ctypes.c_byte * size).from_address(address.value)
    weakref.finalize(memory, _runtime.cudaFree, address)
    return ndarray(np.frombuffer(memory, dtype).reshape(shape))


def ascontiguousarray(array):
    is_dense = array.pixels.flags.c_contiguous
    return array if is_dense else ndarray(np.array(_finished(array), order="C"))


def broadcast_to(array, shape):
    return ndarray(np.broadcast_to(array.pixels, shape))


cuda = SimpleNamespace(get_current_stream=_current_stream)
