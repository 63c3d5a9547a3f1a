#ifndef cudafilters_HostObjects_h
#define cudafilters_HostObjects_h

#include "cuda/labels/Labels.h"
#include "wrapping/catalog/AnyImage.h"

namespace cudafilters::catalog
{
/** The objects of an image of integers in host memory, found for all labels in one pass. */
struct HostObjects
{
  struct Object
  {
    /** The bits of its pixels, or 1 if all labels count as one. */
    std::uint64_t label;
    std::uint64_t size;
  };

  /** Pixels of one object in a row, by their places in memory. */
  struct Run
  {
    std::int64_t  begin;
    std::int64_t  end;
    std::uint64_t label;
    std::size_t   object;
  };

  HostObjects(const AnyImage & image, bool isFullyConnected, Grouping grouping);

  /** Calls `visit` with the numbers of every two runs that touch. */
  void
  ForEachContact(const std::function<void(std::size_t, std::size_t)> & visit) const;

  /** Sets each run's pixels to the low bits of `valueOf` that run, if that gives any. */
  template <typename TValueOf>
  void
  Paint(const AnyImage & output, TValueOf valueOf) const
  {
    VisitPixelBits(output.format.type, [&](auto zero) {
      auto * pixels = output.Data<decltype(zero)>();
      for (const Run & run : runs)
      {
        if (const std::optional<std::uint64_t> value = valueOf(run))
        {
          std::fill(pixels + run.begin, pixels + run.end, static_cast<decltype(zero)>(*value));
        }
      }
    });
  }

  /** In the order of their first pixels. */
  std::vector<Object> objects;
  std::vector<Run>    runs;

private:
  Extent m_Size;
  bool   m_IsFullyConnected;

  /** The number of each row's first run, and then that of all runs. */
  std::vector<std::size_t> m_FirstOfRow;
};
} // namespace cudafilters::catalog

#endif
