#include "cuda/device/PerPixel.cuh"
#include "cuda/ndimage/Ndimage.h"

namespace cudafilters::internal
{
namespace
{
/** A block takes a tile with a line for each lane, and each warp a span of those lines. */
constexpr int TapSpan = 8;
constexpr int TapWarps = 8;
constexpr int TapTileLength = TapSpan * TapWarps;
constexpr int TapPitch = WarpSize + 1;

struct Taps
{
  LineWindow window;

  /** The factor of the later of two opposite samples, or zero if they are not joined. */
  double symmetry;

  const double * weights = nullptr;

  /** Sums VCount windows that follow each other. `sampleAt` counts from the first one's start. */
  template <int VCount, typename TSampleAt>
  __device__ void
  Sum(double (&sums)[VCount], TSampleAt sampleAt) const
  {
    const int last = window.size - 1;
    const int first = symmetry != 0 ? last / 2 : last;
    // Both rings hold a sample at its number modulo VCount, so that no register moves.
    double low[VCount]{};
    double high[VCount]{};
#pragma unroll
    for (int i = 0; i < VCount; ++i)
    {
      sums[i] = sampleAt(first + i) * weights[first];
      low[i] = sampleAt(i);
      high[i] = symmetry * sampleAt(last + i);
    }
    symmetry != 0 ? AddTaps<true>(sums, low, high, first, sampleAt) : AddTaps<false>(sums, low, high, first, sampleAt);
  }

  template <bool VJoins, int VCount, typename TSampleAt>
  __device__ void
  AddTaps(double (&sums)[VCount], double (&low)[VCount], double (&high)[VCount], int count, TSampleAt sampleAt) const
  {
#pragma unroll 1
    for (int begin = 0; begin < count; begin += VCount)
    {
#pragma unroll
      for (int turn = 0; turn < VCount; ++turn)
      {
        const int tap = begin + turn;
        if (tap == count)
        {
          return;
        }
        const double weight = weights[tap];
#pragma unroll
        for (int i = 0; i < VCount; ++i)
        {
          const double sample = low[(i + turn) % VCount];
          sums[i] += (VJoins ? sample + high[(i + VCount - turn) % VCount] : sample) * weight;
        }
        low[turn] = sampleAt(tap + VCount);
        high[VCount - 1 - turn] = VJoins ? symmetry * sampleAt(window.size - 2 - tap) : 0;
      }
    }
  }

  /** The input's y for a sample of the window of the output's row `y`, or the input's end where it is the constant. */
  __device__ int
  RowOf(const Pixels & input, int y, int sample) const
  {
    const int place =
      PlaceWithin(window.border, y - window.before + sample - input.begin.y, input.end.y - input.begin.y);
    return place >= 0 ? input.begin.y + place : input.end.y;
  }
};

/** Lines run along y. If they are rows in memory, a warp moves a stretch of one line, and otherwise a pixel of each. */
template <bool VLinesAreRows>
__global__ void
__launch_bounds__(TapWarps * WarpSize, 3) TapsKernel(Pixels input, Pixels output, Tiling tiling, Taps taps)
{
  constexpr int  together = 4;
  const Int3     origin = tiling.Origin();
  const int      lane = ThreadIndex() % WarpSize;
  const int      warp = ThreadIndex() / WarpSize;
  const int      length = std::min(+TapTileLength, output.end.y - origin.y);
  const int      samples = length + taps.window.size - 1;
  double * const tile = SharedMemory<double>();

  // The place in the tile of the i-th pixel that this thread moves, in a turn that begins at this sample.
  constexpr int turn = WarpSize;
  const auto    moved = [&](int begin, int i) {
    return VLinesAreRows ? Int3{ warp + i * TapWarps, begin + lane } : Int3{ lane, begin + warp + i * TapWarps };
  };

#pragma unroll 1
  for (int begin = 0; begin < samples; begin += turn)
  {
    std::int64_t offsets[together];
    double       values[together];
#pragma unroll
    for (int i = 0; i < together; ++i)
    {
      const Int3 place = moved(begin, i);
      const Int3 at{ origin.x + place.x, taps.RowOf(input, origin.y, std::min(place.y, samples - 1)), origin.z };
      offsets[i] = at.x < output.end.x && at.y < input.end.y ? input.OffsetOf(at) : -1;
    }
    VisitPixelType(input.type, [&](auto zero) {
      const auto * pixels = reinterpret_cast<const decltype(zero) *>(input.data);
#pragma unroll
      for (int i = 0; i < together; ++i)
        values[i] = static_cast<double>(pixels[std::max<std::int64_t>(offsets[i], 0)]);
    });
#pragma unroll
    for (int i = 0; i < together; ++i)
    {
      if (const Int3 place = moved(begin, i); place.y < samples)
      {
        tile[place.y * TapPitch + place.x] = offsets[i] >= 0 ? values[i] : taps.window.constant;
      }
    }
  }
  __syncthreads();

  double         sums[TapSpan]{};
  double * const own = tile + warp * TapSpan * TapPitch + lane;
  if (warp * TapSpan < length)
  {
    taps.Sum(sums, [own](int sample) { return own[sample * TapPitch]; });
  }
  const auto stored = [&](int i) {
    return VLinesAreRows ? moved(i / together * turn, i % together) : Int3{ lane, warp * TapSpan + i };
  };
  if constexpr (VLinesAreRows)
  {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TapSpan; ++i)
    {
      own[i * TapPitch] = sums[i];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TapSpan; ++i)
    {
      sums[i] = tile[stored(i).y * TapPitch + stored(i).x];
    }
  }
  VisitPixelType(output.type, [&](auto zero) {
#pragma unroll
    for (int i = 0; i < TapSpan; ++i)
      if (const Int3 at = origin + stored(i); at.x < output.end.x && at.y < output.end.y)
        output.At<decltype(zero)>(at) = CastPixel<decltype(zero)>(sums[i]);
  });
}

/** For a window that shared memory cannot hold. */
struct TapsAt
{
  Pixels input;
  Taps   taps;

  __device__ double
  operator()(const Int3 & at) const
  {
    double sum[1];
    taps.Sum(sum, [&](int sample) {
      const int  y = taps.RowOf(input, at.y, sample);
      const auto read = [&](auto zero) { return static_cast<double>(input.At<decltype(zero)>({ at.x, y, at.z })); };
      return y < input.end.y ? VisitPixelType(input.type, read) : taps.window.constant;
    });
    return sum[0];
  }
};

/** SciPy lets the weights differ by an epsilon, and then uses the earlier of each pair. */
double
SymmetryOf(const std::vector<double> & weights)
{
  for (const double sign : { 1, -1 })
  {
    const auto isOpposite = [sign](double a, double b) {
      return !(std::fabs(b - sign * a) > std::numeric_limits<double>::epsilon());
    };
    const auto middle = weights.begin() + static_cast<std::ptrdiff_t>(weights.size() / 2);
    if (weights.size() % 2 == 1 && std::equal(weights.begin(), middle, weights.rbegin(), isOpposite))
    {
      return sign;
    }
  }
  return 0;
}
} // namespace

Plan
CorrelateLine(const Plan & input, const LineWindow & window, const std::vector<double> & weights, PixelType type)
{
  const int          axis = window.axis;
  const std::int64_t reach =
    window.border == Border::Kind::Periodic ? WholeLine : std::max(window.before, window.size - 1 - window.before);
  Step step = StepAfter(input, SwapAxes(Extent{ 0, reach, 0 }, 1, axis));
  step.format.type = type;
  step.doubleOperations = 2.0 * window.size;
  step.prepare = [=, given = Taps{ window, SymmetryOf(weights) }](const DeviceLimits & limits) {
    const std::size_t bytes = sizeof(double) * TapPitch * (TapTileLength + window.size - 1);
    const bool        fits = bytes <= limits.sharedMemoryPerBlock;
    Launcher launcher{ fits ? "joined taps" : "joined taps, pixel by pixel", 40.0 + (fits ? 4 : 40) * window.size };
    launcher.block = SwapAxes(Extent{ WarpSize, TapTileLength, 1 }, 1, axis);
    launcher.granule = SwapAxes(Extent{ WarpSize, TapTileLength / 2, 1 }, 1, axis);
    launcher.SetTable(weights);
    launcher.enqueue = [=](const Operands & untransposed) {
      const Operands operands = untransposed.Transposed(1, axis);
      const Pixels   pixels(operands.input, operands.output);
      const Taps     taps{ window, given.symmetry, InTable<double>(operands, 0) };
      if (!fits)
      {
        LaunchPerPixel<1>(operands.output, operands.stream, TapsAt{ pixels, taps });
        return;
      }
      const Tiling tiling(operands.output.region.Size(), { WarpSize, TapTileLength, 1 });
      Launch(axis == 0 ? TapsKernel<true> : TapsKernel<false>,
             { tiling.Blocks(), TapWarps * WarpSize, bytes },
             operands.stream,
             pixels,
             Pixels(operands.output),
             tiling,
             taps);
    };
    return launcher;
  };
  return ToPlan(step);
}
} // namespace cudafilters::internal
