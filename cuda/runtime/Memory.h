#ifndef cudafilters_Memory_h
#define cudafilters_Memory_h

#include "cuda/runtime/BlockPool.h"

#include <functional>

/** The pools. Allocation needs a DeviceScope; blocks may be released anywhere, at any time. */
namespace cudafilters::internal
{
/** The most that one allocation may ask for: the user's limit, or the size of the card. */
std::size_t
DeviceMemoryBudget();

/** What the card has left, which other programs may take at any moment. Slow. */
std::size_t
FreeDeviceMemory();

/** Waits while other threads' runs use up the budget, and meanwhile calls `whileWaiting`, which may throw.
 * Throws OutOfDeviceMemory. */
Block
AllocateDeviceMemory(std::size_t bytes, const std::function<void()> & whileWaiting = [] {});

/** Frees idle device memory until at most so much is held. Unlike the rest, it needs no DeviceScope. */
void
KeepDeviceMemoryBelow(std::size_t bytes);

/** Host memory for an image: pinned, unless the pinned limit is reached, the driver refuses or the card has a
 * process of its own. */
Block
AllocateImageMemory(std::size_t bytes);

/** Host memory for transfers: pinned, unless very many run at once or the driver refuses. */
Block
AllocateStagingMemory(std::size_t bytes);

/** Whether the range lies in pinned image memory, so that the bus can reach it directly. */
bool
IsPinned(const std::byte * data, std::size_t bytes);
} // namespace cudafilters::internal

#endif
