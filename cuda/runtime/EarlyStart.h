#ifndef cudafilters_EarlyStart_h
#define cudafilters_EarlyStart_h

#include <cstdint>

namespace cudafilters::internal
{
enum class EarlyStart : std::uint8_t
{
  Driver, ///< Takes nothing on the card.
  Context
};

/** Lets a CardProcess start CUDA now, for filters that are likely to follow. Nobody waits for it until one does, not
 * even at exit. Does nothing in `cpu` mode, without UseCardProcess, or after a start. Failures are left to the filters.
 */
void
StartDeviceEarly(EarlyStart extent);

/** Since the context was asked for. Zero if it was not, and once a filter has taken it over. */
double
SecondsSinceEarlyStart();
} // namespace cudafilters::internal

#endif
