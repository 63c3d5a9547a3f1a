// A window slides along each row, and its counts change only where the label that enters is not the one that leaves.
#include "wrapping/catalog/host/Majority.h"

#include "itkMultiThreaderBase.h"

namespace cudafilters::catalog
{
namespace
{
/** How often each label occurs in a window. Labels that have left it keep their slots until the table is half full. */
template <typename TLabel>
class LabelCounts
{
public:
  std::int64_t &
  operator[](TLabel label)
  {
    if (2 * m_Used.size() >= m_Slots.size())
    {
      Rebuild();
    }
    const std::size_t last = m_Slots.size() - 1;
    std::size_t       at = static_cast<std::uint64_t>(label) * 0x9E3779B97F4A7C15 >> 32 & last;
    while (m_Slots[at].isUsed && m_Slots[at].label != label)
    {
      at = (at + 1) & last;
    }
    if (!m_Slots[at].isUsed)
    {
      m_Slots[at] = { 0, label, true };
      m_Used.push_back(at);
    }
    return m_Slots[at].count;
  }

  /** In a tie `own` wins, or else the smallest. */
  TLabel
  Commonest(TLabel own, std::int64_t total)
  {
    Slot best{ (*this)[own], own };
    for (std::size_t i = 0; i < m_Used.size() && 2 * best.count <= total; ++i)
    {
      const Slot & slot = m_Slots[m_Used[i]];
      best = slot.count > best.count || (slot.count == best.count && best.label != own && slot.label < best.label)
               ? slot
               : best;
    }
    return best.label;
  }

private:
  struct Slot
  {
    std::int64_t count = 0;
    TLabel       label{};
    bool         isUsed = false;
  };

  void
  Rebuild()
  {
    std::vector<Slot> present;
    std::copy_if(
      m_Slots.begin(), m_Slots.end(), std::back_inserter(present), [](const Slot & slot) { return slot.count > 0; });
    std::size_t size = 32;
    while (size < 4 * present.size())
    {
      size *= 2;
    }
    m_Slots.assign(size, {});
    m_Used.clear();
    for (const Slot & slot : present)
    {
      (*this)[slot.label] = slot.count;
    }
  }

  std::vector<Slot>        m_Slots;
  std::vector<std::size_t> m_Used;
};

template <typename TLabel>
void
FilterRow(const AnyImage & input, const Extent & radius, std::int64_t row, TLabel * output)
{
  const Extent size = input.region.Size();
  const auto within = [&](std::int64_t index, int axis) { return std::clamp<std::int64_t>(index, 0, size[axis] - 1); };
  std::vector<const TLabel *> lines;
  ForEachIndex({ { 0, -radius.y, -radius.z }, { 1, radius.y + 1, radius.z + 1 } }, [&](const Index & offset) {
    lines.push_back(input.Data<TLabel>() +
                    (within(row / size.y + offset.z, 2) * size.y + within(row % size.y + offset.y, 1)) * size.x);
  });

  LabelCounts<TLabel> counts;
  for (const TLabel * line : lines)
  {
    for (std::int64_t x = -radius.x - 1; x < radius.x; ++x)
    {
      ++counts[line[within(x, 0)]];
    }
  }
  const TLabel *     own = lines[lines.size() / 2];
  const std::int64_t total = Volume(WindowSize(radius));
  for (std::int64_t x = 0; x < size.x; ++x)
  {
    const std::int64_t leaving = within(x - radius.x - 1, 0);
    const std::int64_t entering = within(x + radius.x, 0);
    bool               isNew = x == 0 || own[x] != own[x - 1];
    for (std::size_t first = 0, end = 1; first < lines.size(); first = end++)
    {
      const TLabel left = lines[first][leaving];
      const TLabel entered = lines[first][entering];
      if (left != entered)
      {
        while (end < lines.size() && lines[end][leaving] == left && lines[end][entering] == entered)
        {
          ++end;
        }
        counts[left] -= end - first;
        counts[entered] += end - first;
        isNew = true;
      }
    }
    output[x] = isNew ? counts.Commonest(own[x], total) : output[x - 1];
  }
}
} // namespace

void
FindMajorities(const AnyImage & input, const Extent & radius, const AnyImage & output)
{
  const Extent size = input.region.Size();
  VisitPixelType(input.format.type, [&](auto zero) {
    if constexpr (std::is_integral_v<decltype(zero)>)
    {
      const auto filterRow = [&](std::int64_t row) {
        FilterRow(input, radius, row, output.Data<decltype(zero)>() + row * size.x);
      };
      itk::MultiThreaderBase::New()->ParallelizeArray(0, size.y * size.z, filterRow, nullptr);
    }
  });
}
} // namespace cudafilters::catalog
