#include "cuda/pixel/Rescale.h"

#include "cuda/device/Items.cuh"
#include "cuda/device/Keys.cuh"
#include "cuda/device/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
/** Keys, since CUDA has no atomic minimum of real numbers. */
struct ExtremeKeys
{
  Wide lowest;
  Wide highest;
};

template <typename T>
__host__ __device__ Wide
KeyOfPixel(T pixel)
{
  BitsOf<T> bits;
  std::memcpy(&bits, &pixel, sizeof(bits));
  return KeyMap<BitsOf<T>>(PixelTypeOf<T>()).Encode(bits);
}

template <typename T>
__device__ T
PixelOfKey(Wide key, PixelValue & value)
{
  const BitsOf<T> bits = KeyMap<BitsOf<T>>(PixelTypeOf<T>()).Decode(static_cast<BitsOf<T>>(key));
  T               pixel;
  std::memcpy(&pixel, &bits, sizeof(pixel));
  value.bits = bits;
  return pixel;
}

template <typename T>
__global__ void
__launch_bounds__(ItemThreads) FindExtremes(const T * pixels, std::int64_t count, ExtremeKeys * keys)
{
  T lowest = std::numeric_limits<T>::max();
  T highest = std::numeric_limits<T>::lowest();
#pragma unroll 4
  for (std::int64_t i = GridIndex(); i < count; i += GridThreads())
  {
    const T pixel = pixels[i];
    lowest = pixel < lowest ? pixel : lowest;
    highest = pixel > highest ? pixel : highest;
  }
  ExtremeKeys own{ KeyOfPixel(lowest), KeyOfPixel(highest) };
  for (int distance = WarpSize / 2; distance > 0; distance /= 2)
  {
    own.lowest = std::min(own.lowest, __shfl_xor_sync(~0U, own.lowest, distance));
    own.highest = std::max(own.highest, __shfl_xor_sync(~0U, own.highest, distance));
  }
  if (ThreadIndex() % WarpSize == 0)
  {
    atomicMin(&keys->lowest, own.lowest);
    atomicMax(&keys->highest, own.highest);
  }
}

/** itk::Math::AlmostEquals: within a tenth of epsilon, or within 4 steps of rounding. */
template <typename T>
__device__ bool
AreAlmostEqual(T a, T b)
{
  if constexpr (std::is_floating_point_v<T>)
  {
    const Wide steps = KeyOfPixel(std::max(a, b)) - KeyOfPixel(std::min(a, b));
    return std::fabs(a - b) <= static_cast<T>(0.1 * std::numeric_limits<T>::epsilon()) || steps <= 4;
  }
  else
  {
    return a == b;
  }
}

/** As in ITK, a constant image is scaled as if its range began at zero, which still takes it to `lower`. */
template <typename T>
__global__ void
ChooseRescaling(const ExtremeKeys * keys, double lower, double upper, Rescaling * map)
{
  const T      lowest = PixelOfKey<T>(keys->lowest, map->lowest);
  const T      highest = PixelOfKey<T>(keys->highest, map->highest);
  const bool   isConstant = AreAlmostEqual(lowest, highest);
  const double width = static_cast<double>(highest) - (isConstant ? 0 : static_cast<double>(lowest));
  map->scale = isConstant && AreAlmostEqual(highest, T{}) ? 0 : (upper - lower) / width;
  map->shift = lower - static_cast<double>(lowest) * map->scale;
}

/** ITK casts first, and limits the result afterwards. */
struct MappedPixel
{
  double   value;
  Interval interval;

  template <typename T>
  __device__ T
  To() const
  {
    T lower;
    T upper;
    std::memcpy(&lower, &interval.lower, sizeof(T));
    std::memcpy(&upper, &interval.upper, sizeof(T));
    const T pixel = CastPixel<T>(value);
    return pixel > upper ? upper : pixel < lower ? lower : pixel;
  }
};

template <typename T>
struct Rescaled
{
  Pixels            input;
  const Rescaling * map;
  Interval          interval;

  __device__ MappedPixel
  operator()(const Int3 & at) const
  {
    return { static_cast<double>(input.At<T>(at)) * map->scale + map->shift, interval };
  }
};

template <typename T>
void
EnqueueRescale(const Operands & operands, ExtremeKeys * keys, const Interval & interval)
{
  const auto toDouble = [type = operands.output.format.type](PixelValue value) {
    return VisitPixelType(type, [value](auto zero) { return static_cast<double>(value.As<decltype(zero)>()); });
  };
  const Stream stream = operands.stream;
  const Count  count{ PixelCount(operands.input) };
  const auto * pixels = reinterpret_cast<const T *>(operands.input.data);
  auto * const map = static_cast<Rescaling *>(operands.findings);

  FillItems(stream, { 1 }, keys, ExtremeKeys{ ~Wide{}, 0 });
  Launch(FindExtremes<T>, { count.ResidentBlocks(), ItemThreads }, stream, pixels, count.most, keys);
  Launch(ChooseRescaling<T>, { 1, 1 }, stream, keys, toDouble(interval.lower), toDouble(interval.upper), map);
  LaunchPerPixel<2>(operands.output, stream, Rescaled<T>{ Pixels(operands.input, operands.output), map, interval });
}
} // namespace

Plan
Rescale(const Plan &                           input,
        const Interval &                       interval,
        PixelType                              type,
        std::function<void(const Rescaling &)> onRescaling)
{
  Step step = StepAfter(input);
  step.format.type = type;
  step.findings = { sizeof(Rescaling), [onRescaling = std::move(onRescaling)](const FindingsReader & findings) {
                     onRescaling(findings.Get<Rescaling>());
                   } };
  return GlobalStep(
    step,
    "range and linear map",
    [](Scratch & scratch) { return scratch.Take<ExtremeKeys>(1); },
    [interval](const Operands & operands, ExtremeKeys * keys) {
      VisitPixelType(operands.input.format.type,
                     [&](auto zero) { EnqueueRescale<decltype(zero)>(operands, keys, interval); });
    });
}
} // namespace cudafilters::internal
