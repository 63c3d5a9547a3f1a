#ifndef cudafilters_Columns_cuh
#define cudafilters_Columns_cuh

#include "cuda/device/Items.cuh"
#include "cuda/device/Lines.cuh"
#include "cuda/ndimage/Ndimage.h"

/** For recurrences that read a line in several places at once. A thread walks a whole column, and an image whose lines
 * are rows is transposed first. */
namespace cudafilters::internal
{
/** One thread's line, which runs along y in both views. Positions count from the input's first pixel. */
struct Column
{
  Pixels       input;
  Pixels       output;
  Int3         start;
  int          length;
  std::int64_t number;
  std::int64_t count;

  template <typename T>
  __device__ T
  Load(int position) const
  {
    return (&input.At<T>(start))[position * input.stride.y];
  }

  /** A tile may want only a part of the line. */
  template <typename T>
  __device__ void
  Store(int position, T value) const
  {
    if (const int y = start.y + position; 0 <= y && y < output.end.y)
    {
      (&output.At<T>({ start.x, 0, start.z }))[y * output.stride.y] = value;
    }
  }

  /** In scratch memory that has a value for each pixel of the lines. */
  template <typename T>
  __device__ T &
  Kept(T * scratch, int position) const
  {
    return scratch[position * count + number];
  }
};

/** Calls `use(i, load(i))` for each i below `count` in turn, with several loads in flight. */
template <int VBatch = 8, typename TLoad, typename TUse>
__device__ void
WalkInBatches(int count, TLoad load, TUse use)
{
#pragma unroll 1
  for (int first = 0; first < count; first += VBatch)
  {
    decltype(load(0)) values[VBatch];
#pragma unroll
    for (int i = 0; i < VBatch; ++i)
    {
      values[i] = load(std::min(first + i, count - 1));
    }
#pragma unroll
    for (int i = 0; i < VBatch; ++i)
    {
      if (first + i < count)
      {
        use(first + i, values[i]);
      }
    }
  }
}

template <typename TWalk>
__global__ void __launch_bounds__(2 * WarpSize) ColumnsKernel(Pixels input, Pixels output, void * scratch, TWalk walk)
{
  const std::int64_t number = GridIndex();
  const std::int64_t count = std::int64_t{ output.end.x } * output.end.z;
  if (number < count)
  {
    const Int3 start{ static_cast<int>(number % output.end.x), input.begin.y, static_cast<int>(number / output.end.x) };
    walk(Column{ input, output, start, input.end.y - input.begin.y, number, count }, scratch);
  }
}

/** `operands` are transposed so that the lines run along y. */
template <typename TWalk>
void
WalkColumns(const Operands & operands, const TWalk & walk)
{
  constexpr int threads = 2 * WarpSize;
  const Extent  size = operands.output.region.Size();
  Launch(ColumnsKernel<TWalk>,
         { DivideUp<std::int64_t>(size.x * size.z, threads), threads },
         operands.stream,
         Pixels(operands.input, operands.output),
         Pixels(operands.output),
         operands.scratch,
         walk);
}

/** Exchanges x and y. */
inline Plan
Transposed(const Plan & image)
{
  const Region domain{ SwapAxes(image->domain.begin, 0, 1), SwapAxes(image->domain.end, 0, 1) };
  return PermuteAxes(image, { 1, 0, 2 }, { domain });
}

/** A step that calls WalkColumns in `enqueue`, and keeps `keptBytes` of scratch for each pixel. */
inline Plan
ColumnStep(const Plan & input, int axis, PixelType type, const Launcher & given, std::size_t keptBytes)
{
  if (axis == 0)
  {
    return Transposed(ColumnStep(Transposed(input), 1, type, given, keptBytes));
  }
  Launcher launcher = given;
  launcher.enqueue = [axis, enqueue = given.enqueue](const Operands & operands) {
    enqueue(operands.Transposed(1, axis));
  };
  launcher.scratchBytes = [=, length = input->domain.Size()[axis]](Extent size) {
    size[axis] = length;
    return keptBytes * Volume(size);
  };
  return LineStep(input, axis, type, [launcher](const DeviceLimits &) { return launcher; });
}
} // namespace cudafilters::internal

#endif
