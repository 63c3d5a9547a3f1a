// Each thread sorts its own window in registers.
#include "cuda/device/Keys.cuh"
#include "cuda/device/PerPixel.cuh"
#include "cuda/rank/Selection.h"

#include <utility>

namespace cudafilters::internal
{
namespace
{
/** Batcher's merge exchange; see Knuth, "The art of computer programming", algorithm 5.2.2 M. */
template <int VSize>
struct MergeExchange
{
  int count = 0;
  int lower[8 * VSize]{};
  int upper[8 * VSize]{};

  constexpr MergeExchange()
  {
    int top = 1;
    while (2 * top < VSize)
    {
      top *= 2;
    }
    for (int p = top; p > 0; p /= 2)
    {
      for (int q = top, r = 0, distance = p; distance > 0; distance = q - p, q /= 2, r = p)
      {
        for (int i = 0; i + distance < VSize; ++i)
        {
          if ((i & p) == r)
          {
            lower[count] = i;
            upper[count++] = i + distance;
          }
        }
      }
    }
  }
};

template <int VSize>
constexpr MergeExchange<VSize> Exchanges{};

template <int VLower, int VUpper, typename TKey>
__device__ void
Exchange(TKey * keys)
{
  const TKey least = std::min(keys[VLower], keys[VUpper]);
  keys[VUpper] = std::max(keys[VLower], keys[VUpper]);
  keys[VLower] = least;
}

template <int VSize, typename TKey, int... VSteps>
__device__ void
SortInRegisters(TKey * keys, std::integer_sequence<int, VSteps...> /*steps*/)
{
  (Exchange<Exchanges<VSize>.lower[VSteps], Exchanges<VSize>.upper[VSteps]>(keys), ...);
}

/** TKey is as wide as the pixels, or else 32 bits. The places that hold no sample get the highest key. */
template <typename TKey, int VSize>
struct SortWindow
{
  Pixels       input;
  Int3         radius;
  int          count;
  const Int3 * members;
  Choice       choice;
  std::int64_t offsets[VSize]{};

  template <typename TBits>
  __device__ void
  Load(const Int3 & at, std::uint64_t present, TKey * keys) const
  {
    const KeyMap<TBits> map(input.type);
    const TBits *       center = &input.At<TBits>(at);
#pragma unroll
    for (int i = 0; i < VSize; ++i)
    {
      keys[i] = (present >> i & 1) != 0 ? TKey{ map.Encode(center[offsets[i]]) } : ~TKey{};
    }
  }

  __device__ TKey
  operator()(const Int3 & at) const
  {
    std::uint64_t present = (std::uint64_t{ 1 } << count) - 1;
    int           samples = count;
    if (!input.Has(at - radius) || !input.Has(at + radius))
    {
#pragma unroll 1
      for (int i = 0; i < count; ++i)
      {
        const int isAbsent = input.Has(at + members[i]) ? 0 : 1;
        present ^= static_cast<std::uint64_t>(isAbsent) << i;
        samples -= isAbsent;
      }
    }

    TKey              keys[VSize];
    const std::size_t bytes = sizeof(TKey) == 8 ? 8 : SizeOf(input.type);
    bytes == 1   ? Load<std::uint8_t>(at, present, keys)
    : bytes == 2 ? Load<std::uint16_t>(at, present, keys)
                 : Load<TKey>(at, present, keys);
    SortInRegisters<VSize>(keys, std::make_integer_sequence<int, Exchanges<VSize>.count>());

    const auto position = static_cast<int>(choice.PositionAmong(samples));
    TKey       key = keys[0];
#pragma unroll
    for (int i = 1; i < VSize; ++i)
    {
      key = i == position ? keys[i] : key;
    }
    return bytes == 1   ? KeyMap<std::uint8_t>(input.type).Decode(key)
           : bytes == 2 ? KeyMap<std::uint16_t>(input.type).Decode(key)
                        : KeyMap<TKey>(input.type).Decode(key);
  }
};

template <typename TKey, int VSize>
Launcher
PrepareWindowOf(const Selection & selection)
{
  std::vector<Int3> members;
  for (const Run & run : selection.element.RunsAlong(0))
  {
    for (int x = 0; x < run.length; ++x)
    {
      members.push_back(run.first + Int3{ x });
    }
  }
  Launcher launcher{ "sorted window",
                     8.0 * VSize + (sizeof(TKey) == 8 ? 6 : 2) * Exchanges<VSize>.count,
                     { 1, PerPixelRows, 1 } };
  launcher.SetTable(members);
  launcher.enqueue =
    [members, radius = Convert<int>(selection.element.Radius()), choice = selection.choice](const Operands & operands) {
      SortWindow<TKey, VSize> sort{ Pixels(operands.input, operands.output),
                                    radius,
                                    static_cast<int>(members.size()),
                                    InTable<Int3>(operands, 0),
                                    choice };
      std::transform(members.begin(), members.end(), sort.offsets, [&](const Int3 & member) {
        return sort.input.OffsetOf(sort.input.begin + member);
      });
      LaunchPerPixel<1>(AsBits(operands.output), operands.stream, sort);
    };
  return launcher;
}

/** The sizes hold the usual crosses, disks and balls without much to spare. */
template <typename TKey>
Launcher
PrepareWindowAs(const Selection & selection)
{
  const std::int64_t count = selection.element.Count();
  return count <= 9    ? PrepareWindowOf<TKey, 9>(selection)
         : count <= 21 ? PrepareWindowOf<TKey, 21>(selection)
                       : PrepareWindowOf<TKey, 33>(selection);
}
} // namespace

std::optional<Launcher>
PrepareSortedWindow(const Selection & selection)
{
  if (!selection.choice.cropped || selection.element.Count() > 33)
  {
    return std::nullopt;
  }
  return SizeOf(selection.type) == 8 ? PrepareWindowAs<std::uint64_t>(selection)
                                     : PrepareWindowAs<std::uint32_t>(selection);
}
} // namespace cudafilters::internal
