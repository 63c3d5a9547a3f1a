#ifndef cudafilters_Tiles_cuh
#define cudafilters_Tiles_cuh

#include "cuda/device/Pixels.cuh"

namespace cudafilters::internal
{
/** Gives each block one tile of the output. The kernel takes its input, its output, its tiling and then `arguments`. */
template <typename TKernel, typename... TArguments>
void
LaunchOnTiles(TKernel          kernel,
              const Operands & operands,
              const Int3 &     tile,
              int              threads,
              std::size_t      sharedBytes,
              const TArguments &... arguments)
{
  const Tiling tiling(operands.output.region.Size(), tile);
  Launch(kernel,
         { tiling.Blocks(), threads, sharedBytes },
         operands.stream,
         Pixels(operands.input, operands.output),
         Pixels(operands.output),
         tiling,
         arguments...);
}
} // namespace cudafilters::internal

#endif
