#include "cuda/rank/Selection.h"

#include "cuda/device/Keys.cuh"

#include "MedianNetworks.cuh" // Written by GenerateNetworks.cxx.

namespace cudafilters::internal
{
namespace
{
/** How a block is laid out for a network. Each thread runs the network once, on all lanes. */
template <typename TNetwork>
struct Layout
{
  static constexpr Int3
  Radius()
  {
    return TNetwork::Radius();
  }
  static constexpr Int3
  PerThread()
  {
    return TNetwork::Outputs();
  }

  /** Warps that start together share the fetches of instructions. So a long network gets as many threads as its
   * registers allow. */
  static constexpr Int3
  Threads()
  {
    constexpr int warps = TNetwork::IsLong ? 8 : 4;
    return Radius().z > 0 ? Int3{ WarpSize, warps / 2, 2 } : Int3{ WarpSize, warps, 1 };
  }

  /** The outputs of one lane. */
  static constexpr Int3
  Tile()
  {
    return PerThread() * Threads();
  }

  static constexpr Int3
  Halo()
  {
    return { RoundUp(Radius().x, QuadSize), Radius().y, Radius().z };
  }
  static constexpr Int3
  Table()
  {
    return Tile() + Halo() + Halo();
  }

  /** A row holds the threads' first words, then their second and so on, so reads meet no bank conflicts. */
  static constexpr int
  Slot(const Int3 & at)
  {
    return (at.z * Table().y + at.y) * Table().x + at.x % PerThread().x * (Table().x / PerThread().x) +
           at.x / PerThread().x;
  }
};

/** A thread keeps to one column of quads, so it decides once how to load them. All loads go out before the first is
 * used. */
template <typename TBlock, typename TLanes>
__device__ void
FillTable(const Pixels & input, const Int3 & origin, const TLanes & lanes)
{
  using Bits = typename TLanes::Bits;
  constexpr int height = TBlock::Table().y;
  constexpr int depth = TBlock::Table().z;
  constexpr int quads = TBlock::Table().x / QuadSize;
  constexpr int rounds = DivideUp(height, Volume(TBlock::Threads()) / quads);
  constexpr int rowsAtOnce = DivideUp(height, rounds);
  const Int3    own = Unravel(ThreadIndex(), { quads, Volume(TBlock::Threads()), 1 }) * Int3{ QuadSize, 1, 0 };
  const Int3    first = origin - TBlock::Halo() + own;
  if (own.y >= rowsAtOnce)
  {
    return;
  }

  RawQuad<Bits> pixels[depth][rounds][TLanes::Count];
  const auto    loadAll = [&](auto load) {
#pragma unroll
    for (int z = 0; z < depth; ++z)
#pragma unroll
      for (int round = 0; round < rounds; ++round)
#pragma unroll
        for (int lane = 0; lane < TLanes::Count; ++lane)
        {
          const Int3 nearest = input.Clamp(first + Int3{ 0, round * rowsAtOnce + lane * TBlock::Tile().y, z });
          pixels[z][round][lane] = load(input.Row<Bits>(nearest.y, nearest.z));
        }
  };
  if (Quad<Bits>::CanMoveInAllRows(input, first.x))
  {
    loadAll([&](const Bits * row) { return *reinterpret_cast<const RawQuad<Bits> *>(row + first.x); });
  }
  else
  {
    loadAll([&](const Bits * row) {
      const auto pixel = [&](int i) { return row[input.Clamp({ first.x + i }).x]; };
      return ToRaw(Quad<Bits>{ { pixel(0), pixel(1), pixel(2), pixel(3) } });
    });
  }

  auto * slots = SharedMemory<typename TLanes::Word>() + TBlock::Slot(own);
#pragma unroll
  for (int z = 0; z < depth; ++z)
#pragma unroll
    for (int round = 0; round < rounds; ++round)
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        if ((round + 1) * rowsAtOnce <= height || round * rowsAtOnce + own.y < height)
        {
          slots[TBlock::Slot({ i, round * rowsAtOnce, z })] = lanes.ToWords(pixels[z][round]).values[i];
        }
      }
}

/** The lanes lie `laneRows` apart. A row of words is a quad, or half of one. */
template <typename TLanes, int VDepth, int VHeight, int VWidth>
__device__ void
StoreWords(const TLanes & lanes,
           const typename TLanes::Word (&words)[VDepth][VHeight][VWidth],
           const Pixels & output,
           const Int3 &   first,
           int            laneRows)
{
  using Bits = typename TLanes::Bits;
  constexpr int bytes = VWidth * sizeof(Bits);
  using Whole = std::conditional_t<bytes == 2, std::uint16_t, Pack<std::uint32_t, bytes / 4>>;
  const auto storeAll = [&](auto store) {
#pragma unroll
    for (int z = 0; z < VDepth; ++z)
#pragma unroll
      for (int y = 0; y < VHeight; ++y)
#pragma unroll
        for (int lane = 0; lane < TLanes::Count; ++lane)
        {
          if (const Int3 at = first + Int3{ 0, y + lane * laneRows, z }; at.y < output.end.y && at.z < output.end.z)
          {
            store(words[z][y], lane, output.Row<Bits>(at.y, at.z) + at.x);
          }
        }
  };
  if (Pack<Bits, VWidth>::CanMoveInAllRows(output, first.x))
  {
    storeAll([&](const auto & row, int lane, Bits * place) {
      RawQuad<Bits> pixels[TLanes::Count];
      lanes.ToPixels({ { row[0], row[1], row[2 % VWidth], row[3 % VWidth] } }, pixels);
      Whole whole;
      std::memcpy(&whole, &pixels[lane], sizeof(whole));
      *reinterpret_cast<Whole *>(place) = whole;
    });
  }
  else
  {
    storeAll([&](const auto & row, int lane, Bits * place) {
#pragma unroll
      for (int i = 0; i < VWidth; ++i)
      {
        if (first.x + i < output.end.x)
        {
          place[i] = lanes.ToPixel(row[i], lane);
        }
      }
    });
  }
}

/** Minima and maxima share one pipeline of the card, and leave the integer multiplier idle. But max(a, b) is also a + b
 * - min(a, b) in each lane, which two multiply-adds by 1 and -1 compute. The compiler must not know these factors, or
 * it would use additions, which run in the busy pipeline. */
struct Multiplier
{
  std::uint32_t one = 1;
  std::uint32_t minusOne = ~0U;

  template <typename TLanes, typename TWord>
  __device__ TWord
  Max(TWord a, TWord b, TWord smaller) const
  {
    if constexpr (sizeof(TWord) == sizeof(one))
    {
      return smaller * minusOne + Opaque(a * one + b);
    }
    else
    {
      return TLanes::Max(a, b);
    }
  }
};

/** Before Hopper, a minimum of two lanes takes more instructions than two of one, and more registers than there are. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
constexpr bool TakesLanesInTurn = true;
#else
constexpr bool TakesLanesInTurn = false;
#endif

template <typename TNetwork, typename TLanes>
__global__ void
__launch_bounds__(Volume(Layout<TNetwork>::Threads()))
  NetworkKernel(Pixels input, Pixels output, Tiling tiling, TLanes lanes, Multiplier multiplier)
{
  using Block = Layout<TNetwork>;
  using Word = typename TLanes::Word;
  constexpr Int3 perThread = Block::PerThread();
  using Medians = Word[perThread.z][perThread.y][perThread.x];

  FillTable<Block>(input, tiling.Origin(), lanes);
  __syncthreads();

  const Int3 offset = Unravel(ThreadIndex(), Block::Threads()) * perThread;
  const auto wordAt = [own = SharedMemory<Word>() + Block::Slot(offset)](int x, int y, int z) -> const Word & {
    return own[Block::Slot(Block::Halo() + Int3{ x, y, z })];
  };
  Medians medians{};
  if constexpr (TLanes::Count > 1 && TakesLanesInTurn)
  {
#pragma unroll 1
    for (int lane = 0; lane < TLanes::Count; ++lane)
    {
      const auto keyAt = [&](int x, int y, int z) -> Word {
        return reinterpret_cast<const std::uint16_t *>(&wordAt(x, y, z))[lane];
      };
      Medians ofLane;
      TNetwork::template Select<KeyLanes<Word>>(keyAt, multiplier, ofLane);
#pragma unroll
      for (int i = 0; i < Volume(Block::PerThread()); ++i)
      {
        const Int3 at = Unravel(i, Block::PerThread());
        medians[at.z][at.y][at.x] |= ofLane[at.z][at.y][at.x] << 16 * lane;
      }
    }
  }
  else
  {
    TNetwork::template Select<TLanes>(wordAt, multiplier, medians);
  }
  StoreWords(lanes, medians, output, tiling.Origin() + offset, Block::Tile().y);
}

template <typename TNetwork, typename TBits>
std::optional<Launcher>
Prepare(PixelType type, int rowAxis)
{
  using Lanes = KeyLanes<TBits>;
  using Block = Layout<TNetwork>;

  // Larger networks on 64-bit keys run out of registers.
  constexpr int mostSamplesOf64Bits = 27;
  if constexpr (sizeof(TBits) == 8 && Volume(WindowSize(Block::Radius())) > mostSamplesOf64Bits)
  {
    return std::nullopt;
  }
  else
  {
    const Int3 tile = Block::Tile() * Int3{ 1, Lanes::Count, 1 };
    const auto enqueue = [=](const Operands & given) {
      const Operands operands = given.Transposed(1, rowAxis);
      const Tiling   tiling(operands.output.region.Size(), tile);
      Launch(NetworkKernel<TNetwork, Lanes>,
             { tiling.Blocks(), Volume(Block::Threads()), sizeof(typename Lanes::Word) * Volume(Block::Table()) },
             operands.stream,
             Pixels(operands.input, operands.output),
             Pixels(operands.output),
             tiling,
             Lanes(type),
             Multiplier{});
    };
    return Launcher{ "selection network",
                     20.0 + 2 * TNetwork::OperationsPerOutput,
                     SwapAxes(Convert<std::int64_t>(tile), 1, rowAxis),
                     enqueue };
  }
}
} // namespace

std::optional<Launcher>
PrepareNetwork(const Selection & selection)
{
  // Networks exist for windows at least as tall as they are deep; the others run transposed.
  const Extent & radius = selection.element.Radius();
  const int      rowAxis = radius.z > radius.y ? 2 : 1;

  std::optional<Launcher> launcher;
  ForEachMedianNetwork([&](auto network) {
    using Network = decltype(network);
    if (!selection.choice.cropped && Convert<std::int64_t>(Network::Radius()) == SwapAxes(radius, 1, rowAxis))
    {
      launcher = VisitPixelBits(selection.type,
                                [&](auto zero) { return Prepare<Network, decltype(zero)>(selection.type, rowAxis); });
    }
  });
  return launcher;
}
} // namespace cudafilters::internal
