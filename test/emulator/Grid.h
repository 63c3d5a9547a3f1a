#ifndef cudafilters_emulator_Grid_h
#define cudafilters_emulator_Grid_h

#include "cuda_runtime.h"

#include <random>

namespace emulator
{
/** The value of fresh memory: neither zero nor an extreme that a maximum or a minimum would hide. */
constexpr int Poison = 0xA5;

/** Runs a kernel to its end. The threads of a block are fibers, which take turns in a random order at barriers,
 * warp functions and atomics, so that a missing barrier changes the result. */
void
RunGrid(const cudaLaunchConfig_t & configuration, const std::function<void()> & thread, std::minstd_rand & random);
} // namespace emulator

#endif
