#ifndef cudafilters_Tuning_h
#define cudafilters_Tuning_h

#include <cstddef>

namespace cudafilters::internal
{
/** The executor's sizes. Results never depend on them: tests shrink them so that small images
 * take the paths of large ones. */
struct Tuning
{
  /** One transfer. Much smaller ones spend their time in the driver; larger ones delay the first band. */
  std::size_t chunkBytes = std::size_t{ 2 } << 20;

  /** The least output worth a launch. The last band's download overlaps nothing, so it stays small. */
  std::size_t bandBytes = std::size_t{ 2 } << 20;

  /** The most work in one launch for each multiprocessor: some tens of milliseconds. */
  double launchInstructions = 1.5e9;

  /** When not zero, stands in for the card's own limit. */
  std::size_t sharedMemoryPerBlock = 0;
};

/** Change it only while no filter runs. */
Tuning &
GlobalTuning();
} // namespace cudafilters::internal

#endif
