#ifndef cudafilters_HeapFlood_h
#define cudafilters_HeapFlood_h

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace cudafilters::catalog
{
/** The arguments of scikit-image's `watershed_raveled`. Images are flat, have fewer than 2^32 pixels and no NaN, and
 * are padded with pixels that are not open. */
struct HeapFlood
{
  const double *            levels;
  std::vector<std::int64_t> markers;
  std::vector<std::int64_t> neighbors;

  /** A pixel that becomes part of a line is closed. */
  std::int8_t * isOpen;

  void *      labels;
  std::size_t labelBytes;
  bool        drawsLines;

  /** `checkForAbort` may throw. */
  void
  Run(const std::function<void()> & checkForAbort) const;
};
} // namespace cudafilters::catalog

#endif
