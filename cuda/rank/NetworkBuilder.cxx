#include "cuda/rank/NetworkBuilder.h"

#include <array>
#include <map>

namespace cudafilters::internal
{
namespace
{
using Operation = Network::Operation;
using Node = Network::Node;

/** The numbers of some nodes, in ascending order of their values. */
using Sorted = std::vector<int>;

Sorted
Slice(const Sorted & list, std::int64_t begin, std::int64_t end, int step = 1)
{
  Sorted slice;
  for (std::int64_t i = begin; i < std::min(end, static_cast<std::int64_t>(list.size())); i += step)
  {
    slice.push_back(list[i]);
  }
  return slice;
}

std::array<Region, 2>
SplitAt(const Region & region, int axis, std::int64_t position)
{
  std::array<Region, 2> parts{ region, region };
  parts[0].end[axis] = parts[1].begin[axis] = position;
  return parts;
}

/** Builds a network without regard to waste: equal nodes are merged as they are made, and unused ones dropped at the
 * end. */
class Builder
{
public:
  Builder(const Extent & radius, const Extent & tile)
    : m_Radius(radius)
    , m_Tile(tile)
    , m_Samples(Volume(WindowSize(radius)))
  {
    m_Network.medians.resize(Volume(tile));

    // Windows further apart than their size share nothing.
    const Extent part = Min(tile, Max(radius + radius, Extent{ 1, 1, 1 }));
    ForEachIndex({ {}, DivideUp(tile, part) }, [&](const Index & index) {
      const Region outputs{ index * part, index * part + part };
      m_Cores = { CoreOf(outputs) };
      Descend(outputs, Absorb({ {}, m_Samples / 2, m_Samples }, SortBox(m_Cores.back())));
    });
  }

  const Network &
  GetNetwork() const
  {
    return m_Network;
  }

private:
  /** The samples seen so far that could still be the median. */
  struct Candidates
  {
    Sorted       list;
    std::int64_t target; // The median's rank among the list and the unseen samples.
    std::int64_t unseen;
  };

  int
  Add(Operation operation, std::vector<int> operands)
  {
    if (operation != Operation::Load)
    {
      std::sort(operands.begin(), operands.end());
    }
    const auto [known, isNew] = m_Known.try_emplace({ operation, operands }, static_cast<int>(m_Network.nodes.size()));
    if (isNew)
    {
      m_Network.nodes.push_back({ operation, operands });
    }
    return known->second;
  }

  /** The odd-even merge of Batcher, "Sorting networks and their applications", 1968, for lists of any lengths. */
  Sorted
  Merge(const Sorted & a, const Sorted & b)
  {
    if (a.empty() || b.empty())
    {
      return a.empty() ? b : a;
    }
    if (a.size() == 1 && b.size() == 1)
    {
      return { Add(Operation::Min, { a[0], b[0] }), Add(Operation::Max, { a[0], b[0] }) };
    }
    const Sorted even = Merge(Slice(a, 0, m_Samples, 2), Slice(b, 0, m_Samples, 2));
    const Sorted odd = Merge(Slice(a, 1, m_Samples, 2), Slice(b, 1, m_Samples, 2));
    Sorted       merged{ even[0] };
    for (std::size_t i = 0; merged.size() < a.size() + b.size(); ++i)
    {
      const auto   at = static_cast<std::int64_t>(i);
      const Sorted pair = Merge(Slice(odd, at, at + 1), Slice(even, at + 1, at + 2));
      merged.insert(merged.end(), pair.begin(), pair.end());
    }
    return merged;
  }

  Sorted
  Sort(const std::vector<int> & values)
  {
    const auto count = static_cast<std::int64_t>(values.size());
    if (count <= 1)
    {
      return count == 0 ? Sorted{} : Sorted{ values.front() };
    }
    if (count == 3) // Four three-input instructions: the middle one is what remains.
    {
      const int low = Add(Operation::Min, values);
      const int high = Add(Operation::Max, values);
      return { low, Add(Operation::Xor, { Add(Operation::Xor, values), low, high }), high };
    }
    const std::int64_t half = count > 4 ? RoundUp<std::int64_t>(count / 2 - 1, 3) : 1;
    const Sorted       first = Sort(Slice(values, 0, half));
    return Merge(first, Sort(Slice(values, half, count)));
  }

  Sorted
  SortBox(const Region & box)
  {
    std::vector<int> loads;
    ForEachIndex(box, [&](const Index & index) {
      const Int3 offset = Convert<int>(index);
      loads.push_back(Add(Operation::Load, { offset.x, offset.y, offset.z }));
    });
    return Sort(loads);
  }

  /** Sorts a slab that spans the core of level `depth` on all axes but `axis`, by extending the
   * slab that spanned an earlier core, which other parts of the tile need too. */
  Sorted
  SortSlab(const Region & slab, int axis, std::size_t depth)
  {
    if (depth == 0 || slab.IsEmpty())
    {
      return SortBox(slab);
    }
    const Region & earlier = m_Cores[depth - 1];
    for (int other = 0; other < 3; ++other)
    {
      const bool grewDown = m_Cores[depth].begin[other] < earlier.begin[other];
      if (other != axis && (grewDown || m_Cores[depth].end[other] > earlier.end[other]))
      {
        const auto   parts = SplitAt(slab, other, grewDown ? earlier.begin[other] : earlier.end[other]);
        const Sorted old = SortSlab(parts[grewDown ? 1 : 0], axis, depth - 1);
        return Merge(old, SortBox(parts[grewDown ? 0 : 1]));
      }
    }
    return SortSlab(slab, axis, depth - 1);
  }

  Candidates
  Absorb(const Candidates & seen, const Sorted & fresh)
  {
    const auto         freshCount = static_cast<std::int64_t>(fresh.size());
    const std::int64_t unseen = seen.unseen - freshCount;
    const std::int64_t lowest = std::max<std::int64_t>(0, seen.target - unseen);

    // Fresh samples that are too low or too high whatever the list holds need no merging.
    const std::int64_t skipped = std::max<std::int64_t>(0, lowest - static_cast<std::int64_t>(seen.list.size()));
    const Sorted       merged = Merge(seen.list, Slice(fresh, skipped, seen.target + 1));
    return { Slice(merged, lowest - skipped, seen.target - skipped + 1), seen.target - lowest, unseen };
  }

  /** The samples that all windows of these outputs hold. */
  Region
  CoreOf(const Region & outputs) const
  {
    const Extent one{ 1, 1, 1 };
    return { outputs.end - one - m_Radius, outputs.begin + one + m_Radius };
  }

  void
  Descend(const Region & outputs, const Candidates & candidates)
  {
    const Extent size = outputs.Size();
    if (Volume(size) == 1)
    {
      const Index & at = outputs.begin;
      m_Network.medians[(at.z * m_Tile.y + at.y) * m_Tile.x + at.x] = candidates.list.front();
      return;
    }
    const int    axis = size.z >= std::max(size.x, size.y) ? 2 : size.y >= size.x ? 1 : 0;
    const Region core = m_Cores.back();
    for (const Region & half : SplitAt(outputs, axis, outputs.begin[axis] + size[axis] / 2))
    {
      const Region grown = CoreOf(half);
      Sorted       gained;
      for (Region slab = grown; slab.begin[axis] < grown.end[axis]; ++slab.begin[axis])
      {
        slab.end[axis] = slab.begin[axis] + 1;
        if (slab.CroppedTo(core).IsEmpty())
        {
          gained = Merge(gained, SortSlab(slab, axis, m_Cores.size() - 1));
        }
      }
      m_Cores.push_back(grown);
      Descend(half, Absorb(candidates, gained));
      m_Cores.pop_back();
    }
  }

  Extent              m_Radius;
  Extent              m_Tile;
  std::int64_t        m_Samples;
  std::vector<Region> m_Cores; // From the whole tile's to that of the part being built.
  std::map<std::pair<Operation, std::vector<int>>, int> m_Known;
  Network                                               m_Network;
};

/** How often each node is read on the way to a median. */
std::vector<int>
CountUses(const Network & network)
{
  std::vector<int> uses(network.nodes.size());
  for (const int median : network.medians)
  {
    ++uses[median];
  }
  for (std::size_t i = uses.size(); i-- > 0;)
  {
    if (uses[i] > 0 && network.nodes[i].operation != Operation::Load)
    {
      for (const int operand : network.nodes[i].operands)
      {
        ++uses[operand];
      }
    }
  }
  return uses;
}

/** Turns min(min(a, b), c) into one node where nothing else reads the inner one. */
void
FuseIntoThreeInputs(Network & network)
{
  const std::vector<int> uses = CountUses(network);
  for (Node & node : network.nodes)
  {
    for (std::size_t k = 0; k < 2 && node.operands.size() == 2; ++k)
    {
      const Node & inner = network.nodes[node.operands[k]];
      if (inner.operation == node.operation && inner.operands.size() == 2 && uses[node.operands[k]] == 1)
      {
        node.operands = { inner.operands[0], inner.operands[1], node.operands[1 - k] };
      }
    }
  }
}

/** Gives a share of the maxima to the card's multiplier: those whose minimum is needed too, and comes just before. */
void
ShareWithMultiplier(Network & network)
{
  // Each takes two instructions instead of one. A long network is limited by fetching them, so it converts fewer.
  const double share = network.IsLong() ? 0.2 : 0.75;
  double       credit = 0;
  for (std::size_t i = 1; i < network.nodes.size(); ++i)
  {
    Node &       node = network.nodes[i];
    const Node & before = network.nodes[i - 1];
    const bool   isPair = node.operation == Operation::Max && before.operation == Operation::Min &&
                          node.operands.size() == 2 && node.operands == before.operands;
    credit += isPair ? share : 0;
    if (credit >= 1)
    {
      node.operation = Operation::MaxByMin;
      node.operands.push_back(static_cast<int>(i) - 1);
      credit -= 1;
    }
  }
}

Network
WithoutUnusedNodes(const Network & network)
{
  const std::vector<int> uses = CountUses(network);
  std::vector<int>       renumbered(uses.size());
  const auto             renumber = [&](std::vector<int> nodes) {
    std::transform(nodes.begin(), nodes.end(), nodes.begin(), [&](int node) { return renumbered[node]; });
    return nodes;
  };

  Network live;
  for (std::size_t i = 0; i < uses.size(); ++i)
  {
    const Node & node = network.nodes[i];
    renumbered[i] = static_cast<int>(live.nodes.size());
    if (uses[i] > 0)
    {
      live.nodes.push_back(node.operation == Operation::Load ? node : Node{ node.operation, renumber(node.operands) });
    }
  }
  live.medians = renumber(network.medians);
  return live;
}
} // namespace

Network
BuildMedianNetwork(const Extent & radius, const Extent & tile)
{
  Network network = Builder(radius, tile).GetNetwork();
  FuseIntoThreeInputs(network);
  network = WithoutUnusedNodes(network);
  ShareWithMultiplier(network);
  return network;
}
} // namespace cudafilters::internal
