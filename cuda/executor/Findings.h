#ifndef cudafilters_Findings_h
#define cudafilters_Findings_h

#include "cuda/plan/Stage.h"

namespace cudafilters::internal
{
enum class Inspection : std::uint8_t
{
  All,
  Refusals ///< Only of the steps that may refuse their pixels.
};

/** Hands the steps of a stage their findings. If any wants them, that waits for `stream`, in which they ran. */
void
Inspect(const Stage & stage, const Layout & layout, const std::byte * memory, Stream stream, Inspection inspection);
} // namespace cudafilters::internal

#endif
