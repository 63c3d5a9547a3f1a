#ifndef cudafilters_TileFlood_cuh
#define cudafilters_TileFlood_cuh

#include "cuda/flood/Reconstruction.h"
#include "cuda/flood/Rounds.cuh"

namespace cudafilters::internal
{
/** Where in memory values may go. */
enum class Ways : std::uint8_t
{
  All,
  Forwards,
  Backwards
};

/** Grows the output, to the limit that the first input sets. That limit does not depend on the order of updates. */
class TileFlood
{
public:
  TileFlood(Scratch & scratch, const Extent & size, PixelType type, Morphology operation, Connectivity connectivity);

  void
  Enqueue(const Operands & operands, Ways ways) const;

private:
  Morphology   m_Operation;
  Connectivity m_Connectivity;
  int          m_TilePixels;
  Rounds       m_Rounds;
};
} // namespace cudafilters::internal

#endif
