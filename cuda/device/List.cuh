#ifndef cudafilters_List_cuh
#define cudafilters_List_cuh

#include "cuda/device/Items.cuh"

namespace cudafilters::internal
{
/** An array that kernels append to and sort, while only the device knows its size.
 *
 * The host cannot wait for that size, since the caller may be capturing a CUDA graph. So CUB would have to sort the
 * whole capacity. Milliseconds on an H100, against CUB 2.8, for labels from a hash table with room for 2^27:
 *
 * | Labels | Append | DeviceSelect | Sort | DeviceMergeSort of the capacity | The same, after waiting for the size |
 * | ------ | ------ | ------------ | ---- | ------------------------------- | ------------------------------------ |
 * | 10^5   | 0.58   | 1.0          | 0.11 | 17                              | 0.09                                 |
 * | 10^7   | 4.9    | 1.1          | 4.2  | 17                              | 1.3                                  |
 */
template <typename T>
struct List
{
  std::int64_t capacity;
  Wide *       size;
  T *          items;
  T *          spare;

  List(Scratch & scratch, std::int64_t most)
    : capacity(most)
    , size(scratch.Take<Wide>(1))
    , items(scratch.Take<T>(most))
    , spare(scratch.Take<T>(most))
  {}

  Count
  GetCount() const
  {
    return { capacity, size };
  }

  void
  Clear(Stream stream) const
  {
    FillItems(stream, { 1 }, size, Wide{});
  }

  __device__ void
  Append(const T & item) const
  {
    items[atomicAdd(size, Wide{ 1 })] = item;
  }

  /** The buffer that holds the items after Sort, each of whose passes moves them from one buffer to the other. */
  __device__ const T *
  Sorted() const
  {
    bool hasMoved = false;
    for (Wide width = 1; width < *size; width *= 2)
    {
      hasMoved = !hasMoved;
    }
    return hasMoved ? spare : items;
  }
};

/** A merge sort, in which each item looks up its rank in the neighbouring run. No two items may tie. */
template <typename T, typename TPrecedes>
void
Sort(Stream stream, const List<T> & list, const TPrecedes & precedes)
{
  T * from = list.items;
  T * to = list.spare;
  for (std::int64_t width = 1; width < list.capacity; width *= 2, std::swap(from, to))
  {
    ForEachItem(stream, list.GetCount(), [=] __device__(std::int64_t position) {
      const auto size = static_cast<std::int64_t>(*list.size);
      if (width >= size)
      {
        return;
      }
      const T            item = from[position];
      const std::int64_t own = position & -width;
      const std::int64_t other = own ^ width;
      std::int64_t       low = other;
      for (std::int64_t high = std::min(other + width, size); low < high;)
      {
        const std::int64_t middle = (low + high) / 2;
        precedes(from[middle], item) ? low = middle + 1 : high = middle;
      }
      to[std::min(own, other) + (position - own) + (low - other)] = item;
    });
  }
}
} // namespace cudafilters::internal

#endif
