#include "cuda/runtime/Card.h"

#include "cuda/runtime/Calls.cuh"
#include "cuda/runtime/DriverContexts.h"
#include "cuda/runtime/Settings.h"

#include <cstdlib>

namespace cudafilters::internal
{
namespace
{
/** An empty kernel, which loads only if the library holds code that this card can run. */
__global__ void
Probe()
{}

cudaError_t
LoadProbe()
{
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, Probe);
}

std::string
Dotted(int major, int minor)
{
  return std::to_string(major) + "." + std::to_string(minor);
}

/** What CUDA tells of a card before it has a context there. */
struct Properties
{
  char        name[256];
  int         major;
  int         minor;
  int         multiprocessors;
  int         floatsPerDouble;
  int         computeMode;
  std::size_t memoryBytes;
  std::size_t sharedMemoryPerBlock;
};

cudaError_t
ReadProperties(int card, Properties & to)
{
  cudaDeviceProp    from{};
  const cudaError_t status = cudaGetDeviceProperties(&from, card);
  if (status == cudaSuccess)
  {
    to = {
      {}, from.major, from.minor, from.multiProcessorCount, 0, 0, from.totalGlobalMem, from.sharedMemPerBlockOptin
    };
    std::string_view(from.name).copy(to.name, sizeof(to.name) - 1);
    cudaDeviceGetAttribute(&to.floatsPerDouble, cudaDevAttrSingleToDoublePrecisionPerfRatio, card);
    cudaDeviceGetAttribute(&to.computeMode, cudaDevAttrComputeMode, card);
  }
  return status;
}
} // namespace

CardNumbering
ReadCardNumbering()
{
  const auto read = [](const char * name) {
    const char * value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  };
  return { read("CUDA_VISIBLE_DEVICES"), read("CUDA_DEVICE_ORDER") };
}

void
InspectCard(Card & card)
{
  DeviceInfo & info = card.info;
  Check(CallCuda(info.driverVersion, [](int * version) { return cudaDriverGetVersion(version); }),
        "ask for the driver");
  card.mayRecover = false;
  if (info.driverVersion == 0)
  {
    throw GpuUnavailable("no NVIDIA driver is installed");
  }
  if (info.driverVersion / 1000 < info.runtimeVersion / 1000)
  {
    throw GpuUnavailable("the NVIDIA driver supports CUDA " +
                         Dotted(info.driverVersion / 1000, info.driverVersion % 1000 / 10) + ", and this build needs " +
                         Dotted(info.runtimeVersion / 1000, 0));
  }
  const auto check = [&card](cudaError_t status, const std::string & action) {
    card.mayRecover = status != cudaSuccess && status != cudaErrorNoDevice && status != cudaErrorInvalidDevice &&
                      status != cudaErrorNoKernelImageForDevice && status != cudaErrorUnsupportedPtxVersion;
    Check(status, action.c_str());
  };

  Properties properties{};
  check(CallCuda(properties, [number = info.card](Properties * to) { return ReadProperties(number, *to); }),
        "find card " + std::to_string(info.card));
  info.name = properties.name;
  info.computeCapability = 10 * properties.major + properties.minor;
  info.memoryBytes = properties.memoryBytes;
  info.sharedMemoryPerBlock = properties.sharedMemoryPerBlock;
  card.limits = { info.sharedMemoryPerBlock, properties.multiprocessors, properties.floatsPerDouble > 4 };

  const bool isHere = CardProcess::OfThisThread() == nullptr;
  if (!isHere && properties.computeMode == cudaComputeModeExclusiveProcess && GetDefaultDeviceMode() != DeviceMode::Gpu)
  {
    throw GpuUnavailable("the card admits one process, and this program may need it itself; "
                         "CUDAFILTERS_DEVICE=gpu takes it all the same");
  }
  card.mayRecover = true;
  void * callersContext = isHere ? EnterCard(info.card) : nullptr;
  check(isHere ? cudaSuccess : CallCuda([number = info.card] { return SelectCardOfHelper(number); }),
        "select the card");
  const cudaError_t status = CallCuda([] { return LoadProbe(); });
  if (isHere)
  {
    RestoreContext(callersContext);
  }
  check(status,
        "load this build's kernels on the " + info.name + " (compute capability " +
          Dotted(properties.major, properties.minor) + ")");
}

void
LoadDriver(void * message)
{
  Properties properties{};
  ReadProperties(*static_cast<const int *>(message), properties);
}

void
MakeContext(void * message)
{
  const int  number = *static_cast<const int *>(message);
  Properties properties{};
  if (ReadProperties(number, properties) == cudaSuccess && properties.computeMode != cudaComputeModeExclusiveProcess &&
      cudaSetDevice(number) == cudaSuccess)
  {
    LoadProbe();
  }
}
} // namespace cudafilters::internal
