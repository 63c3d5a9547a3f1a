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
  static constexpr Int3
  Threads()
  {
    return Radius().z > 0 ? Int3{ WarpSize, 2, 2 } : Int3{ WarpSize, 4, 1 };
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

template <typename TNetwork, typename TLanes>
__global__ void
__launch_bounds__(Volume(Layout<TNetwork>::Threads()))
  NetworkKernel(Pixels input, Pixels output, Tiling tiling, TLanes lanes)
{
  using Block = Layout<TNetwork>;
  using Word = typename TLanes::Word;
  constexpr Int3 threads = Block::Threads();
  constexpr Int3 perThread = Block::PerThread();
  constexpr Int3 quads{ Block::Table().x / QuadSize, Block::Table().y, Block::Table().z };
  constexpr int  laneRows = Block::Tile().y;
  constexpr int  rounds = DivideUp(Volume(quads), Volume(threads));
  const auto     unravel = [](unsigned int index, const Int3 & size) {
    return Convert<int>(Triple<unsigned int>{ index % size.x, index / size.x % size.y, index / size.x / size.y });
  };

  // All loads go out before the first is used. The last round repeats a quad rather than branch.
  Word *     table = SharedMemory<Word>();
  const Int3 origin = tiling.Origin();
  const auto quadOf = [&](int round) {
    return unravel(std::min(round * Volume(threads) + ThreadIndex(), Volume(quads) - 1), quads) *
           Int3{ QuadSize, 1, 1 };
  };
  RawQuad<typename TLanes::Bits> pixels[rounds][TLanes::Count];
#pragma unroll
  for (int round = 0; round < rounds; ++round)
#pragma unroll
    for (int lane = 0; lane < TLanes::Count; ++lane)
    {
      pixels[round][lane] = ToRaw(Quad<typename TLanes::Bits>::LoadClamped(
        input, origin - Block::Halo() + quadOf(round) + Int3{ 0, lane * laneRows }));
    }
#pragma unroll
  for (int round = 0; round < rounds; ++round)
  {
    const Quad<Word> words = lanes.ToWords(pixels[round]);
    Word *           first = table + Block::Slot(quadOf(round));
#pragma unroll
    for (int i = 0; i < QuadSize; ++i)
    {
      if (round * Volume(threads) + ThreadIndex() < Volume(quads))
      {
        first[Block::Slot({ i })] = words.values[i];
      }
    }
  }
  __syncthreads();

  const Int3   offset = unravel(ThreadIndex(), threads) * perThread;
  const Word * own = table + Block::Slot(offset);
  Word         medians[perThread.z][perThread.y][perThread.x];
  TNetwork::template Select<TLanes>(
    [own](int x, int y, int z) { return own[Block::Slot(Block::Halo() + Int3{ x, y, z })]; }, medians);

#pragma unroll
  for (int z = 0; z < perThread.z; ++z)
#pragma unroll
    for (int y = 0; y < perThread.y; ++y)
    {
      StoreWords(lanes, medians[z][y], output, origin + offset + Int3{ 0, y, z }, laneRows);
    }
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
             Lanes(type));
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
