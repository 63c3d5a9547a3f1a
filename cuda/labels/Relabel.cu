#include "cuda/device/List.cuh"
#include "cuda/device/PerPixel.cuh"
#include "cuda/device/Tally.cuh"
#include "cuda/labels/Bits.cuh"

namespace cudafilters::internal
{
namespace
{
/** A hash table by label, which is never more than two thirds full. */
template <typename TWord>
struct LabelTable
{
  struct Entry
  {
    TWord label;
    TWord number; // First the label's size, and then its new label.
  };

  std::int64_t capacity;
  Entry *      entries;

  LabelTable(Scratch & scratch, std::int64_t labels)
    : capacity(labels + labels / 2 + 1)
    , entries(scratch.Take<Entry>(capacity))
  {}

  /** Makes the entry if there is none. */
  __device__ Entry &
  operator[](TWord label) const
  {
    constexpr Wide goldenRatio = 0x9E37'79B9'7F4A'7C15;
    for (auto slot = static_cast<std::int64_t>(__umul64hi(label * goldenRatio, capacity));; ++slot)
    {
      slot = slot == capacity ? 0 : slot;
      TWord owner = entries[slot].label;
      owner = owner == 0 ? atomicCAS(&entries[slot].label, TWord{}, label) : owner;
      if (owner == 0 || owner == label)
      {
        return entries[slot];
      }
    }
  }

  __device__ void
  Add(TWord label, TWord amount) const
  {
    atomicAdd(&(*this)[label].number, amount);
  }
};

/** The start of the step's findings. The sizes of the kept labels follow it. */
struct LabelCounts
{
  Wide all;
  Wide kept;
};

/** The table of all labels, and the list of those that are large enough to keep. */
template <typename TWord>
struct RelabelMemory
{
  LabelTable<TWord>                       table;
  List<typename LabelTable<TWord>::Entry> kept;

  RelabelMemory(Scratch & scratch, std::int64_t labels)
    : table(scratch, labels)
    , kept(scratch, labels)
  {}
};

template <typename TWord>
void
CountLabels(const Operands & operands, const LabelTable<TWord> & table)
{
  constexpr int      share = 8;
  const LabelPixels  labels(operands.input);
  const std::int64_t count = PixelCount(operands.input);
  FillItems(operands.stream, { table.capacity }, table.entries, {});
  TallyItems<TWord>(operands.stream,
                    DivideUp<std::int64_t>(count, share),
                    table,
                    [=] __device__(std::int64_t item, const Tally<TWord, LabelTable<TWord>> & tally) {
                      const std::int64_t end = std::min((item + 1) * share, count);
                      for (std::int64_t begin = item * share, pixel = begin; begin < end; begin = pixel)
                      {
                        const Wide label = labels[begin];
                        for (++pixel; pixel < end && labels[pixel] == label; ++pixel)
                        {
                        }
                        if (label != 0)
                        {
                          tally.Add(static_cast<TWord>(label), static_cast<TWord>(pixel - begin));
                        }
                      }
                    });
}

template <typename TWord>
void
OrderLabels(const Operands & operands, const RelabelMemory<TWord> & labels, std::uint64_t leastSize, bool sortsBySize)
{
  using Entry = typename LabelTable<TWord>::Entry;
  auto * const    counts = static_cast<LabelCounts *>(operands.findings);
  auto * const    sizes = reinterpret_cast<TWord *>(counts + 1);
  const PixelType type = operands.input.format.type;
  const TWord     sign = IsSigned(type) ? TWord{ 1 } << (8 * SizeOf(type) - 1) : 0;

  List<Entry> kept = labels.kept;
  kept.size = &counts->kept;
  FillItems(operands.stream, { 1 }, counts, {});
  ForEachItem(operands.stream, { labels.table.capacity }, [=] __device__(std::int64_t slot) {
    if (Entry & entry = labels.table.entries[slot]; entry.label != 0)
    {
      atomicAdd(&counts->all, Wide{ 1 });
      if (entry.number >= leastSize)
      {
        kept.Append(entry);
      }
      entry.number = 0;
    }
  });
  Sort(operands.stream, kept, [=] __device__(const Entry & a, const Entry & b) {
    return sortsBySize && a.number != b.number ? a.number > b.number : (a.label ^ sign) < (b.label ^ sign);
  });
  ForEachItem(operands.stream, kept.GetCount(), [=] __device__(std::int64_t rank) {
    const Entry entry = kept.Sorted()[rank];
    sizes[rank] = entry.number;
    labels.table[entry.label].number = static_cast<TWord>(rank) + 1;
  });
}

template <typename TWord>
struct NewLabel
{
  LabelPixels       labels;
  LabelTable<TWord> table;
  Raster            raster;

  __device__ TWord
  operator()(const Int3 & at) const
  {
    const Wide label = labels[raster.OffsetOf(Convert<std::int64_t>(at))];
    return label == 0 ? 0 : table[static_cast<TWord>(label)].number;
  }
};

template <typename TWord>
Plan
RelabelWith(Step step, std::uint64_t leastSize, bool sortsBySize, std::function<void(Census)> onCensus)
{
  const PixelType    type = step.format.type;
  const std::size_t  inputBytes = SizeOf(step.inputs.front()->format.type);
  const Extent       size = step.domain.Size();
  const std::int64_t most =
    inputBytes < 8 ? std::min(Volume(size), (std::int64_t{ 1 } << 8 * inputBytes) - 1) : Volume(size);
  step.findings = { sizeof(LabelCounts) + most * sizeof(TWord),
                    [type, onCensus = std::move(onCensus)](const FindingsReader & findings) {
                      const auto counts = findings.Get<LabelCounts>();
                      CheckObjectCount(counts.kept, type);
                      const std::vector<TWord> sizes = findings.GetList<TWord>(sizeof(counts), counts.kept);
                      onCensus({ counts.all, { sizes.begin(), sizes.end() } });
                    },
                    static_cast<std::uint64_t>(most) > LargestLabel(type) };
  return GlobalStep(
    step,
    "hash table of labels",
    [most](Scratch & scratch) { return RelabelMemory<TWord>(scratch, most); },
    [=](const Operands & operands, const RelabelMemory<TWord> & labels) {
      CountLabels(operands, labels.table);
      OrderLabels(operands, labels, leastSize, sortsBySize);
      LaunchPerPixel<2>(
        operands.output, operands.stream, NewLabel<TWord>{ LabelPixels(operands.input), labels.table, { size } });
    });
}

struct CheckedLabel
{
  LabelPixels labels;
  Raster      raster;
  Wide        limit;
  Wide *      largest;

  __device__ Wide
  operator()(const Int3 & at) const
  {
    const Wide label = labels[raster.OffsetOf(Convert<std::int64_t>(at))];
    if (label > limit && label > *largest)
    {
      atomicMax(largest, label);
    }
    return label;
  }
};
} // namespace

void
CheckObjectCount(std::uint64_t count, PixelType type)
{
  if (count > LargestLabel(type))
  {
    throw BadPixels("there are " + std::to_string(count) + " objects, and the output's pixel type can number only " +
                    std::to_string(LargestLabel(type)));
  }
}

Plan
Relabel(const Plan &                input,
        PixelType                   type,
        std::uint64_t               leastSize,
        bool                        sortsBySize,
        std::function<void(Census)> onCensus)
{
  Step step = StepAfter(input);
  step.format.type = type;
  const auto make = [&](auto word) {
    return RelabelWith<decltype(word)>(step, leastSize, sortsBySize, std::move(onCensus));
  };
  return SizeOf(input->format.type) == sizeof(Wide) ? make(Wide{}) : VisitIndexType(input, make);
}

Plan
CastLabels(const Plan & input, PixelType type)
{
  Step step = StepAfter(input);
  step.format.type = type;
  step.findings = { sizeof(Wide),
                    [type](const FindingsReader & findings) { CheckObjectCount(findings.Get<Wide>(), type); },
                    true };
  return GlobalStep(
    step,
    "cast",
    [](Scratch &) { return nullptr; },
    [type](const Operands & operands, std::nullptr_t) {
      auto * largest = static_cast<Wide *>(operands.findings);
      FillItems(operands.stream, { 1 }, largest, Wide{});
      LaunchPerPixel<2>(
        operands.output,
        operands.stream,
        CheckedLabel{ LabelPixels(operands.input), { operands.input.region.Size() }, LargestLabel(type), largest });
    });
}
} // namespace cudafilters::internal
