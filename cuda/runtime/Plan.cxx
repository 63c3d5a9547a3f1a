#include "cuda/runtime/Plan.h"

namespace cudafilters::internal
{
namespace
{
void
AppendInOrder(const Plan & plan, std::vector<Plan> & steps)
{
  if (PositionOf(plan, steps) < steps.size())
  {
    return;
  }
  for (const Plan & input : plan->inputs)
  {
    AppendInOrder(input, steps);
  }
  steps.push_back(plan);
}
} // namespace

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

Plan
ToPlan(Step step)
{
  return std::make_shared<const Step>(std::move(step));
}

std::vector<Plan>
InOrder(const Plan & plan)
{
  std::vector<Plan> steps;
  AppendInOrder(plan, steps);
  return steps;
}

std::size_t
PositionOf(const Plan & step, const std::vector<Plan> & steps)
{
  return std::find(steps.begin(), steps.end(), step) - steps.begin();
}

std::vector<Region>
NeededRegions(const std::vector<Plan> & steps, const Region & output)
{
  std::vector<Region> regions(steps.size());
  regions.back() = output;
  for (std::size_t i = steps.size() - 1; i > 0; --i)
  {
    for (const Plan & input : steps[i]->inputs)
    {
      Region & needed = regions[PositionOf(input, steps)];
      needed = needed.JoinedWith(regions[i].Padded(steps[i]->reach).CroppedTo(input->domain));
    }
  }
  return regions;
}

double
EstimateCpuSeconds(const Plan & plan, const Region & output)
{
  // ITK's neighbourhood filters take 1 to 20 ns per sample of the window.
  constexpr double secondsPerSample = 5e-9;
  constexpr double samplesOfARecursion = 8;

  double samples = 0;
  for (const Plan & step : InOrder(plan))
  {
    const Extent & reach = step->reach;
    const bool     recursive = std::max({ reach.x, reach.y, reach.z }) == WholeLine;
    samples += recursive ? samplesOfARecursion : Volume(Convert<double>(WindowSize(reach)));
  }
  return secondsPerSample * samples * static_cast<double>(Volume(output.Size()));
}
} // namespace cudafilters::internal
