#ifndef cudafilters_Items_cuh
#define cudafilters_Items_cuh

#include "cuda/device/Pixels.cuh"

/** Helpers for global steps. Their images are whole and contiguous, so their kernels loop over flat arrays of items. */
namespace cudafilters::internal
{
/** The type that CUDA's atomics have for 64 bits. */
using Wide = unsigned long long;

constexpr int ItemThreads = 256;

/** A number of items. If an earlier kernel finds it, the host knows only how large it can be. */
struct Count
{
  std::int64_t most;
  const Wide * found = nullptr;

  __device__ std::int64_t
  Get() const
  {
    return found != nullptr ? static_cast<std::int64_t>(*found) : most;
  }

  /** The blocks for a grid-stride loop: no more than the card can run at once. */
  std::int64_t
  ResidentBlocks(std::int64_t itemsPerBlock = ItemThreads) const
  {
    return std::clamp<std::int64_t>(DivideUp(most, itemsPerBlock), 1, 8 * GetDeviceLimits().multiprocessors);
  }

  std::int64_t
  Blocks(std::int64_t itemsPerBlock = ItemThreads) const
  {
    return found != nullptr ? ResidentBlocks(itemsPerBlock)
                            : std::clamp<std::int64_t>(DivideUp(most, itemsPerBlock), 1, 1 << 20);
  }
};

__device__ inline std::int64_t
GridIndex()
{
  return std::int64_t{ blockIdx.x } * blockDim.x + threadIdx.x;
}

__device__ inline std::int64_t
GridThreads()
{
  return std::int64_t{ gridDim.x } * blockDim.x;
}

template <typename TBody>
__global__ void
__launch_bounds__(ItemThreads) ItemsKernel(Count count, TBody body)
{
  for (std::int64_t item = GridIndex(), end = count.Get(); item < end; item += GridThreads())
  {
    body(item);
  }
}

/** Calls `body(item)` on the device, in any order. */
template <typename TBody>
void
ForEachItem(Stream stream, const Count & count, const TBody & body)
{
  Launch(ItemsKernel<TBody>, { count.Blocks(), ItemThreads }, stream, count, body);
}

template <typename T>
void
FillItems(Stream stream, const Count & count, T * items, T value)
{
  ForEachItem(stream, count, [=] __device__(std::int64_t item) { items[item] = value; });
}

constexpr Int3 PixelTile{ WarpSize, ItemThreads / WarpSize, 1 };

template <typename TBody>
__global__ void
__launch_bounds__(ItemThreads) PixelsKernel(Int3 size, Tiling tiling, TBody body)
{
  if (const Int3 at = tiling.Origin() + Int3{ ThreadIndex() % WarpSize, ThreadIndex() / WarpSize };
      at.x < size.x && at.y < size.y)
  {
    body(at);
  }
}

/** Calls `body(at)` on the device for each pixel of a box, in any order. Neighbours share a block. */
template <typename TBody>
void
ForEachPixel(Stream stream, const Extent & size, const TBody & body)
{
  const Tiling tiling(size, PixelTile);
  Launch(PixelsKernel<TBody>, { tiling.Blocks(), ItemThreads }, stream, Convert<int>(size), tiling, body);
}

/** An atomic maximum. Most values change nothing, and then need no atomic. */
template <typename T>
__device__ void
RaiseTo(T * most, T value)
{
  if (value > *static_cast<volatile T *>(most))
  {
    atomicMax(most, value);
  }
}

/** Waits for the stream, as does the next. */
template <typename T>
T
Fetch(Stream stream, const T * onDevice)
{
  T value;
  CopyToHostAndWait(&value, onDevice, sizeof(T), stream);
  return value;
}

template <typename T>
std::vector<T>
Fetch(Stream stream, const T * onDevice, std::size_t count)
{
  std::vector<T> values(count);
  if (count > 0)
  {
    CopyToHostAndWait(values.data(), onDevice, count * sizeof(T), stream);
  }
  return values;
}

template <typename T>
void
Send(Stream stream, const std::vector<T> & values, T * onDevice)
{
  if (!values.empty())
  {
    EnqueueCopy(onDevice, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice, stream);
  }
}

/** Throws if the caller wants to abort. */
inline void
Report(const Operands & operands)
{
  if (operands.supervisor != nullptr)
  {
    operands.supervisor->report();
  }
}

inline std::int64_t
PixelCount(const View & image)
{
  return Volume(image.region.Size());
}

/** Sets each output pixel to `valueAt(i)`, where i is the pixel's index in memory order. */
template <typename T, typename TValueAt>
void
MakePixels(Stream stream, const View & output, const TValueAt & valueAt)
{
  T * const          pixels = reinterpret_cast<T *>(output.data);
  const std::int64_t count = PixelCount(output);
  const bool         isAligned = reinterpret_cast<std::uintptr_t>(pixels) % alignof(Quad<T>) == 0;
  ForEachItem(stream, { DivideUp<std::int64_t>(count, QuadSize) }, [=] __device__(std::int64_t item) {
    const std::int64_t first = item * QuadSize;
    if (isAligned && first + QuadSize <= count)
    {
      Quad<T> quad;
#pragma unroll
      for (int i = 0; i < QuadSize; ++i)
      {
        quad.values[i] = static_cast<T>(valueAt(first + i));
      }
      *reinterpret_cast<Quad<T> *>(pixels + first) = quad;
      return;
    }
#pragma unroll 1
    for (std::int64_t pixel = first; pixel < std::min(first + QuadSize, count); ++pixel)
    {
      pixels[pixel] = static_cast<T>(valueAt(pixel));
    }
  });
}

/** Hands out the parts of a step's scratch memory. Without memory, it only adds up their sizes. */
class Scratch
{
public:
  explicit Scratch(void * memory = nullptr)
    : m_Memory(static_cast<std::byte *>(memory))
  {}

  template <typename T>
  T *
  Take(std::int64_t count)
  {
    std::byte * part = m_Memory != nullptr ? m_Memory + m_Bytes : nullptr;
    m_Bytes += RoundUp<std::size_t>(count * sizeof(T), 256);
    return reinterpret_cast<T *>(part);
  }

  std::size_t
  Bytes() const
  {
    return m_Bytes;
  }

private:
  std::byte * m_Memory;
  std::size_t m_Bytes = 0;
};

/** For a step that takes whole images. `carve(scratch)` takes the step's arrays from a Scratch and returns them, and
 * `enqueue(operands, arrays)` launches its kernels. `carve` is also called without memory, to find the size. */
template <typename TCarve, typename TEnqueue>
Launcher
GlobalLauncher(const char * algorithm, const TCarve & carve, const TEnqueue & enqueue)
{
  constexpr double cost = 200;
  Launcher         launcher{ algorithm, cost };
  launcher.enqueue = [=](const Operands & operands) {
    Scratch scratch(operands.scratch);
    enqueue(operands, carve(scratch));
  };
  launcher.scratchBytes = [=](const Extent &) {
    Scratch scratch;
    carve(scratch);
    return scratch.Bytes();
  };
  return launcher;
}

/** Completes a global step whose inputs all cover its own pixels, with a GlobalLauncher. */
template <typename TCarve, typename TEnqueue>
Plan
GlobalStep(Step                   step,
           const char *           algorithm,
           const TCarve &         carve,
           const TEnqueue &       enqueue,
           std::vector<std::byte> table = {})
{
  Launcher launcher = GlobalLauncher(algorithm, carve, enqueue);
  launcher.table = std::move(table);

  for (const Plan & input : step.inputs)
  {
    if (!(input->domain == step.domain))
    {
      throw GpuUnavailable("the inputs cover different pixels");
    }
    step.format.channels = std::max(step.format.channels, input->format.channels);
  }
  step.scope = Scope::Global;
  return ToPlan(std::move(step), launcher);
}

/** Calls `visit` with a zero of a type that can number and count the pixels of an image. */
template <typename TVisit>
Plan
VisitIndexType(const Plan & image, TVisit visit)
{
  return Volume(image->domain.Size()) < GlobalTuning().narrowIndexLimit ? visit(0U) : visit(Wide{});
}
} // namespace cudafilters::internal

#endif
