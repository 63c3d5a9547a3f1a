#include "wrapping/jobs/Request.h"

#include "cuda/runtime/Device.h"
#include "wrapping/jobs/Messages.h"

namespace cudafilters::jobs
{
std::string
Request::Name() const
{
  return calls.size() == 1 ? std::string(calls.front().GetFilter().command) : "chain";
}

bool
Request::TakesLabels() const
{
  return !calls.empty() && calls.front().GetFilter().TakesLabels(calls.front());
}

std::future<void>
StartDevice(const Request & request)
{
  return std::async(std::launch::async, [mode = request.device.value_or(GetDefaultDeviceMode())] {
    if (mode != DeviceMode::Cpu)
    {
      GetDeviceInfo();
    }
  });
}

ImageReader
OpenInput(const Request & request)
{
  const QuietLibraries quiet;
  return ImageReader(request.input, { request.series, request.TakesLabels(), request.unevenSlices });
}

std::string
NameOfCall(std::size_t position, std::string_view command)
{
  return "step " + std::to_string(position + 1) + " (" + std::string(command) + ")";
}
} // namespace cudafilters::jobs
