#include "wrapping/python/Job.h"

#include "itkCudaLog.h"

#include <chrono>

namespace cudafilters::python
{
namespace
{
AnyImage
WithPixels(AnyImage image, const void * pixels)
{
  image.pixels = Block(static_cast<std::byte *>(const_cast<void *>(pixels)), [](std::byte *) {});
  return image;
}

} // namespace

Job::Job(const std::vector<Options> & steps, AnyImage image, std::optional<DeviceMode> mode)
  : m_Input(std::move(image))
  , m_Mode(mode)
{
  for (const Options & options : steps)
  {
    m_Steps.push_back(
      Resolve(options, m_Input, [this](const std::string & warning) { m_Warnings.push_back(warning); }));
  }
}

Pipeline
Job::MakePipeline(const AnyImage & input) const
{
  Pipeline pipeline(m_Steps, input, m_Steps.size() > 1 || input.format.channels > 1 ? Classes::Chain : Classes::Cuda);
  if (m_Mode)
  {
    pipeline.SetDeviceMode(*m_Mode);
  }
  return pipeline;
}

AnyImage
Job::Output() const
{
  AnyImage output = m_Input;
  if (std::any_of(m_Steps.begin(), m_Steps.end(), [](const FilterSettings & step) { return step.validRegionOnly; }))
  {
    output.region = MakePipeline(m_Input).OutputRegion();
  }
  return output;
}

Extent
Job::Reach() const
{
  return MakePipeline(m_Input).Reach(m_Input);
}

Block
Job::RunOnHost(const void * input, void * output, const std::function<bool()> & isInterrupted)
{
  const Pipeline       pipeline = MakePipeline(WithPixels(m_Input, input));
  itk::ProcessObject & filter = pipeline.Last();

  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds patience{ 50 };
  Clock::time_point                   asked = Clock::now();
  filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    if (Clock::now() - asked > patience)
    {
      filter.SetAbortGenerateData(filter.GetAbortGenerateData() || isInterrupted());
      asked = Clock::now();
    }
  });

  const AnyImage target = WithPixels(Output(), output);
  if (output != nullptr)
  {
    pipeline.OfferOutput(target);
  }
  const AnyImage result = pipeline.Update();
  m_LastRun = pipeline.LastCuda().GetLastRun();
  if (output != nullptr && result.pixels.get() != output)
  {
    CopyOnHost(result.GetView(), target.GetView());
  }
  return output != nullptr ? target.pixels : result.pixels;
}

const ResidentRun &
Job::Resident()
{
  return m_Resident ? *m_Resident : m_Resident.emplace(MakePipeline(m_Input).MakePlan(m_Input));
}

std::size_t
Job::ScratchBytes()
{
  const DeviceScope scope;
  return Resident().ScratchBytes() + Stage::Alignment;
}

void
Job::RunOnDevice(const void * input, void * output, void * scratch, Stream stream)
{
  const DeviceScope scope;
  std::size_t       room = ScratchBytes();
  auto * aligned = static_cast<std::byte *>(std::align(Stage::Alignment, room - Stage::Alignment, scratch, room));
  Resident().Prepare(aligned, stream);
  Resident().Enqueue(input, output, aligned, stream);
  m_LastRun = { true, Resident().Algorithms(), 1 };
  LogRun(MakePipeline(m_Input).Last(), m_LastRun);
}
} // namespace cudafilters::python
