#ifndef cudafilters_Streaming_h
#define cudafilters_Streaming_h

#include <cstddef>

namespace cudafilters::internal
{
/** Like memcpy, for bytes that this core will not use again. It neither reads the target first nor leaves it in the
 * core's cache, from which the bus would have to fetch it. */
void
StreamBytes(std::byte * to, const std::byte * from, std::size_t bytes);
} // namespace cudafilters::internal

#endif
