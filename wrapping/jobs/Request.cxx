#include "wrapping/jobs/Request.h"

#include "cuda/runtime/Device.h"
#include "wrapping/jobs/Messages.h"

namespace cudafilters::jobs
{
std::string
Request::Name() const
{
  return calls.empty() ? "convert" : calls.size() == 1 ? std::string(calls.front().GetFilter().command) : "chain";
}

bool
Request::TakesLabels() const
{
  const auto first = std::find_if(calls.begin(), calls.end(), [](const Call & call) { return !call.Takes(key::Part); });
  if (first != calls.end())
  {
    return first->GetFilter().TakesLabels(*first);
  }
  return !isViewed && ExtensionOf(output) != ".jpg" && ExtensionOf(output) != ".jpeg";
}

bool
Request::KeepsUnits() const
{
  return std::all_of(calls.begin(), calls.end(), [](const Call & call) { return call.GetFilter().KeepsUnits(call); });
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
  return ImageReader(request.input, { request.series, request.TakesLabels(), request.unevenSlices, request.picks });
}

Request
ForBiasField(Request request)
{
  const Call n4 = std::exchange(request.calls.front(), Call("BiasField"));
  for (const Parameter & parameter : n4.GetFilter().parameters)
  {
    request.calls.front().SetArgument(parameter, parameter.Takes<PixelType>() ? Argument() : n4.ArgumentOf(parameter));
  }
  request.preview.clear();
  request.writing.isDicomSeries = false;
  return request;
}

ImageFile
WithVoxelSize(ImageFile image, const Request & request)
{
  const auto * lengths = std::any_cast<Lengths>(&request.voxelSize.value);
  if (lengths == nullptr)
  {
    return image;
  }
  const std::size_t count = image.SpaceAxisCount();
  const auto        demand = [&](bool holds, const std::string & cause) {
    if (!holds)
    {
      VoxelSize.Refuse(request.voxelSize.spelling, cause);
    }
  };
  demand(lengths->size() == 1 || lengths->size() == count,
         "give one value, or one for each of the image's " + std::to_string(count) + " axes");
  if (!image.isCalibrated)
  {
    demand(lengths->back().unit == Unit::Metric, "the file names no unit, so give one, as in 0.5um or 1mm");
    image.millimetresPerUnit = std::min(lengths->back().millimetres, 1.0);
  }
  for (std::size_t axis = 0; axis < count; ++axis)
  {
    const Length & length = (*lengths)[axis % lengths->size()];
    const double   spacing =
      length.unit == Unit::Pixels ? length.number * image.axes[axis].spacing : length.In(image.millimetresPerUnit);
    demand(spacing > 0 && std::isnormal(static_cast<float>(spacing)), "expected positive lengths, such as 0.3,0.3,1um");
    image.axes[axis].spacing = spacing;
  }
  image.isCalibrated = image.isRegridded = true;
  return image;
}

std::string
NameOfCall(std::size_t position, std::string_view command)
{
  return "step " + std::to_string(position + 1) + " (" + std::string(command) + ")";
}
} // namespace cudafilters::jobs
