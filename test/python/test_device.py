"""Needs a real card, and CuPy or PyTorch."""

import numpy as np
import pytest
from cases import CALLS, assert_same, random_image

import cudafilters as cf


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.upload, self.download = self.module.asarray, self.module.asnumpy

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def is_idle(self):
        return self.module.cuda.get_current_stream().done

    def stall(self):
        source = 'extern "C" __global__ void stall() { for (auto start = clock64(); clock64() - start < 1e9;); }'
        self.module.RawKernel(source, "stall")((1,), (1,), ())


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")

    def upload(self, array):
        return self.module.from_numpy(array).cuda()

    def download(self, tensor):
        assert tensor.is_cuda
        return tensor.cpu().numpy()

    def new_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())

    def is_idle(self):
        return self.module.cuda.current_stream().query()

    def stall(self):
        self.module.cuda._sleep(10**9)


@pytest.fixture(params=[CuPy, Torch])
def library(request):
    if "emulated" in cf.device_info().name.lower():
        pytest.skip("needs a real card")
    return request.param()


@pytest.mark.parametrize("name", CALLS)
def test_arrays_stay_on_the_device(library, name):
    image = random_image()
    given = library.upload(image)
    result = CALLS[name](given)
    assert type(result) is type(given)
    assert cf.last_run().uploaded_bytes == cf.last_run().downloaded_bytes == 0
    assert_same(library.download(result), CALLS[name](image, device="cpu"))


def test_views_channels_and_booleans(library):
    image = random_image((4, 21, 34), "uint8")
    given = library.upload(image)
    assert_same(library.download(cf.dilate(given[1:])), cf.dilate(image[1:]))
    assert_same(library.download(cf.median(given[:, ::2, 1:])), cf.median(image[:, ::2, 1:]))
    assert_same(library.download(cf.dilate(given > 100)), cf.dilate(image > 100))
    options = {"channel_axis": 0, "keep_alpha": True}
    assert_same(library.download(cf.gaussian(given, **options)), cf.gaussian(image, **options))


def test_it_follows_the_callers_stream_and_does_not_wait(library):
    image = random_image((40, 50, 60), "float32")
    expected = CALLS["chain"](image + np.float32(1))
    with library.new_stream():
        given = library.upload(image)
        library.download(CALLS["chain"](given + 1))  # Compiles, and fills the allocator.
        given += 0
        library.stall()
        given += 1
        result = CALLS["chain"](given)
        assert not library.is_idle()
        assert_same(library.download(result), expected)


def test_tensors_on_the_host():
    torch = pytest.importorskip("torch")
    image = random_image()
    assert_same(cf.median(torch.from_numpy(image)).numpy(), cf.median(image))
