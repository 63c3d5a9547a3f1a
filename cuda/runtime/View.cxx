#include "cuda/runtime/View.h"

namespace cudafilters::internal
{
void
CopyOnHost(const View & from, const View & to)
{
  const Region common = from.region.CroppedTo(to.region);
  VisitPixelBits(from.format.type, [&](auto zero) {
    for (int channel = 0; channel < from.format.channels; ++channel)
    {
      ForEachIndex(common, [source = from.Channel(channel), target = to.Channel(channel)](const Index & at) {
        std::memcpy(target.AddressOf(at), source.AddressOf(at), sizeof(zero));
      });
    }
  });
}
} // namespace cudafilters::internal
