#ifndef cudafilters_Picks_h
#define cudafilters_Picks_h

#include "wrapping/files/ImageFile.h"

namespace cudafilters::files
{
/** The channel and the time point to take from an image, counting from zero. */
struct Picks
{
  std::optional<std::size_t> channel{};
  std::optional<std::size_t> time{};

  /** Whether an image with only one channel or time point gives that for any number, as a mask does. */
  bool isOneForAll = false;
};

/** Those of a pixel, or else along an axis. An axis of unknown kind counts as one of channels and as one of time. */
std::size_t
ChannelCountOf(const ImageFile & image);

/** The image may lack pixels. Throws std::runtime_error if it has no such channel or time point. */
ImageFile
Picked(ImageFile image, const Picks & picks);
} // namespace cudafilters::files

#endif
