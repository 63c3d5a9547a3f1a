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

std::string
KeyOf(std::size_t segment, const char * name)
{
  return "Segment" + std::to_string(segment) + '_' + name;
}
} // namespace

std::vector<Header::Segment>
SegmentsIn(const KeyValues & keys)
{
  std::vector<Header::Segment> segments;
  const auto                   textOf = [&](const char * name) {
    const auto found = keys.find(KeyOf(segments.size(), name));
    return found != keys.end() ? found->second : "";
  };
  while (!(textOf("ID") + textOf("Name") + textOf("Extent")).empty())
  {
    // Before segments could share a layer, each had its own, and no value.
    const double layer = ToNumber(textOf("Layer")).value_or(segments.size());
    segments.push_back(
      { static_cast<int>(std::clamp(layer, 0.0, 1e9)), ToNumber(textOf("LabelValue")), textOf("Name") });
  }
  return segments;
}

KeyValues
GrownSegmentExtents(const KeyValues & keys, const ImageFile & image)
{
  const std::vector<Header::Segment> segments = SegmentsIn(keys);

  KeyValues    grown;
  const Bounds bounds = keys.count(KeyOf(0, "Extent")) > 0 ? BoundsOfLabels(image.VolumeAt(0)) : Bounds();
  for (std::size_t segment = 0; segment < segments.size() && keys.count(KeyOf(segment, "Extent")) > 0; ++segment)
  {
    const auto & [layer, value, name] = segments[segment];
    const Region stated = ParseExtent(keys.at(KeyOf(segment, "Extent")));
    Region       extent = image.isRegridded ? Region() : stated;
    for (const auto & [label, region] : bounds)
    {
      extent =
        label.first == layer && label.second == value.value_or(label.second) ? extent.JoinedWith(region) : extent;
    }
    if (!(extent == stated))
    {
      grown[KeyOf(segment, "Extent")] = ExtentText(extent);
    }
  }
  if (const char * offset = "Segmentation_ReferenceImageExtentOffset"; image.isRegridded && keys.count(offset) > 0)
  {
    grown[offset] = "0 0 0";
  }
  return grown;
}
} // namespace cudafilters::files
