#include "detail/itkCudaHostPixels.h"
#include "wrapping/catalog/Survey.h"
#include "wrapping/cli/Commands.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/jobs/Messages.h"
#include "wrapping/jobs/Stores.h"

#include <iomanip>
#include <iostream>

namespace cudafilters::cli
{
namespace
{
/** Headers hold floats. */
constexpr int Digits = 7;

void
PrintLine(const std::string & name, const std::string & text)
{
  std::cout << std::left << std::setw(13) << name + ":" << text << '\n';
}

/** An image that allows it is read slice by slice, since it may exceed the memory. */
std::string
DescribeRange(const ImageReader & reader)
{
  const ImageFile &    header = reader.Header();
  const Region         whole = header.VolumeAt(0).region;
  const QuietLibraries quiet;
  const ImageFile      image = reader.CanReadParts() ? header : reader.Read();

  Number lowest = INFINITY;
  Number highest = -INFINITY;
  bool   isFinite = true;
  for (std::size_t volume = 0; volume < header.VolumeCount(); ++volume)
  {
    for (std::int64_t z = 0; z < (image.pixels ? 1 : whole.end.z); ++z)
    {
      const AnyImage part = image.pixels
                              ? image.VolumeAt(volume)
                              : reader.ReadPart(volume, { { 0, 0, z }, { whole.end.x, whole.end.y, z + 1 } });
      const auto [low, high] = FindRange(part.GetView());
      lowest = std::min(lowest, low);
      highest = std::max(highest, high);
      isFinite = isFinite && IsFinite(part);
    }
  }

  std::ostringstream text;
  text << std::setprecision(IsFloatingPoint(header.format.type) ? Digits : 20) << lowest << " to " << highest;
  return lowest > highest ? "no finite values" : text.str() + (isFinite ? "" : ", and NaNs or infinities");
}

void
DescribeImage(const Request & request)
{
  const ImageReader reader = OpenInput(request);
  const ImageFile & image = reader.Header();
  const std::string range = DescribeRange(reader);
  const std::string unit = " " + (image.millimetresPerUnit == 1e-7 ? "angstrom" : NameOfUnit(image.millimetresPerUnit));
  const auto        alongSpace = [&](const char * separator, const std::function<std::string(std::size_t)> & textOf) {
    std::string text;
    for (std::size_t axis = 0; axis < image.SpaceAxisCount(); ++axis)
    {
      text += (axis > 0 ? separator : "") + textOf(axis);
    }
    return text;
  };

  std::for_each(reader.Warnings().begin(), reader.Warnings().end(), PrintWarning);
  PrintLine("file", request.input.string());
  PrintLine("size", alongSpace(" x ", [&](std::size_t axis) { return std::to_string(image.axes[axis].size); }));
  if (image.format.channels > 1)
  {
    PrintLine("channels", std::to_string(image.format.channels));
  }
  for (std::size_t axis = image.SpaceAxisCount(); axis < image.axes.size(); ++axis)
  {
    const Axis::Kind kind = image.axes[axis].kind;
    PrintLine(kind == Axis::Kind::Channel ? "channels"
              : kind == Axis::Kind::Time  ? "time points"
                                          : "volumes",
              std::to_string(image.axes[axis].size));
  }
  PrintLine("type", NameOf(image.format.type) + (image.holdsLabels ? " (labels)" : ""));
  PrintLine("spacing",
            image.isCalibrated
              ? alongSpace(" x ", [&](std::size_t axis) { return files::ToText(image.axes[axis].spacing, Digits); }) +
                  unit
              : "not stated; convert --voxel-size sets it");
  if (image.isInPatientSpace)
  {
    PrintLine("origin",
              alongSpace(", ", [&](std::size_t axis) { return files::ToText(image.origin[axis] + 0.0, Digits); }) +
                unit + " (LPS)");
  }
  PrintLine("range", range);
}
} // namespace

ExitStatus
DescribeImages(Request request, const std::vector<Path> & images)
{
  ExitStatus status = Success;
  for (const Path & image : images)
  {
    std::cout << (&image == images.data() ? "" : "\n") << std::flush;
    request.input = image;
    try
    {
      if (!IsStore(image))
      {
        DescribeImage(request);
      }
      else if (!RunInPython(request, ""))
      {
        status = Failure;
      }
    }
    catch (const std::exception & error)
    {
      PrintError(error);
      status = Failure;
    }
  }
  return status;
}
} // namespace cudafilters::cli
