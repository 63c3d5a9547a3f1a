#include "cuda/plan/Stage.h"

#include <limits>

namespace cudafilters::internal
{
namespace
{
/** A buffer that several images use, one after another. */
struct Slot
{
  std::size_t bytes = 0;
  std::size_t lastReader = 0;
  std::size_t offset = 0;
};

constexpr std::size_t Never = std::numeric_limits<std::size_t>::max() / 2;

/** The free slot that is nearest in size, or else a new one. */
std::size_t
ChooseSlot(std::vector<Slot> & slots, std::size_t bytes, const std::function<bool(const Slot &)> & isFree)
{
  const auto misfit = [&](const Slot & slot) {
    // A slot of a quite different size is better left to an image like its last.
    const bool fits = isFree(slot) && slot.bytes / 16 <= bytes && bytes / 16 <= slot.bytes;
    return fits ? std::max(slot.bytes, bytes) - std::min(slot.bytes, bytes) : Never;
  };
  const auto best =
    std::min_element(slots.begin(), slots.end(), [&](const Slot & a, const Slot & b) { return misfit(a) < misfit(b); });
  if (best != slots.end() && misfit(*best) != Never)
  {
    return best - slots.begin();
  }
  slots.emplace_back();
  return slots.size() - 1;
}
} // namespace

Regions
Tiles::UncroppedAt(const Index & position) const
{
  Regions tiles = outputs;
  for (Region & tile : tiles)
  {
    const Extent size = DivideUp(tile.Size(), counts);
    tile.begin = tile.begin + position * size;
    tile.end = tile.begin + size;
  }
  return tiles;
}

Regions
Tiles::At(const Index & position) const
{
  Regions tiles = UncroppedAt(position);
  std::transform(tiles.begin(), tiles.end(), outputs.begin(), tiles.begin(), std::mem_fn(&Region::CroppedTo));
  return tiles;
}

void
AlgorithmList::Add(const std::string & name)
{
  if (std::find(m_Names.begin(), m_Names.end(), name) == m_Names.end())
  {
    m_Names.push_back(name);
  }
}

std::string
AlgorithmList::ToText() const
{
  std::string text;
  for (const std::string & name : m_Names)
  {
    text += (text.empty() ? "" : ", ") + name;
  }
  return text;
}

Stage::Stage(Graph graph, const DeviceLimits & limits)
  : m_Limits(limits)
  , m_Graph(std::move(graph))
{
  for (std::size_t step = 0; step < m_Graph.Size(); ++step)
  {
    const Launcher & launcher =
      m_Launchers.emplace_back(step < m_Graph.SourceCount() ? Launcher{} : m_Graph[step].step->prepare(limits));
    m_TableOffsets.push_back(m_Tables.size());
    m_Tables.insert(m_Tables.end(), launcher.table.begin(), launcher.table.end());
    m_Tables.resize(RoundUp(m_Tables.size(), Layout::Alignment));
  }
}

/** The ends of a region move linearly with the tile, so its size is largest for a tile in a corner. */
std::vector<Extent>
Stage::LargestSizes(const Tiles & tiles) const
{
  std::vector<Extent> sizes(m_Graph.Size());
  ForEachIndex({ {}, Min(tiles.counts, { 2, 2, 2 }) }, [&](const Index & corner) {
    const Regions regions = m_Graph.UnboundedRegions(tiles.UncroppedAt(corner * (tiles.counts - Extent{ 1, 1, 1 })));
    for (std::size_t step = 0; step < sizes.size(); ++step)
    {
      sizes[step] = Max(sizes[step], Min(regions[step].Size(), m_Graph[step].step->domain.Size()));
    }
  });
  return sizes;
}

Layout
Stage::LayOut(const Tiles & tiles, std::size_t overlappingSteps, Ends ends) const
{
  const std::vector<Extent> sizes = LargestSizes(tiles);
  Layout                    layout{ m_Tables.size(), std::vector<Layout::Buffer>(sizes.size()) };
  std::size_t               scratchBytes = 0;
  std::vector<Slot>         slots;
  std::vector<std::size_t>  slotOfStep;
  for (std::size_t step = 0; step < sizes.size(); ++step)
  {
    if (m_Launchers[step].scratchBytes)
    {
      scratchBytes = std::max(scratchBytes, m_Launchers[step].scratchBytes(sizes[step]));
    }

    // Transfers run beside the steps, so their buffers are never shared.
    const bool        isEnd = step < m_Graph.SourceCount() || m_Graph.IsResult(step);
    const std::size_t bytes = isEnd && ends == Ends::Outside
                                ? 0
                                : RoundUp(Volume(sizes[step]) * m_Graph[step].step->format.Bytes(), Layout::Alignment);
    Slot &            slot = slots[slotOfStep.emplace_back(ChooseSlot(
      slots, bytes, [&](const Slot & other) { return !isEnd && other.lastReader + overlappingSteps <= step; }))];
    layout.buffers[step].awaitedSteps = slot.lastReader > 0 ? slot.lastReader + 1 : 0;
    slot = { std::max(slot.bytes, bytes), isEnd ? Never : m_Graph[step].lastReader };
  }

  layout.bytes = layout.scratchOffset + RoundUp(scratchBytes, Layout::Alignment);
  for (Slot & slot : slots)
  {
    slot.offset = layout.bytes;
    layout.bytes += slot.bytes;
  }
  for (std::size_t step = 0; step < sizes.size(); ++step)
  {
    layout.buffers[step].offset = slots[slotOfStep[step]].offset;
    if (const Step & made = *m_Graph[step].step; step >= m_Graph.SourceCount())
    {
      layout.buffers[step].findingsOffset = layout.bytes;
      layout.bytes = layout.FindingsOffset(step, made, made.format.channels);
    }
  }
  return layout;
}

bool
Stage::CanCut(int axis) const
{
  for (std::size_t number = m_Graph.SourceCount(); number < m_Graph.Size(); ++number)
  {
    const Step & step = *m_Graph[number].step;
    const auto   isScalar = [](const Plan & input) { return input->scope == Scope::Scalar; };
    if (step.reach[axis] == WholeLine || step.scope == Scope::Global ||
        (step.scope == Scope::Scalar && !std::all_of(step.inputs.begin(), step.inputs.end(), isScalar)))
    {
      return false;
    }
  }
  return true;
}

std::optional<Tiles>
Stage::ChooseTiles(const Regions & outputs, std::size_t overlappingSteps, std::size_t budget) const
{
  // Cutting a faster axis breaks up the host's rows and planes, so it must save clearly more.
  constexpr Triple<double> handicap{ 1.3, 1.1, 1.0 };

  Extent largest{ 1, 1, 1 };
  for (const Region & output : outputs)
  {
    largest = Max(largest, output.Size());
  }
  Tiles tiles{ outputs };
  while (LayOut(tiles, overlappingSteps).bytes > budget)
  {
    std::optional<Tiles> best;
    double               bestScore = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      if (tiles.counts[axis] == largest[axis] || !CanCut(axis))
      {
        continue;
      }
      Tiles halves = tiles;
      halves.counts[axis] = DivideUp(largest[axis], DivideUp(largest[axis], 2 * tiles.counts[axis]));
      const double score = static_cast<double>(LayOut(halves, overlappingSteps).bytes) * handicap[axis];
      if (!best || score < bestScore)
      {
        best = halves;
        bestScore = score;
      }
    }
    if (!best)
    {
      return std::nullopt;
    }
    tiles = *best;
  }
  return tiles;
}

void
Stage::NoteAlgorithms(AlgorithmList & list) const
{
  for (std::size_t step = m_Graph.SourceCount(); step < m_Graph.Size(); ++step)
  {
    list.Add(m_Launchers[step].algorithm);
  }
}
} // namespace cudafilters::internal
