// The card, its memory and the log.
#include "cuda/runtime/EarlyStart.h"
#include "cuda/runtime/Memory.h"
#include "detail/itkCudaWork.h"
#include "itkCudaFilterBase.h"
#include "wrapping/catalog/LibraryFolder.h"
#include "wrapping/catalog/Profile.h"
#include "wrapping/python/Bindings.h"
#include "wrapping/python/Interpreter.h"

namespace cudafilters::python
{
namespace
{
/** Starts CUDA. It ignores a bad setting, which the first filter will report. */
void
WarmUp()
{
  try
  {
    if (GetDefaultDeviceMode() != DeviceMode::Cpu)
    {
      GetDeviceInfo();
    }
  }
  catch (const std::invalid_argument &) // NOLINT(bugprone-empty-catch)
  {}
}
} // namespace

void
BindDevice(nb::module_ & module)
{
  const auto describe = [] {
    const DeviceInfo & info = GetDeviceInfo();
    return std::tuple(info.problem, info.name, info.computeCapability, info.memoryBytes);
  };
  nb::enum_<DeviceMode>(module, "DeviceMode")
    .value("auto", DeviceMode::Auto)
    .value("gpu", DeviceMode::Gpu)
    .value("cpu", DeviceMode::Cpu);
  module.def("parse_device_mode", [](const std::string & text) { return ParseDeviceMode(text); });
  module.def("device_info", describe, nb::call_guard<WithoutGil>());
  module.def("warm_up", WarmUp, nb::call_guard<WithoutGil>());
  module.def(
    "start_early",
    [](bool makesContext) {
      catalog::KeepCudaOutOfThisProcess();
      const WithoutGil released;
      internal::StartDeviceEarly(makesContext ? internal::EarlyStart::Context : internal::EarlyStart::Driver);
    },
    nb::arg("makes_context"));
  module.def("keep_cuda_out_of_this_process", catalog::KeepCudaOutOfThisProcess);
  module.def("get_card", GetCard);
  module.def("set_card", SetCard, nb::call_guard<WithoutGil>());
  module.def("set_memory_limit", [](const std::string & limit) { SetMemoryLimit(ParseByteCount(limit)); });
  module.def("set_pinned_memory_limit", SetPinnedMemoryLimit);
  module.def("release_memory", ReleaseMemory, nb::call_guard<WithoutGil>());
  module.def("keep_device_memory_below", internal::KeepDeviceMemoryBelow, nb::call_guard<WithoutGil>());
  module.def("demands_gpu", [] { return GetDefaultDeviceMode() == DeviceMode::Gpu; });
  module.def("add_to_profile", catalog::AddToProfile);
  module.def("format_profile", [](const nb::bytes & file, double seconds) {
    return catalog::FormatProfile(file.c_str(), "The script", seconds);
  });
  module.def("log_cpu_run",
             [](const std::string & name, const std::string & reason) { internal::LogRun(name, { false, reason }); });
}
} // namespace cudafilters::python
