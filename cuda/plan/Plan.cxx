#include "cuda/plan/Plan.h"

#include <cmath>

namespace cudafilters::internal
{
Operands
Operands::Transposed(int a, int b) const
{
  Operands transposed = *this;
  transposed.input = input.Transposed(a, b);
  transposed.output = output.Transposed(a, b);
  for (View & other : transposed.otherInputs)
  {
    other = other.Transposed(a, b);
  }
  return transposed;
}

Region
GridMap::Covering(const Region & region) const
{
  const auto toIndex = [](double place) {
    constexpr auto farthest = static_cast<double>(WholeLine << 10);
    return static_cast<std::int64_t>(std::clamp(place, -farthest, farthest));
  };
  Region cover;
  for (int to = 0; to < 3; ++to)
  {
    double low = origin[to];
    double high = origin[to];
    for (int from = 0; from < 3; ++from)
    {
      const double first = axes[from][to] * static_cast<double>(region.begin[from]);
      const double last = axes[from][to] * static_cast<double>(region.end[from] - 1);
      low += std::min(first, last);
      high += std::max(first, last);
    }
    cover.begin[to] = toIndex(std::floor(low));
    cover.end[to] = toIndex(std::ceil(high)) + 1;
  }
  return cover;
}

Region
Step::Reads(std::size_t position, const Step & input, const Region & output) const
{
  if (scope != Scope::Local || input.scope == Scope::Scalar || position < wholeInputs)
  {
    return input.domain;
  }
  return (toInputs ? toInputs->Covering(output) : output).Padded(reach);
}

Plan
Source(Format format, const Region & domain, const Spacing & spacing, const Placement & placement)
{
  Step source{ {}, format, domain, spacing };
  source.placement = placement;
  return ToPlan(std::move(source));
}

Step
StepAfter(const Plan & input, const Extent & reach)
{
  Step step{ { input }, input->format, input->domain, input->spacing, reach };
  step.placement = input->placement;
  return step;
}

Step
ScalarStep(Plans inputs, Format format)
{
  Step step{ std::move(inputs), format, { {}, { 1, 1, 1 } }, { 1, 1, 1 } };
  step.scope = Scope::Scalar;
  return step;
}

Step
StepOver(const Plans & inputs, PixelType type)
{
  const auto image =
    std::find_if(inputs.begin(), inputs.end(), [](const Plan & input) { return input->scope != Scope::Scalar; });
  Step step = image != inputs.end() ? StepAfter(*image) : ScalarStep({}, {});
  step.inputs = inputs;
  step.format.type = type;
  for (const Plan & input : inputs)
  {
    step.format.channels = std::max(step.format.channels, input->format.channels);
    step.domain = input->scope != Scope::Scalar ? step.domain.CroppedTo(input->domain) : step.domain;
  }
  return step;
}

Plan
ToPlan(Step step)
{
  // Iterations make plans too long to destroy by recursion.
  const auto destroy = [](Step * last) {
    Plans pending = std::move(last->inputs);
    delete last;
    while (!pending.empty())
    {
      const Plan next = std::move(pending.back());
      pending.pop_back();
      if (next.use_count() == 1)
      {
        pending.insert(pending.end(), next->inputs.begin(), next->inputs.end());
      }
    }
  };
  return { new Step(std::move(step)), destroy };
}

Plan
ToPlan(Step step, Launcher launcher)
{
  step.prepare = [launcher = std::move(launcher)](const DeviceLimits &) { return launcher; };
  return ToPlan(std::move(step));
}
} // namespace cudafilters::internal
