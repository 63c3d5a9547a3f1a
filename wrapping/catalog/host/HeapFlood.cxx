// scikit-image's watershed where markers tie. Their order then depends on every step of its binary heap, so one core
// repeats those steps. It is faster because the keys lie in the heap itself, and because it fetches ahead.
#include "wrapping/catalog/host/HeapFlood.h"

#include <algorithm>
#include <cstring>

namespace cudafilters::catalog
{
namespace
{
void
Prefetch([[maybe_unused]] const void * address)
{
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

/** An integer in the order of the levels. */
std::uint64_t
KeyOfLevel(double level)
{
  const double unsignedZero = level + 0.0;
  std::int64_t bits = 0;
  std::memcpy(&bits, &unsignedZero, sizeof(bits));
  return bits ^ ((bits >> 63) | INT64_MIN);
}

struct Visit
{
  std::uint64_t level;
  std::int32_t  age;
  std::uint32_t pixel;
  std::uint32_t marker;

  /** Without a branch, which could not be predicted. No level has the highest key. */
  bool
  operator<(const Visit & other) const
  {
    return level < other.level + static_cast<std::uint64_t>(age < other.age);
  }
};

/** Of equal children the left one rises, and no visit passes an equal one. std::priority_queue promises neither. */
class VisitHeap
{
public:
  bool
  IsEmpty() const
  {
    return m_Visits.size() == Root;
  }

  const Visit &
  Top() const
  {
    return m_Visits[Root];
  }

  void
  Push(const Visit & visit)
  {
    m_Visits.push_back(visit);
    Rise(m_Visits.size() - 1, visit, [](const Visit & a, const Visit & b) { return a < b; });
  }

  /** The hole sinks to a leaf, and the last visit rises from there. That takes half the comparisons of sinking it. */
  void
  Pop()
  {
    const Visit       last = m_Visits.back();
    const std::size_t end = m_Visits.size() - 1;
    Visit * const     visits = m_Visits.data();
    std::size_t       hole = Root;
    for (std::size_t child = 2 * hole; child < end; child = 2 * hole)
    {
      constexpr std::size_t cousins = 16; // The descendants of both children, three levels down.
      for (std::size_t cousin = 0; cousin < cousins && cousins * (hole + 1) < end; cousin += 2)
      {
        Prefetch(visits + cousins * hole + cousin);
      }
      child += static_cast<std::size_t>(child + 1 < end && visits[child + 1] < visits[child]);
      visits[hole] = visits[child];
      hole = child;
    }
    Rise(hole, last, [](const Visit & a, const Visit & b) { return !(b < a); });
    m_Visits.pop_back();
  }

private:
  static constexpr std::size_t Root = 1;

  template <typename TPasses>
  void
  Rise(std::size_t place, const Visit & visit, TPasses passes)
  {
    for (; place > Root && passes(visit, m_Visits[place / 2]); place /= 2)
    {
      m_Visits[place] = m_Visits[place / 2];
    }
    m_Visits[place] = visit;
  }

  std::vector<Visit> m_Visits = std::vector<Visit>(Root);
};

template <typename TLabel>
void
FloodLabels(const HeapFlood & flood, const std::function<void()> & checkForAbort)
{
  auto * const        labels = static_cast<TLabel *>(flood.labels);
  std::int8_t * const isOpen = flood.isOpen;
  VisitHeap           heap;
  for (const std::int64_t marker : flood.markers)
  {
    heap.Push(
      { KeyOfLevel(flood.levels[marker]), 0, static_cast<std::uint32_t>(marker), static_cast<std::uint32_t>(marker) });
  }
  for (std::uint32_t age = 1, turn = 0; !heap.IsEmpty(); ++turn)
  {
    if (turn % (1 << 16) == 0)
    {
      checkForAbort();
    }
    const Visit from = heap.Top();
    for (const std::int64_t offset : flood.neighbors)
    {
      Prefetch(&isOpen[from.pixel + offset]);
      Prefetch(&labels[from.pixel + offset]);
      Prefetch(&flood.levels[from.pixel + offset]);
    }
    heap.Pop();
    const TLabel label = labels[from.marker];
    if (flood.drawsLines)
    {
      if (labels[from.pixel] != 0 && from.pixel != from.marker)
      {
        continue;
      }
      const auto meetsAnother = [&](std::int64_t offset) {
        return isOpen[from.pixel + offset] != 0 && labels[from.pixel + offset] != 0 &&
               labels[from.pixel + offset] != label;
      };
      if (isOpen[from.pixel] == 0 || std::any_of(flood.neighbors.begin(), flood.neighbors.end(), meetsAnother))
      {
        isOpen[from.pixel] = 0;
      }
      else
      {
        labels[from.pixel] = label;
      }
    }
    for (const std::int64_t offset : flood.neighbors)
    {
      if (const auto pixel = static_cast<std::uint32_t>(from.pixel + offset); isOpen[pixel] != 0 && labels[pixel] == 0)
      {
        labels[pixel] = flood.drawsLines ? 0 : label;
        heap.Push({ std::max(KeyOfLevel(flood.levels[pixel]), from.level),
                    static_cast<std::int32_t>(++age),
                    pixel,
                    from.marker });
      }
    }
  }
}
} // namespace

void
HeapFlood::Run(const std::function<void()> & checkForAbort) const
{
  const auto flood = labelBytes == 1   ? FloodLabels<std::uint8_t>
                     : labelBytes == 2 ? FloodLabels<std::uint16_t>
                     : labelBytes == 4 ? FloodLabels<std::uint32_t>
                                       : FloodLabels<std::uint64_t>;
  flood(*this, checkForAbort);
}
} // namespace cudafilters::catalog
