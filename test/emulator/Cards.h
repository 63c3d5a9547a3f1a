#ifndef cudafilters_emulator_Cards_h
#define cudafilters_emulator_Cards_h

#include <cstddef>

namespace emulator
{
// The limits of the smallest supported card.
constexpr std::size_t  MemoryBytes = std::size_t{ 4 } << 30;
constexpr std::size_t  SharedBytes = std::size_t{ 64 } << 10;
constexpr unsigned int MostThreads = 1024;

/** As CUDA does, takes the first card if the thread has none. */
void
UseCurrentCard();

void
RenewContext();

/** Of the calling thread's card. Returns a status. */
int
FinishAllWork();
} // namespace emulator

#endif
