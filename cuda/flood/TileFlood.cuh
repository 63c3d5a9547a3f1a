#ifndef cudafilters_TileFlood_cuh
#define cudafilters_TileFlood_cuh

#include "cuda/flood/Reconstruction.h"
#include "cuda/flood/Rounds.cuh"

namespace cudafilters::internal
{
/** Whether values spread to all neighbours, or only to the later or the earlier ones in memory, as in a raster scan. */
enum class ScanDirection : std::uint8_t
{
  All,
  Forwards,
  Backwards
};

/** Reconstructs the output in place, under the mask in the first input. The result does not depend on the order of
 * updates. */
class TileFlood
{
public:
  TileFlood(Scratch & scratch, const Extent & size, PixelType type, Morphology operation, Connectivity connectivity);

  void
  Enqueue(const Operands & operands, ScanDirection scan) const;

private:
  Morphology   m_Operation;
  Connectivity m_Connectivity;
  int          m_TilePixels;
  Rounds       m_Rounds;
};
} // namespace cudafilters::internal

#endif
