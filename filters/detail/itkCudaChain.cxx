#include "detail/itkCudaChain.h"

#include <set>

namespace cudafilters::internal
{
namespace
{
/** ITK would recurse without end, at the latest when it cleans up after an error. */
bool
FeedsItself(itk::ProcessObject & filter)
{
  std::set<itk::ProcessObject *> upstream;
  for (std::vector<itk::ProcessObject *> pending{ &filter }; !pending.empty();)
  {
    itk::ProcessObject * next = pending.back();
    pending.pop_back();
    std::vector<itk::DataObject::Pointer> inputs = next->GetInputs();
    if (auto * cuda = dynamic_cast<itk::CudaFilterBase *>(next))
    {
      const std::vector<itk::DataObject::Pointer> parameters = Link(*cuda).Parameters();
      inputs.insert(inputs.end(), parameters.begin(), parameters.end());
    }
    for (const itk::DataObject::Pointer & input : inputs)
    {
      if (input && input->GetSource() && upstream.insert(input->GetSource()).second)
      {
        pending.push_back(input->GetSource());
      }
    }
  }
  return upstream.count(&filter) != 0;
}

bool
LieTogether(const Step & a, const Step & b, double coordinateTolerance, double directionTolerance)
{
  const auto areNear = [](const Point & first, const Point & second, double tolerance) {
    const auto [x, y, z] = first - second;
    return std::max({ std::abs(x), std::abs(y), std::abs(z) }) <= tolerance;
  };
  bool together = areNear(a.placement.origin, b.placement.origin, coordinateTolerance) &&
                  areNear(a.spacing, b.spacing, coordinateTolerance);
  for (int axis = 0; axis < 3; ++axis)
  {
    together = together && areNear(a.placement.axes[axis], b.placement.axes[axis], directionTolerance);
  }
  return together;
}
} // namespace

void
Chain::Add(itk::CudaFilterBase * filter, const itk::CudaFilterBase & owner)
{
  if (filter == nullptr)
  {
    itkGenericExceptionMacro(<< "CudaChainImageFilter: the filter to add is null");
  }
  const Link link(*filter);
  if (link.Runs(owner))
  {
    itkGenericExceptionMacro(<< "CudaChainImageFilter: a chain cannot hold itself, nor a chain that holds it");
  }
  if (link.GetPorts().InputType() != OutputType())
  {
    itkGenericExceptionMacro(<< "CudaChainImageFilter: filter " << m_Links.size() + 1 << ", a "
                             << link.GetPorts().Filter().GetNameOfClass() << ", must take "
                             << (m_Links.empty() ? "a scalar image of the input's component type"
                                                 : "the type of image that the one before it makes"));
  }
  m_Links.push_back(link);
}

const std::type_info &
Chain::OutputType() const
{
  return m_Links.empty() ? *m_Input : m_Links.back().GetPorts().OutputType();
}

void
Chain::ForEachParameter(const std::function<void(itk::DataObject &)> & visit) const
{
  for (const Link & link : m_Links)
  {
    for (const itk::DataObject::Pointer & parameter : link.Parameters())
    {
      visit(*parameter);
    }
  }
}

void
Chain::UpdateParameterInformation(itk::ProcessObject & owner) const
{
  if (FeedsItself(owner))
  {
    itkGenericExceptionMacro(<< "CudaChainImageFilter: its input, a kernel or a mask depends on its own output");
  }
  ForEachParameter(std::mem_fn(&itk::DataObject::UpdateOutputInformation));
}

void
Chain::UpdateParameters() const
{
  ForEachParameter([](itk::DataObject & parameter) {
    parameter.SetRequestedRegionToLargestPossibleRegion();
    parameter.Update();
  });
}

itk::ModifiedTimeType
Chain::GetMTime() const
{
  itk::ModifiedTimeType latest = 0;
  for (const Link & link : m_Links)
  {
    latest = std::max(latest, link.GetPorts().Filter().GetMTime());
  }
  ForEachParameter([&](const itk::DataObject & parameter) {
    latest = std::max({ latest, parameter.GetMTime(), parameter.GetPipelineMTime() });
  });
  return latest;
}

std::vector<OtherInput>
Chain::OtherInputs() const
{
  std::vector<OtherInput> all;
  for (const Link & link : m_Links)
  {
    const std::vector<OtherInput> others = link.OtherInputs();
    all.insert(all.end(), others.begin(), others.end());
  }
  return all;
}

Grid
Chain::MakeGrid(Grid grid) const
{
  for (const Link & link : m_Links)
  {
    grid = link.MakeGrid(grid);
  }
  return grid;
}

Plan
Chain::MakePlan(const Plans & inputs, double coordinateTolerance, double directionTolerance) const
{
  Plan plan = inputs.front();
  auto others = inputs.begin() + 1;
  for (const Link & link : m_Links)
  {
    Plans      own{ plan };
    const auto count = static_cast<std::ptrdiff_t>(link.OtherInputs().size());
    own.insert(own.end(), others, others + count);
    others += count;
    const auto liesElsewhere = [&](const Plan & other) {
      return !LieTogether(*plan, *other, coordinateTolerance * plan->spacing.x, directionTolerance);
    };
    if (std::any_of(own.begin() + 1, own.end(), liesElsewhere))
    {
      throw GpuUnavailable("the inputs do not occupy the same physical space");
    }
    plan = link.MakePlan(own);
  }
  return plan;
}

itk::DataObject::Pointer
Chain::FilterOnCpu(itk::DataObject::Pointer image, const std::function<void(double)> & progress) const
{
  double done = 0;
  for (const Link & link : m_Links)
  {
    image =
      link.FilterOnCpu(*image, [&](double share) { progress((done + share) / static_cast<double>(m_Links.size())); });
    ++done;
  }
  return image;
}
} // namespace cudafilters::internal
