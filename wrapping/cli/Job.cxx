#include "wrapping/cli/Job.h"

#include <cstring>
#include <regex>
#include <sstream>

namespace cudafilters::cli
{
namespace
{
/** Turns "2,2,0" into "2,2", and "3,3,0mm" into "3,3mm". Returns whether there was such a zero. */
bool
DropThirdZero(std::string & lengths)
{
  std::smatch match;
  const bool  hasIt = std::regex_match(lengths, match, std::regex(R"(([^,]+,[^,]*?)(mm)?,0(?:\.0*)?(mm)?)"));
  lengths = hasIt ? match.str(1) + (match[2].matched || match[3].matched ? "mm" : "") : lengths;
  return hasIt;
}
} // namespace

std::string
DescribeRun(const Request & request, const Totals & totals)
{
  std::ostringstream text;
  text << request.name << " ran on " << totals.lastRun << " in " << ToText(totals.time);
  return text.str();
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

Job::Job(Request request, const ImageFile & header)
  : m_Request(std::move(request))
{
  // ITK's recursive Gaussian takes no sigma of 0. And a series of pictures takes a 0 for the axis that counts them.
  m_TakesSlicesApart = header.SpaceAxisCount() == 3 &&
                       m_Request.settings.filter == Filter::SmoothingRecursiveGaussian &&
                       DropThirdZero(m_Request.sigma);
  if (header.SpaceAxisCount() == 2 && header.VolumeCount() > 1)
  {
    DropThirdZero(m_Request.radius);
    DropThirdZero(m_Request.sigma);
  }
  m_Request.millimetresPerUnit = header.millimetresPerUnit;
  m_Volume = AsFiltered(header).VolumeAt(0);
  m_Settings = SettingsFor(m_Request, m_Volume);
  m_OutputRegion = m_Settings.validRegionOnly ? MakePipeline(m_Volume).OutputRegion() : header.VolumeAt(0).region;
}

ImageFile
Job::AsFiltered(ImageFile image) const
{
  if (m_TakesSlicesApart)
  {
    image.axes[2].kind = Axis::Kind::Other;
  }
  return image;
}

Pipeline
Job::MakePipeline(const AnyImage & input) const
{
  Pipeline pipeline({ m_Settings }, input, input.format.channels == 1 ? Classes::Cuda : Classes::Chain);
  if (m_Request.device)
  {
    pipeline.SetDeviceMode(*m_Request.device);
  }
  return pipeline;
}

Extent
Job::Reach() const
{
  return MakePipeline(m_Volume).Reach(m_Volume);
}

ImageFile
Job::FilterVolumes(ImageFile input, const Progress & progress)
{
  ImageFile output = input.CroppedTo(m_OutputRegion);
  input = AsFiltered(std::move(input));
  const std::size_t count = input.VolumeCount();
  if (count == 1)
  {
    output.pixels = FilterVolume(input.VolumeAt(0), progress).pixels;
    return output;
  }

  // No result is larger than its volume, so none reaches a volume that is still to come.
  output.pixels = input.pixels.use_count() == 1 ? input.pixels : AllocateBytes(output.PixelBytes().size());
  for (std::size_t index = 0; index < count; ++index)
  {
    const AnyImage    volume = FilterVolume(input.VolumeAt(index), [&](double share) {
      return progress((static_cast<double>(index) + share) / static_cast<double>(count));
    });
    const std::size_t bytes = volume.GetView().Bytes();
    std::memmove(output.pixels.get() + index * bytes, volume.pixels.get(), bytes);
  }
  return output;
}

AnyImage
Job::FilterVolume(const AnyImage & input, const Progress & progress)
{
  const Clock::time_point start = Clock::now();
  const Pipeline          pipeline = MakePipeline(input);
  itk::ProcessObject &    filter = pipeline.Last();
  filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    if (!progress(filter.GetProgress()))
    {
      filter.AbortGenerateDataOn();
    }
  });
  AnyImage output = pipeline.Update();
  m_Totals.time += Clock::now() - start;
  m_Totals.lastRun = pipeline.LastCuda().GetLastRun();

  if (m_Request.verify)
  {
    const Clock::time_point itkStart = Clock::now();
    const AnyImage          reference = FilterWithItk({ WithReliableAlgorithm(m_Settings, input) }, input);
    m_Totals.itkTime += Clock::now() - itkStart;
    m_Totals.differences += CountDifferences(output, reference);
  }
  if (const int channels = input.format.channels; m_Request.keepAlpha && (channels == 2 || channels == 4))
  {
    CopyOnHost(input.GetView().Channel(channels - 1), output.GetView().Channel(channels - 1));
  }
  return output;
}
} // namespace cudafilters::cli
