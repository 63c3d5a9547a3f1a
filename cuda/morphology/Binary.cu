#include "cuda/morphology/Morphology.h"

#include "cuda/morphology/TableKernel.cuh"

/** Binary morphology on one bit per pixel.
 *
 * The output's rows fall into 32 slabs, and bit b of a word comes from slab b. Each slab brings its
 * own halo, so the packed image dilates like any other, with OR as its maximum. An erosion is a
 * dilation of the complement. */
namespace cudafilters::internal
{
namespace
{
using Word = std::uint32_t;

constexpr int Slabs = 32;
constexpr int WarpsPerBlock = 4;
constexpr int Threads = WarpsPerBlock * WarpSize;

/** The slabs whose loads a thread has in flight at once. */
constexpr int Batch = 8;

template <typename TBits>
using SlabStack = QuadStack<TBits, 1, Batch>;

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
  __device__ static Quad<Word>
  ToWords(const Quad<Bits> (&rows)[Count])
  {
    return rows[0];
  }
  __device__ static void
  ToPixels(const Quad<Word> & words, Quad<Bits> (&rows)[Count])
  {
    rows[0] = words;
  }
};

template <typename TBits>
struct Labels
{
  TBits foreground;
  TBits background;

  /** The bits that tell a pixel from the foreground: not the sign, if that is a floating-point zero. */
  TBits significant;

  TBits boundary;
  Word  complement;

  /** Tests pixel `i` where it lies in its register. */
  __device__ bool
  IsForeground(const RawQuad<TBits> & quad, int i) const
  {
    return ((quad.values[i / PerRegister] ^ foreground * Ones) & significant * UnitOf(i)) == 0;
  }

  /** Makes pixel `i` foreground if `set`. Otherwise foreground becomes background, and other labels stay. */
  __device__ void
  Label(RawQuad<TBits> & quad, int i, bool set) const
  {
    if (set || IsForeground(quad, i))
    {
      Register & pixels = quad.values[i / PerRegister];
      pixels ^=
        (pixels ^ (set ? foreground * Ones : background * Ones)) & std::numeric_limits<TBits>::max() * UnitOf(i);
    }
  }

private:
  using Register = std::common_type_t<TBits, std::uint32_t>;
  static constexpr int      PerRegister = std::numeric_limits<Register>::digits / std::numeric_limits<TBits>::digits;
  static constexpr Register Ones = std::numeric_limits<Register>::max() / std::numeric_limits<TBits>::max();

  static constexpr Register
  UnitOf(int i)
  {
    return Register{ 1 } << 8 * sizeof(TBits) * (i % PerRegister);
  }
};

__device__ Int3
QuadOfThread(const Tiling & tiling)
{
  return tiling.Origin() + Int3{ ThreadIndex() % WarpSize * QuadSize, ThreadIndex() / WarpSize };
}

template <typename TBits>
__global__ void
__launch_bounds__(Threads) PackKernel(Pixels input, Pixels packed, Tiling tiling, int slabRows, Labels<TBits> labels)
{
  const Int3 at = packed.begin + QuadOfThread(tiling);
  if (!packed.Has(at))
  {
    return;
  }
  Quad<Word> words{ { labels.complement, labels.complement, labels.complement, labels.complement } };
#pragma unroll
  for (int first = 0; first < Slabs; first += Batch)
  {
    typename SlabStack<TBits>::Quads pixels;
    SlabStack<TBits>(input, at + Int3{ 0, first * slabRows }, slabRows).Load(input, pixels, labels.boundary);
#pragma unroll
    for (int k = 0; k < Batch; ++k)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        if (labels.IsForeground(pixels[0][k], i))
        {
          words.values[i] ^= Word{ 1 } << (first + k);
        }
      }
  }
  words.Store(packed, at);
}

template <typename TBits>
__global__ void
__launch_bounds__(Threads) UnpackKernel(Pixels packed, Pixels input, Pixels output, Tiling tiling, Labels<TBits> labels)
{
  const Int3 at = QuadOfThread(tiling);
  if (!packed.Has(at))
  {
    return;
  }
  const auto words = Quad<Word>::Load(packed, at, 0);
  const int  slabRows = packed.end.y;
#pragma unroll 1
  for (int first = 0; first < Slabs; first += Batch)
  {
    const Int3                       top = at + Int3{ 0, first * slabRows };
    typename SlabStack<TBits>::Quads pixels;
    SlabStack<TBits>(input, top, slabRows).Load(input, pixels, 0);
#pragma unroll
    for (int k = 0; k < Batch; ++k)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        labels.Label(pixels[0][k], i, ((words.values[i] ^ labels.complement) >> first & 1U << k) != 0);
      }
    SlabStack<TBits>(output, top, slabRows).Store(output, pixels);
  }
}

/** The packed images of an output region, before and after the dilation. Rows are whole quads. */
struct PackedRegions
{
  Region source;
  Region result;

  PackedRegions(const Region & output, const Extent & radius)
  {
    const Extent size = output.Size();
    result = { output.begin,
               output.begin +
                 Extent{ RoundUp<std::int64_t>(size.x, QuadSize), DivideUp<std::int64_t>(size.y, Slabs), size.z } };
    source = result.Padded({ RoundUp<std::int64_t>(radius.x, QuadSize), radius.y, radius.z });
  }

  std::size_t
  Bytes() const
  {
    return sizeof(Word) * (Volume(source.Size()) + Volume(result.Size()));
  }
};

template <typename TBits>
void
Enqueue(const Operands & operands, const Extent & radius, const TableDilator & dilator, const Labels<TBits> & labels)
{
  const View &        output = operands.output;
  const PackedRegions regions(output.region, radius);
  const View          source = View::Planar(operands.scratch, { PixelType::UInt32 }, regions.source);
  const View          result = View::Planar(source.data + source.Bytes(), source.format, regions.result);
  const Int3          tile{ WarpSize * QuadSize, WarpsPerBlock, 1 };

  const Tiling packing(source.region.Size(), tile);
  const auto   slabRows = static_cast<int>(result.region.Size().y);
  Launch(PackKernel<TBits>,
         { packing.Blocks(), Threads },
         operands.stream,
         Pixels(operands.input, output),
         Pixels(source, output),
         packing,
         slabRows,
         labels);

  dilator.Enqueue({ source, {}, result, operands.table, nullptr, operands.stream }, Dilation<BitLanes>{});

  const Tiling unpacking(result.region.Size(), tile);
  Launch(UnpackKernel<TBits>,
         { unpacking.Blocks(), Threads },
         operands.stream,
         Pixels(result, output),
         Pixels(operands.otherInputs.front(), output),
         Pixels(output),
         unpacking,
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
    launcher.scratchBytes = [radius](const Extent & size) { return PackedRegions({ {}, size }, radius).Bytes(); };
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
