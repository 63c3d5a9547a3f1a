#ifndef cudafilters_HostObjects_h
#define cudafilters_HostObjects_h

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
    Region        box;
  };

  /** Pixels of one object in a row, by their places in memory. */
  struct Run
  {
    std::int64_t  begin;
    std::int64_t  end;
    std::uint64_t label;
    std::size_t   object;
  };

  HostObjects(const AnyImage & image, bool isFullyConnected, bool isByLabel);

  /** In the order of their first pixels. */
  std::vector<Object> objects;
  std::vector<Run>    runs;
};
} // namespace cudafilters::catalog

#endif
