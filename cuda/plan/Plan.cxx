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
Step::Reads(const Step & input, const Region & output) const
{
  if (scope != Scope::Local || input.scope == Scope::Scalar)
  {
    return input.domain;
  }
  return (toInputs ? toInputs->Covering(output) : output).Padded(reach);
}

Plan
Source(Format format, const Region & domain, const Spacing & spacing)
{
  return ToPlan({ {}, format, domain, spacing });
}

Step
StepAfter(const Plan & input, const Extent & reach)
{
  return { { input }, input->format, input->domain, input->spacing, reach };
}

Step
ScalarStep(Plans inputs, Format format)
{
  Step step{ std::move(inputs), format, { {}, { 1, 1, 1 } }, { 1, 1, 1 } };
  step.scope = Scope::Scalar;
  return step;
}

Plan
ToPlan(Step step)
{
  return std::make_shared<const Step>(std::move(step));
}
} // namespace cudafilters::internal
