// Steps that keep or drop whole objects, by whether they hold a certain pixel.
#include "cuda/labels/Marking.cuh"

namespace cudafilters::internal
{
namespace
{
void
MarkFaces(Stream stream, Raster raster, int dimension, BitMask markers)
{
  ForEachItem(stream, { markers.wordCount }, [=] __device__(std::int64_t word) {
    markers.words[word] = raster.EndsFrom(word * WordBits).Faces(dimension);
  });
}

void
MarkSeeds(Stream stream, const std::int64_t * seeds, std::int64_t count, BitMask markers)
{
  FillItems(stream, { markers.wordCount }, markers.words, BitWord{});
  ForEachItem(stream, { count }, [=] __device__(std::int64_t seed) {
    atomicOr(&markers.words[seeds[seed] / WordBits], 1U << seeds[seed] % WordBits);
  });
}

struct MarkedObjects
{
  Connectivity connectivity;
  PixelChoice  objects;

  std::function<void(const Operands &, const BitMask &)> mark;

  /** If set, the marked objects get `value` and all else zero. Otherwise the unmarked objects get it, and all else
   * stays. */
  bool       paintsMarked;
  PixelValue value;
};

Plan
PaintObjects(const Step & step, const MarkedObjects & work, const std::vector<std::byte> & table = {})
{
  return VisitIndexType(step.inputs.front(), [&](auto index) {
    using Memory = Marking<decltype(index)>;
    return GlobalStep(
      step,
      "union-find of runs",
      [size = step.domain.Size(), work](Scratch & scratch) { return Memory(scratch, size, work.connectivity); },
      [work](const Operands & operands, const Memory & memory) {
        PackPixels(operands.stream, operands.input, work.objects, memory.runs.pixels);
        work.mark(operands, memory.markers);
        KeepByMarkers(operands.stream, memory, work.paintsMarked);
        PaintPixels(operands.stream,
                    memory.runs.pixels,
                    { nullptr, work.value },
                    { work.paintsMarked ? nullptr : operands.input.data },
                    operands.output);
      },
      table);
  });
}
} // namespace

Plan
FillHoles(const Plan & input, int dimension, Connectivity ofHoles, PixelValue foreground)
{
  const auto mark = [dimension](const Operands & operands, const BitMask & markers) {
    MarkFaces(operands.stream, { operands.input.region.Size() }, dimension, markers);
  };
  return PaintObjects(StepAfter(input), { ofHoles, PixelChoice::OtherThan(foreground), mark, false, foreground });
}

Plan
GrowRegions(const Plan &               input,
            Connectivity               connectivity,
            const Interval &           interval,
            const std::vector<Index> & seeds,
            PixelType                  type,
            PixelValue                 value)
{
  std::vector<std::int64_t> pixels;
  for (const Index & seed : seeds)
  {
    if (input->domain.Has(seed))
    {
      pixels.push_back(Raster{ input->domain.Size() }.OffsetOf(seed - input->domain.begin));
    }
  }
  const auto mark = [count = static_cast<std::int64_t>(pixels.size())](const Operands & operands,
                                                                       const BitMask &  markers) {
    MarkSeeds(operands.stream, static_cast<const std::int64_t *>(operands.table), count, markers);
  };
  Step step = StepAfter(input);
  step.format.type = type;
  return PaintObjects(step, { connectivity, { interval }, mark, true, value }, ToTable(pixels));
}

Plan
KeepMarked(const Plan & marker,
           const Plan & mask,
           Connectivity connectivity,
           PixelValue   foreground,
           PixelValue   background)
{
  const PixelChoice objects = PixelChoice::EqualTo(foreground);
  const auto        mark = [objects](const Operands & operands, const BitMask & markers) {
    PackPixels(operands.stream, operands.otherInputs.front(), objects, markers);
  };
  Step step = StepAfter(mask);
  step.inputs.push_back(marker);
  return PaintObjects(step, { connectivity, objects, mark, false, background });
}
} // namespace cudafilters::internal
