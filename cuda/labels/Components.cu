#include "cuda/labels/Runs.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename TIndex>
struct Numbering
{
  Runs<TIndex> runs;
  RankedMask   roots;

  Numbering(Scratch & scratch, const Extent & size, Connectivity connectivity, Grouping grouping)
    : runs(scratch, size, connectivity, grouping == Grouping::Nonzero ? Joining::AnyValues : Joining::EqualValues)
    , roots(scratch, runs.capacity)
  {}
};

template <typename TIndex>
void
NumberObjects(const Operands & operands, const Runs<TIndex> & runs, RankedMask roots, Grouping grouping)
{
  PackPixels(operands.stream,
             operands.input,
             grouping == Grouping::AllValues ? PixelChoice::All() : PixelChoice::OtherThan({}),
             runs.pixels);
  Connect(operands.stream, runs, grouping == Grouping::Nonzero ? LabelPixels() : LabelPixels(operands.input));
  PackBits(operands.stream, runs.RunCount(), roots, [=] __device__(std::int64_t run) {
    return runs.forest.parents[run] == static_cast<TIndex>(run);
  });
  Rank(operands.stream, roots, runs.RunCount());
}

/** Writes each object's number, skipping the background's value. A negative background is never reached, since its bits
 * exceed every number that its type holds. */
template <typename TBits, typename TIndex>
void
PaintNumbers(const Operands & operands, const Runs<TIndex> & runs, RankedMask roots, TBits background)
{
  MakePixels<TBits>(operands.stream, operands.output, [=] __device__(std::int64_t pixel) {
    if (!runs.pixels.Has(pixel))
    {
      return background;
    }
    const auto number = static_cast<TBits>(roots.NumberAt<TIndex>(runs.ObjectAt(pixel)));
    return static_cast<TBits>(number + (number >= background ? 1 : 0));
  });
}
} // namespace

Plan
Components(const Plan &                       input,
           Connectivity                       connectivity,
           PixelType                          type,
           PixelValue                         background,
           std::function<void(std::uint64_t)> onCount,
           Grouping                           grouping)
{
  const Extent size = input->domain.Size();
  Step         step = StepAfter(input);
  step.format.type = type;
  step.findings = { sizeof(Wide),
                    [type, onCount = std::move(onCount)](const FindingsReader & findings) {
                      const auto count = findings.Get<Wide>();
                      CheckObjectCount(count, type);
                      onCount(count);
                    },
                    static_cast<std::uint64_t>(DivideUp<std::int64_t>(
                      Volume(size), grouping == Grouping::Nonzero ? 2 : 1)) > LargestLabel(type) };

  return VisitIndexType(input, [&](auto index) {
    using Memory = Numbering<decltype(index)>;
    return GlobalStep(
      step,
      "union-find of runs",
      [=](Scratch & scratch) { return Memory(scratch, size, connectivity, grouping); },
      [=](const Operands & operands, Memory memory) {
        memory.roots.total = static_cast<Wide *>(operands.findings);
        NumberObjects(operands, memory.runs, memory.roots, grouping);
        VisitPixelBits(
          type, [&](auto zero) { PaintNumbers(operands, memory.runs, memory.roots, background.As<decltype(zero)>()); });
      });
  });
}
} // namespace cudafilters::internal
