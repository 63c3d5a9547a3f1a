#include "cuda/plan/Graph.h"

#include <map>
#include <stdexcept>

namespace cudafilters::internal
{
Graph::Graph(const Plans & sources, const Plans & results)
  : m_SourceCount(sources.size())
{
  std::map<Plan, std::size_t> numbers;
  for (const Plan & source : sources)
  {
    numbers[source] = Append(source, {});
  }

  // Depth first, so that few images are alive at a time. Iterations make plans too long for recursion.
  for (Plans pending(results.rbegin(), results.rend()); !pending.empty();)
  {
    const Plan step = pending.back();
    const auto isNew = [&](const Plan & plan) { return numbers.count(plan) == 0; };
    if (!isNew(step))
    {
      pending.pop_back();
    }
    else if (const auto input = std::find_if(step->inputs.begin(), step->inputs.end(), isNew);
             input != step->inputs.end())
    {
      pending.push_back(*input);
    }
    else if (step->prepare)
    {
      std::vector<std::size_t> inputs(step->inputs.size());
      std::transform(
        step->inputs.begin(), step->inputs.end(), inputs.begin(), [&](const Plan & plan) { return numbers[plan]; });
      numbers[step] = Append(step, std::move(inputs));
    }
    else
    {
      throw std::logic_error("a plan reads an image that is not among its sources");
    }
  }
  for (const Plan & result : results)
  {
    m_Results.push_back(numbers[result]);
  }
}

std::size_t
Graph::Append(Plan step, std::vector<std::size_t> inputs)
{
  const std::size_t number = Size();
  for (const std::size_t input : inputs)
  {
    m_Nodes[input].lastReader = number;
  }
  m_Nodes.push_back({ std::move(step), std::move(inputs), number });
  return number;
}

Graph
Graph::ForTransfers(Plan (*copy)(const Plan &)) const
{
  Graph graph;
  graph.m_SourceCount = m_SourceCount;
  const auto appendCopy = [&](std::size_t step) { return graph.Append(copy(graph[step].step), { step }); };

  std::vector<std::size_t> numbers;
  numbers.reserve(Size());
  for (std::size_t step = 0; step < m_SourceCount; ++step)
  {
    numbers.push_back(graph.Append(m_Nodes[step].step, {}));
  }
  for (std::size_t & source : numbers)
  {
    source = graph[source].step->format.channels > 1 ? appendCopy(source) : source;
  }
  for (std::size_t step = m_SourceCount; step < Size(); ++step)
  {
    std::vector<std::size_t> inputs = m_Nodes[step].inputs;
    std::transform(inputs.begin(), inputs.end(), inputs.begin(), [&](std::size_t input) { return numbers[input]; });
    numbers.push_back(graph.Append(m_Nodes[step].step, std::move(inputs)));
  }
  for (const std::size_t result : m_Results)
  {
    const std::size_t step = numbers[result];
    const bool        needsCopy = step < m_SourceCount || graph[step].step->format.channels > 1 || graph.IsResult(step);
    graph.m_Results.push_back(needsCopy ? appendCopy(step) : step);
  }
  return graph;
}

Graph
Graph::Part(std::size_t                begin,
            std::size_t                end,
            std::vector<std::size_t> & sources,
            std::vector<std::size_t> & results) const
{
  Graph                              part;
  std::map<std::size_t, std::size_t> numbers;
  for (std::size_t step = begin; step < end; ++step)
  {
    for (const std::size_t input : m_Nodes[step].inputs)
    {
      if (input < begin && numbers.count(input) == 0)
      {
        numbers[input] = part.Append(m_Nodes[input].step, {});
        sources.push_back(input);
      }
    }
  }
  part.m_SourceCount = part.Size();
  for (std::size_t step = begin; step < end; ++step)
  {
    std::vector<std::size_t> inputs = m_Nodes[step].inputs;
    std::transform(inputs.begin(), inputs.end(), inputs.begin(), [&](std::size_t input) { return numbers[input]; });
    numbers[step] = part.Append(m_Nodes[step].step, std::move(inputs));
    if (IsResult(step) || m_Nodes[step].lastReader >= end)
    {
      part.m_Results.push_back(numbers[step]);
      results.push_back(step);
    }
  }
  return part;
}

bool
Graph::IsResult(std::size_t step) const
{
  return std::find(m_Results.begin(), m_Results.end(), step) != m_Results.end();
}

Regions
Graph::WholeResults() const
{
  Regions domains;
  for (const std::size_t result : m_Results)
  {
    domains.push_back(m_Nodes[result].step->domain);
  }
  return domains;
}

Regions
Graph::NeededRegions(const Regions & outputs) const
{
  return TraceBack(outputs, true);
}

Regions
Graph::UnboundedRegions(const Regions & outputs) const
{
  return TraceBack(outputs, false);
}

Regions
Graph::TraceBack(const Regions & outputs, bool isBounded) const
{
  Regions regions(Size());
  for (std::size_t result = 0; result < outputs.size(); ++result)
  {
    regions[m_Results[result]] = regions[m_Results[result]].JoinedWith(outputs[result]);
  }
  for (std::size_t number = Size(); number-- > m_SourceCount;)
  {
    const Step & step = *m_Nodes[number].step;
    if (regions[number].IsEmpty())
    {
      continue;
    }
    if (step.scope != Scope::Local)
    {
      regions[number] = step.domain;
    }
    const std::int64_t rounding = step.toInputs ? 1 : 0;
    std::size_t        position = 0;
    for (const std::size_t input : m_Nodes[number].inputs)
    {
      const Step & read = *m_Nodes[input].step;
      const Region region = step.Reads(position++, read, regions[number]);
      regions[input] = regions[input].JoinedWith(isBounded ? region.CroppedTo(read.domain)
                                                           : region.Padded({ rounding, rounding, rounding }));
    }
  }
  return regions;
}

double
Graph::EstimateCpuSeconds(const Regions & outputs, unsigned int threads) const
{
  // ITK's neighbourhood filters take 1 to 20 ns per sample of the window.
  constexpr double secondsPerSample = 5e-9;
  constexpr double samplesOfARecursion = 8;
  constexpr double samplesOfAGlobalStep = 100; // Much of its time is spent on one core.

  const Regions regions = NeededRegions(outputs);
  double        seconds = 0;
  for (std::size_t number = 0; number < Size(); ++number)
  {
    const Step & step = *m_Nodes[number].step;
    const bool   recursive = std::max({ step.reach.x, step.reach.y, step.reach.z }) == WholeLine;
    const bool   isGlobal = number >= m_SourceCount && step.scope == Scope::Global;
    const double samples = isGlobal    ? samplesOfAGlobalStep
                           : recursive ? samplesOfARecursion
                                       : Volume(Convert<double>(WindowSize(step.reach)));
    seconds += (step.serialSeconds > 0 ? step.serialSeconds : secondsPerSample * samples / threads) *
               static_cast<double>(Volume(regions[number].Size()));
  }
  return seconds;
}

double
Graph::EstimateDoubleSeconds(const Regions & outputs, const DeviceLimits & limits) const
{
  constexpr double usualClock = 1.5e9;
  const double     unitsPerMultiprocessor = limits.hasSlowDoubles ? 2 : 32;

  const Regions regions = NeededRegions(outputs);
  const double  rate = usualClock * unitsPerMultiprocessor * limits.multiprocessors;
  double        seconds = 0;
  for (std::size_t number = 0; number < Size(); ++number)
  {
    const Step & step = *m_Nodes[number].step;
    seconds += (step.doubleOperations / rate + step.chainSeconds) * static_cast<double>(Volume(regions[number].Size()));
  }
  return seconds;
}
} // namespace cudafilters::internal
