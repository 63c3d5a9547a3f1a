#include "cuda/core/Tuning.h"

namespace cudafilters::internal
{
Tuning &
GlobalTuning()
{
  static Tuning tuning;
  return tuning;
}
} // namespace cudafilters::internal
