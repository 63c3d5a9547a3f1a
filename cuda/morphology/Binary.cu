#include "cuda/morphology/Morphology.h"

#include "cuda/morphology/Slabs.cuh"
#include "cuda/morphology/TableKernel.cuh"

/** Binary morphology on one bit per pixel.
 *
 * The output's rows, or its planes, fall into 32 slabs, and bit b of a word comes from slab b. Each slab brings its
 * own halo, so the packed image dilates like any other, with OR as its maximum. An erosion is a
 * dilation of the complement. */
namespace cudafilters::internal
{
namespace
{
using namespace slabs; // NOLINT(google-build-using-namespace)

struct BitLanes
{
  using Bits = std::uint32_t;
  using Word = std::uint32_t;
  static constexpr int Count = 1;

  __device__ static Word
  Max(Word a, Word b)
  {
    return a | b;
  }
  __device__ static Word
  Max(Word a, Word b, Word c)
  {
    return a | b | c;
  }
  __device__ static Word
  ToWord(const Bits (&pixels)[Count])
  {
    return pixels[0];
  }
  __device__ static Quad<Word>
  ToWords(const Quad<Bits> (&rows)[Count])
  {
    return rows[0];
  }
  __device__ static Bits
  ToPixel(Word word, int /*lane*/)
  {
    return word;
  }
};

/** The packed images of an output region, before and after the dilation. Rows are whole quads. */
struct Packing
{
  /** The axis that is cut into slabs. */
  int    axis;
  Region source;
  Region result;

  Packing(const Region & output, const Extent & radius, int slabAxis)
    : axis(slabAxis)
  {
    Extent size = output.Size();
    size.x = RoundUp<std::int64_t>(size.x, QuadSize);
    size[axis] = DivideUp<std::int64_t>(size[axis], Slabs);
    result = { output.begin, output.begin + size };
    source = result.Padded({ RoundUp<std::int64_t>(radius.x, QuadSize), radius.y, radius.z });
  }

  std::size_t
  Bytes() const
  {
    return sizeof(Word) * (Volume(source.Size()) + Volume(result.Size()));
  }

  double
  Cost(const TableDilator & dilator) const
  {
    constexpr double costToPack = 85;
    return costToPack * static_cast<double>(source.Size().y * source.Size().z) + dilator.Cost<BitLanes>(result.Size());
  }
};

/** Slabs of rows always fit. A volume has some more room, for slabs of planes. */
std::size_t
ScratchBytes(const Extent & size, const Extent & radius)
{
  return Packing({ {}, size }, radius, 1).Bytes() * (size.z > 1 ? 2 : 1);
}

/** Chooses between slabs of rows and slabs of planes. With few rows in a slab, the table would hold mostly halo. */
Packing
ChoosePacking(const Region & output, const Extent & radius, const TableDilator & dilator)
{
  const Packing ofRows(output, radius, 1);
  const Packing ofPlanes(output, radius, 2);
  return ofPlanes.Bytes() <= ScratchBytes(output.Size(), radius) && ofPlanes.Cost(dilator) < ofRows.Cost(dilator)
           ? ofPlanes
           : ofRows;
}

template <typename TBits>
void
Enqueue(const Operands & operands, const Extent & radius, const TableDilator & dilator, const Labels<TBits> & labels)
{
  const Packing packing = ChoosePacking(operands.output.region, radius, dilator);
  const View    source = View::Planar(operands.scratch, { PixelType::UInt32 }, packing.source);
  const View    result = View::Planar(source.data + source.Bytes(), source.format, packing.result);

  // These two kernels see the slabs as rows.
  const auto turned = [&](const View & view) {
    return Pixels(view.Transposed(1, packing.axis), operands.output.Transposed(1, packing.axis));
  };
  const auto tilesOf = [&](const View & view) {
    return Tiling(SwapAxes(view.region.Size(), 1, packing.axis), { WarpSize * QuadSize, WarpsPerBlock, 1 });
  };
  auto pack = PackKernel<TBits>;
  auto unpack = UnpackKernel<TBits>;
  if constexpr (sizeof(TBits) == 1)
  {
    const auto hasQuads = [&](const View & view) { return HasAlignedQuads(view, operands.output); };
    pack = hasQuads(operands.input) ? PackBytesKernel : pack;
    unpack = hasQuads(operands.otherInputs.front()) && hasQuads(operands.output) ? UnpackBytesKernel : unpack;
  }
  Launch(pack,
         { tilesOf(source).Blocks(), Threads },
         operands.stream,
         turned(operands.input),
         turned(source),
         tilesOf(source),
         turned(result).end.y,
         labels);
  dilator.Enqueue({ source, {}, result, operands.table, nullptr, operands.stream }, Dilation<BitLanes>{});
  Launch(unpack,
         { tilesOf(result).Blocks(), Threads },
         operands.stream,
         turned(result),
         turned(operands.otherInputs.front()),
         turned(operands.output),
         tilesOf(result),
         labels);
}

template <typename TBits>
Labels<TBits>
MakeLabels(PixelType type, Morphology operation, const BinaryValues & values)
{
  constexpr TBits all = std::numeric_limits<TBits>::max();
  const auto      foreground = values.foreground.As<TBits>();
  const bool      isSignedZero = IsFloatingPoint(type) && (foreground & all / 2) == 0;
  return { foreground,
           values.background.As<TBits>(),
           isSignedZero ? static_cast<TBits>(all / 2) : all,
           values.boundaryIsForeground ? foreground : static_cast<TBits>(~foreground),
           operation == Morphology::Erode ? ~Word{} : 0 };
}
} // namespace

Plan
BinaryMorphology(const Plan &         input,
                 const Plan &         labels,
                 Morphology           operation,
                 const Element &      element,
                 const BinaryValues & values)
{
  const Extent radius = element.Radius();
  Step         step = StepAfter(input, radius);
  step.inputs.push_back(labels);
  step.domain = labels->domain;
  step.prepare = [=, type = input->format.type](const DeviceLimits &) {
    const TableProgram program = CompileElement(element.Reflected(), MostTableRows<Word>);
    Launcher           launcher{ "bit-packed run tables", 40 + 8 * program.cost / Slabs };

    // Every band packs its own halo, so bands should be thick in comparison.
    launcher.granule = { 1, Slabs * (radius.y / 2 + 1), radius.z + 1 };
    launcher.block = { TableWidth, std::int64_t{ Slabs } * MostTableRows<Word>, 1 };
    launcher.table = program.Bytes();
    launcher.scratchBytes = [radius](const Extent & size) { return ScratchBytes(size, radius); };
    launcher.enqueue = [=, dilator = TableDilator(program)](const Operands & operands) {
      VisitPixelBits(type, [&](auto zero) {
        Enqueue(operands, radius, dilator, MakeLabels<decltype(zero)>(type, operation, values));
      });
    };
    return launcher;
  };
  return ToPlan(step);
}
} // namespace cudafilters::internal
