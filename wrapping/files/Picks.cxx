#include "wrapping/files/Picks.h"

#include "wrapping/files/bytes/Damage.h"

namespace cudafilters::files
{
namespace
{
/** The position of an axis of this kind, or else of one of unknown kind. */
std::optional<std::size_t>
FindAxis(const ImageFile & image, Axis::Kind kind)
{
  for (const Axis::Kind wanted : { kind, Axis::Kind::Other })
  {
    for (std::size_t axis = 0; axis < image.axes.size(); ++axis)
    {
      if (image.axes[axis].kind == wanted && image.axes[axis].size > 1)
      {
        return axis;
      }
    }
  }
  return std::nullopt;
}

std::size_t
SizeAlong(const ImageFile & image, Axis::Kind kind)
{
  const std::optional<std::size_t> axis = FindAxis(image, kind);
  return axis ? image.axes[*axis].size : 1;
}

/** Keeps piece `index` of every `count` pieces of `bytes` each. `image` already describes the result. */
void
KeepPieces(ImageFile & image, std::size_t index, std::size_t count, std::size_t bytes)
{
  image.isPicked = true;
  image.fixedDirections.reset();
  if (const Block all = image.pixels)
  {
    image.Allocate();
    for (std::size_t done = 0, total = image.PixelBytes().size(); done < total; done += bytes)
    {
      std::copy_n(all.get() + done * count + index * bytes, bytes, image.pixels.get() + done);
    }
  }
}

void
PickAlong(ImageFile & image, Axis::Kind kind, std::size_t index)
{
  if (const std::optional<std::size_t> axis = FindAxis(image, kind))
  {
    std::size_t bytes = image.format.Bytes();
    std::for_each_n(image.axes.begin(), *axis, [&](const Axis & faster) { bytes *= faster.size; });
    const std::size_t count = image.axes[*axis].size;
    image.axes.erase(image.axes.begin() + static_cast<int>(*axis));
    KeepPieces(image, index, count, bytes);
  }
}

void
CheckIndex(const std::string & option,
           std::size_t         index,
           std::size_t         count,
           const Picks &       picks,
           const std::string & hint)
{
  Require(index < count || (count == 1 && picks.isOneForAll),
          "--" + option + " " + std::to_string(index) + ": it has " +
            (count == 1 ? "only one" + hint : std::to_string(count) + ", from 0 to " + std::to_string(count - 1)));
}
} // namespace

std::size_t
ChannelCountOf(const ImageFile & image)
{
  return image.format.channels > 1 ? image.format.channels : SizeAlong(image, Axis::Kind::Channel);
}

ImageFile
Picked(ImageFile image, const Picks & picks)
{
  if (picks.time)
  {
    CheckIndex("time",
               *picks.time,
               SizeAlong(image, Axis::Kind::Time),
               picks,
               ChannelCountOf(image) > 1 ? " time point; --channel picks a channel" : " time point");
    PickAlong(image, Axis::Kind::Time, *picks.time);
  }
  if (!picks.channel)
  {
    return image;
  }

  CheckIndex("channel",
             *picks.channel,
             ChannelCountOf(image),
             picks,
             image.VolumeCount() > 1 ? " channel; --time picks a volume of a series" : " channel");
  if (image.format.channels == 1)
  {
    PickAlong(image, Axis::Kind::Channel, *picks.channel);
    return image;
  }
  const int channels = std::exchange(image.format.channels, 1);
  image.pixelKind = itk::IOPixelEnum::SCALAR;
  KeepPieces(image, *picks.channel, channels, image.format.Bytes());
  return image;
}
} // namespace cudafilters::files
