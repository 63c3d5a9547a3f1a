#ifndef cudafilters_ResidentRun_h
#define cudafilters_ResidentRun_h

#include "cuda/runtime/Stage.h"

namespace cudafilters::internal
{
/** Runs a plan on a whole image that lies on the device, in the caller's memory and stream.
 * Nothing here waits for the device, and the stream may be capturing a graph. All members need a DeviceScope. */
class ResidentRun
{
public:
  explicit ResidentRun(const Plan & plan);

  /** The device memory needed besides the input and the output, aligned to Stage::Alignment. */
  std::size_t
  ScratchBytes() const;

  /** Puts the constants into `scratch`, for any number of Enqueues. */
  void
  Prepare(std::byte * scratch, Stream stream) const;

  /** Both images are dense, with interleaved channels. */
  void
  Enqueue(const void * input, void * output, std::byte * scratch, Stream stream) const;

  std::string
  Algorithms() const;

private:
  Stage m_Stage;
};
} // namespace cudafilters::internal

#endif
