#include "cuda/executor/Streaming.h"

#include <cstring>
#include <memory>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace cudafilters::internal
{
void
StreamBytes(std::byte * to, const std::byte * from, std::size_t bytes)
{
  std::size_t done = 0;
#if defined(__SSE2__) || defined(_M_X64)
  constexpr std::size_t line = 64;
  constexpr std::size_t ahead = 2048; // The processor's own prefetching stops at the end of each page.
  void *                firstLine = to;

  if (std::size_t rest = bytes; bytes >= ahead && std::align(line, line, firstLine, rest) != nullptr)
  {
    std::memcpy(to, from, bytes - rest);
    for (done = bytes - rest; done + line <= bytes; done += line)
    {
      _mm_prefetch(reinterpret_cast<const char *>(from + (done + ahead < bytes ? done + ahead : done)), _MM_HINT_T1);
      for (std::size_t at = done; at < done + line; at += sizeof(__m128i))
      {
        _mm_stream_si128(reinterpret_cast<__m128i *>(to + at),
                         _mm_loadu_si128(reinterpret_cast<const __m128i *>(from + at)));
      }
    }
    _mm_sfence();
  }
#endif
  std::memcpy(to + done, from + done, bytes - done);
}
} // namespace cudafilters::internal
