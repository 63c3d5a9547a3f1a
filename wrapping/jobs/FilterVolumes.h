#ifndef cudafilters_FilterVolumes_h
#define cudafilters_FilterVolumes_h

#include "wrapping/catalog/Run.h"
#include "wrapping/jobs/FileRecipe.h"

namespace cudafilters::jobs
{
/** What is reported about one file, over all its volumes. */
struct Totals
{
  RunReport       lastRun;
  Clock::duration time{};

  /** Only with --verify: the time of ITK's run, and the pixels in which its result differs. */
  Clock::duration itkTime{};
  std::int64_t    differences = 0;

  /** Such as "threshold: 117", for each volume in turn. */
  std::vector<std::string> measures;

  /** The warnings from reading and writing the files. */
  std::vector<std::string> warnings;
};

/** Such as "median ran on gpu (selection network) in 3.2 ms". */
std::string
DescribeRun(const Request & request, const Totals & totals);

/** Filters every volume of a file. If `mayReplace`, the results of a series may overwrite the input's pixels. */
ImageFile
FilterVolumes(FileRecipe &      filters,
              const ImageFile & input,
              bool              mayReplace,
              const Progress &  progress,
              Totals &          totals);

/** Filters volume number `volume`, or a slab of it, which is then treated as a whole image. */
AnyImage
FilterVolume(FileRecipe &     filters,
             const AnyImage & input,
             std::size_t      volume,
             const Progress & progress,
             Totals &         totals);
} // namespace cudafilters::jobs

#endif
