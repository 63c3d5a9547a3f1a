// The overlaps of two label maps need no order, so one pass counts them into a hash table.
#include "cuda/device/Tally.cuh"
#include "cuda/measure/Groups.cuh"

namespace cudafilters::internal
{
namespace
{
struct OverlapSlot
{
  /** One more than twice the label's first pixel, and another one if only the target has it there. That pixel also
   * stands for the label. Zero in a free slot. */
  unsigned int firstMet;

  /** In the source, in the target, and in both. */
  std::array<unsigned int, 3> pixels;
};

constexpr unsigned int SlotWords = sizeof(OverlapSlot) / sizeof(unsigned int);

/** Takes the labels of one of `parts` classes, so that any number of labels fits in turns. */
struct OverlapTable
{
  static constexpr int MostProbes = 64;

  std::array<LabelPixels, 2> sides;

  /** One more than `size`. The last is marked if the others overflow. */
  OverlapSlot * slots;
  unsigned int  size;
  unsigned int  parts = 1;
  unsigned int  part = 0;

  __device__ Wide
  LabelOf(unsigned int met) const
  {
    return (met % 2 == 1 ? sides[0] : sides[1])[(met - 1) / 2];
  }

  /** `size` for a label that gets none. */
  __device__ unsigned int
  FindSlot(Wide label, unsigned int met) const
  {
    const Wide hash = (label ^ label >> 32) * 0x9E3779B97F4A7C15;
    if (static_cast<unsigned int>(hash >> 16) % parts != part)
    {
      return size;
    }
    auto slot = static_cast<unsigned int>((hash >> 32) * size >> 32);
    for (int probe = 0; probe < MostProbes; ++probe, slot = slot + 1 == size ? 0 : slot + 1)
    {
      unsigned int owner = slots[slot].firstMet;
      owner = owner != 0 ? owner : atomicCAS(&slots[slot].firstMet, 0U, met);
      if (owner == 0 || LabelOf(owner) == label)
      {
        if (met < owner)
        {
          atomicMin(&slots[slot].firstMet, met);
        }
        return slot;
      }
    }
    slots[size].firstMet = 1;
    return size;
  }
};

using OverlapTally = Tally<unsigned int, ArrayTotals<unsigned int>>;

/** For a stretch of pixels in which neither side changes. */
__device__ void
CountStretch(const OverlapTable & table, const OverlapTally & tally, unsigned int first, unsigned int length)
{
  const auto add = [&](unsigned int slot, unsigned int column) {
    tally.Add(slot * SlotWords + column + 2, slot < table.size ? length : 0);
  };
  const Wide         source = table.sides[0][first];
  const Wide         target = table.sides[1][first];
  const unsigned int slot = table.FindSlot(source, 2 * first + 1);
  add(slot, 0);
  add(source == target ? slot : table.FindSlot(target, 2 * first + 2), 1);
  add(source == target ? slot : table.size, 2);
}

void
EnqueueOverlaps(Stream stream, const OverlapTable & table, std::int64_t pixels)
{
  FillItems(stream, { table.size + 1 }, table.slots, {});
  TallyItems<unsigned int>(
    stream,
    WordsFor(pixels),
    ArrayTotals<unsigned int>{ &table.slots->firstMet },
    [=] __device__(std::int64_t word, const OverlapTally & tally) {
      const std::int64_t first = word * WordBits;
      const auto         count = static_cast<int>(std::min<std::int64_t>(WordBits, pixels - first));
      BitWord            ends = 1U << (count - 1);
      VisitPixelBits(table.sides[0].type, [&](auto zero) {
        const auto * source = reinterpret_cast<const decltype(zero) *>(table.sides[0].data) + first;
        const auto * target = reinterpret_cast<const decltype(zero) *>(table.sides[1].data) + first;
#pragma unroll 8
        for (int i = 1; i < count; ++i)
        {
          ends |= ((source[i] ^ source[i - 1]) | (target[i] ^ target[i - 1])) != 0 ? 1U << (i - 1) : 0;
        }
      });
      int begin = 0;
      ForEachBit(ends, [&](int last) {
        CountStretch(table, tally, static_cast<unsigned int>(first + begin), last + 1 - begin);
        begin = last + 1;
      });
    });
}
} // namespace

std::vector<LabelOverlap>
LabelSession::CountOverlaps()
{
  constexpr unsigned int firstSize = 1 << 10;
  constexpr unsigned int growth = 32;

  struct Found
  {
    OverlapSlot slot;
    Wide        label;
  };
  Stream       stream = m_State.operands.stream;
  const auto   most = static_cast<unsigned int>(m_State.memory.batchBytes / (sizeof(OverlapSlot) + sizeof(Wide)) - 1);
  auto * const labels = reinterpret_cast<Wide *>(m_State.memory.batch);
  OverlapTable table{ { LabelPixels(m_State.Input(0)), LabelPixels(m_State.Input(1)) },
                      reinterpret_cast<OverlapSlot *>(labels + most),
                      std::min(firstSize, most) };

  std::vector<Found> found;
  while (table.part < table.parts)
  {
    EnqueueOverlaps(stream, table, PixelCount(m_State.operands.input));
    ForEachItem(stream, { table.size }, [=] __device__(std::int64_t slot) {
      labels[slot] = table.slots[slot].firstMet != 0 ? table.LabelOf(table.slots[slot].firstMet) : 0;
    });
    const std::vector<OverlapSlot> slots = Fetch(stream, table.slots, table.size + 1);
    Report(m_State.operands);
    if (slots.back().firstMet != 0)
    {
      table.parts *= table.size == most ? 2 : 1;
      table.size = std::min(table.size * growth, most);
      table.part = 0;
      found.clear();
      continue;
    }
    const std::vector<Wide> values = Fetch(stream, labels, table.size);
    for (unsigned int slot = 0; slot < table.size; ++slot)
    {
      if (slots[slot].firstMet != 0)
      {
        found.push_back({ slots[slot], values[slot] });
      }
    }
    ++table.part;
  }

  std::sort(
    found.begin(), found.end(), [](const Found & a, const Found & b) { return a.slot.firstMet < b.slot.firstMet; });
  std::vector<LabelOverlap> overlaps(found.size());
  std::transform(found.begin(), found.end(), overlaps.begin(), [](const Found & each) {
    return LabelOverlap{ { each.label }, each.slot.pixels[0], each.slot.pixels[1], each.slot.pixels[2] };
  });
  return overlaps;
}
} // namespace cudafilters::internal
