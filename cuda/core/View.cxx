#include "cuda/core/View.h"

namespace cudafilters::internal
{
void
CopyOnHost(const View & from, const View & to)
{
  const Region common = from.region.CroppedTo(to.region);
  const auto   hasDenseRows = [](const View & view) {
    return view.stride.x == view.format.channels && (view.format.channels == 1 || view.channelStride == 1);
  };
  if (hasDenseRows(from) && hasDenseRows(to) && !common.IsEmpty())
  {
    ForEachIndex({ common.begin, { common.begin.x + 1, common.end.y, common.end.z } }, [&](const Index & at) {
      std::memmove(to.AddressOf(at), from.AddressOf(at), common.Size().x * from.format.Bytes());
    });
    return;
  }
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
