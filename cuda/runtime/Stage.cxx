#include "cuda/runtime/Stage.h"

#include "cuda/runtime/Copy.h"

namespace cudafilters::internal
{
namespace
{
/** Copies `steps` onto a source of their own. Transfers carry interleaved channels and kernels read
 * planar ones, so a copy on the device converts at each end. */
std::vector<Plan>
Detach(const std::vector<Plan> & steps)
{
  const auto relayout = [](const Plan & plan) { return plan->format.channels > 1 ? Copy(plan) : plan; };

  std::vector<Plan> copies{ relayout(Source(steps[0]->format, steps[0]->domain, steps[0]->spacing)) };
  for (std::size_t i = 1; i < steps.size(); ++i)
  {
    Step step = *steps[i];
    for (Plan & input : step.inputs)
    {
      input = copies[PositionOf(input, steps)];
    }
    copies.push_back(ToPlan(std::move(step)));
  }
  return InOrder(relayout(copies.back()));
}
} // namespace

Stage::Stage(const std::vector<Plan> & steps, const DeviceLimits & limits)
  : m_Limits(limits)
  , m_Steps(Detach(steps))
{
  for (const Plan & step : m_Steps)
  {
    const Launcher & launcher = m_Launchers.emplace_back(step->inputs.empty() ? Launcher{} : step->prepare(limits));
    m_TableOffsets.push_back(m_Tables.size());
    m_Tables.insert(m_Tables.end(), launcher.table.begin(), launcher.table.end());
    m_Tables.resize(RoundUp(m_Tables.size(), Alignment));
  }
}

std::size_t
Stage::ScratchBytes(const std::vector<Extent> & sizes) const
{
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < m_Steps.size(); ++i)
  {
    if (m_Launchers[i].scratchBytes)
    {
      bytes = std::max(bytes, m_Launchers[i].scratchBytes(sizes[i]));
    }
  }
  return RoundUp(bytes, Alignment);
}

std::size_t
Stage::Footprint(const Extent & tile) const
{
  std::vector<Extent> halos(m_Steps.size());
  std::vector<Extent> sizes(m_Steps.size());
  std::size_t         bytes = m_Tables.size();
  for (std::size_t i = m_Steps.size(); i-- > 0;)
  {
    const Step & step = *m_Steps[i];
    for (const Plan & input : step.inputs)
    {
      Extent & halo = halos[PositionOf(input, m_Steps)];
      halo = Max(halo, halos[i] + step.reach);
    }
    sizes[i] = Min(tile + halos[i] + halos[i], step.domain.Size());
    bytes += RoundUp(Volume(sizes[i]) * step.format.Bytes(), Alignment);
  }
  return bytes + ScratchBytes(sizes);
}

std::optional<Extent>
Stage::ChooseTile(const Extent & output, std::size_t budget) const
{
  // Cutting a faster axis breaks up the host's rows and planes, so it must save clearly more.
  constexpr Triple<double> handicap{ 1.3, 1.1, 1.0 };

  const auto canCut = [this](int axis) {
    return std::none_of(
      m_Steps.begin(), m_Steps.end(), [axis](const Plan & step) { return step->reach[axis] == WholeLine; });
  };

  Extent tile = output;
  while (Footprint(tile) > budget)
  {
    std::optional<Extent> best;
    double                bestScore = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (tile[axis] == 1 || !canCut(axis))
      {
        continue;
      }
      Extent half = tile;
      half[axis] = DivideUp<std::int64_t>(tile[axis], 2);
      const double score = static_cast<double>(Footprint(half)) * handicap[axis];
      if (!best || score < bestScore)
      {
        best = half;
        bestScore = score;
      }
    }
    if (!best)
    {
      return std::nullopt;
    }
    tile = *best;
  }
  return tile;
}

double
Stage::Overhead(const Extent & output, const Extent & tile) const
{
  return static_cast<double>(Volume(DivideUp(output, tile))) * static_cast<double>(Footprint(tile)) /
         static_cast<double>(Footprint(output));
}

void
Stage::NoteAlgorithms(std::string & list) const
{
  const std::string separator = ", ";
  for (std::size_t step = 1; step < Steps().size(); ++step)
  {
    const std::string & name = LauncherOf(step).algorithm;
    if (list.empty())
    {
      list = name;
    }
    else if (list.find(name) == std::string::npos)
    {
      list += separator + name;
    }
  }
}
} // namespace cudafilters::internal
