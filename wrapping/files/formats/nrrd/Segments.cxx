#include "wrapping/files/formats/nrrd/Segments.h"

#include "wrapping/files/formats/TextHeader.h"

#include <sstream>

namespace cudafilters::files
{
namespace
{
/** By layer and value. */
using Bounds = std::map<std::pair<int, double>, Region>;

Bounds
BoundsOfLabels(const AnyImage & volume)
{
  Bounds             bounds;
  const int          layers = volume.format.channels;
  const Extent       size = volume.region.Size();
  const std::int64_t rowLength = size.x * layers;
  VisitPixelType(volume.format.type, [&](auto zero) {
    ForEachIndex({ {}, { layers, size.y, size.z } }, [&](const Index & at) {
      const auto * row = volume.Data<decltype(zero)>() + (at.z * size.y + at.y) * rowLength + at.x;
      for (std::int64_t begin = 0, end = 1; begin < size.x; begin = end++)
      {
        const auto value = row[begin * layers];
        while (end < size.x && row[end * layers] == value)
        {
          ++end;
        }
        if (value > 0)
        {
          Region & region = bounds[{ at.x, value }];
          region = region.JoinedWith({ { begin, at.y, at.z }, { end, at.y + 1, at.z + 1 } });
        }
      }
    });
  });
  return bounds;
}

Region
ParseExtent(const std::string & text)
{
  Region             region;
  std::istringstream numbers(text);
  for (int axis = 0; axis < 3; ++axis)
  {
    numbers >> region.begin[axis] >> region.end[axis];
    ++region.end[axis];
  }
  return region;
}

std::string
ExtentText(const Region & region)
{
  const Triple<double> first = Convert<double>(region.begin);
  const Triple<double> last = Convert<double>(region.end - Extent{ 1, 1, 1 });
  return Join({ first.x, last.x, first.y, last.y, first.z, last.z });
}
} // namespace

KeyValues
GrownSegmentExtents(const KeyValues & keys, const ImageFile & image)
{
  const auto keyOf = [](int segment, const char * name) { return "Segment" + std::to_string(segment) + '_' + name; };
  const auto numberOf = [&](const std::string & key) {
    return keys.count(key) > 0 ? ToNumber(keys.at(key)) : std::nullopt;
  };

  KeyValues    grown;
  const Bounds bounds = keys.count(keyOf(0, "Extent")) > 0 ? BoundsOfLabels(image.VolumeAt(0)) : Bounds();
  for (int segment = 0; keys.count(keyOf(segment, "Extent")) > 0; ++segment)
  {
    // Before segments could share a layer, each had its own, and no value.
    const double                layer = numberOf(keyOf(segment, "Layer")).value_or(segment);
    const std::optional<double> value = numberOf(keyOf(segment, "LabelValue"));
    const Region                stated = ParseExtent(keys.at(keyOf(segment, "Extent")));
    Region                      extent = image.isRegridded ? Region() : stated;
    for (const auto & [label, region] : bounds)
    {
      extent =
        label.first == layer && label.second == value.value_or(label.second) ? extent.JoinedWith(region) : extent;
    }
    if (!(extent == stated))
    {
      grown[keyOf(segment, "Extent")] = ExtentText(extent);
    }
  }
  if (const char * offset = "Segmentation_ReferenceImageExtentOffset"; image.isRegridded && keys.count(offset) > 0)
  {
    grown[offset] = "0 0 0";
  }
  return grown;
}
} // namespace cudafilters::files
