#include "wrapping/python/Job.h"

#include "itkCudaImageViews.h"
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

template <unsigned int VDimension>
Region
DomainOf(const itk::DataObject & image)
{
  return ToRegion(dynamic_cast<const itk::ImageBase<VDimension> &>(image).GetLargestPossibleRegion());
}
} // namespace

Job::Job(const std::vector<Options> & steps, AnyImage image, std::optional<DeviceMode> mode, const Warn & warn)
  : m_Input(std::move(image))
  , m_Mode(mode)
{
  for (const Options & options : steps)
  {
    m_Steps.push_back(Resolve(options, m_Input, warn));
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
    const Pipeline pipeline = MakePipeline(m_Input);
    pipeline.Last().UpdateOutputInformation();
    const itk::DataObject & image = *pipeline.Last().GetIndexedOutputs().front();
    output.region = m_Input.dimension == 2 ? DomainOf<2>(image) : DomainOf<3>(image);
  }
  if (output.region.IsEmpty())
  {
    throw std::invalid_argument("--valid: the kernel is larger than the image, so no pixel is valid");
  }
  return output;
}

Extent
Job::Reach() const
{
  Extent reach{ -1, -1, -1 };
  try
  {
    const Plan   plan = MakePipeline(m_Input).MakePlan(m_Input);
    const Index  middle = plan->domain.begin + DivideUp(plan->domain.Size() - Extent{ 1, 1, 1 }, { 2, 2, 2 });
    const Region needed = NeededRegions(InOrder(plan), { middle, middle + Extent{ 1, 1, 1 } }).front();
    for (int axis = 0; axis < 3; ++axis)
    {
      if (needed.begin[axis] > m_Input.region.begin[axis] && needed.end[axis] < m_Input.region.end[axis])
      {
        reach[axis] = std::max(middle[axis] - needed.begin[axis], needed.end[axis] - 1 - middle[axis]);
      }
    }
  }
  catch (const GpuUnavailable &) // NOLINT(bugprone-empty-catch): without a plan, any pixel may matter.
  {}
  return reach;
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
