#include "wrapping/cli/Job.h"

#include <cstring>
#include <sstream>

namespace cudafilters::cli
{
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
  , m_Volume(header.VolumeAt(0))
  , m_Settings(SettingsFor(m_Request, m_Volume))
  , m_OutputRegion(m_Settings.validRegionOnly ? MakePipeline(m_Volume).OutputRegion() : m_Volume.region)
{}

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
Job::FilterVolumes(const ImageFile & input, const Progress & progress)
{
  ImageFile         output = input.CroppedTo(m_OutputRegion);
  const std::size_t count = input.VolumeCount();
  if (count == 1)
  {
    output.pixels = FilterVolume(input.VolumeAt(0), progress).pixels;
    return output;
  }

  output.Allocate();
  for (std::size_t index = 0; index < count; ++index)
  {
    const AnyImage volume = FilterVolume(input.VolumeAt(index), [&](double share) {
      return progress((static_cast<double>(index) + share) / static_cast<double>(count));
    });
    std::memcpy(output.VolumeAt(index).pixels.get(), volume.pixels.get(), volume.GetView().Bytes());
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
