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

/** Calls Findings::inspect for the steps of a stage. If any step needs that, it first waits for `stream`. */
void
Inspect(const Stage & stage, const Layout & layout, const std::byte * memory, Stream stream, Inspection inspection);
} // namespace cudafilters::internal

#endif
