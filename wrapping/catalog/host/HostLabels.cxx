#include "wrapping/catalog/host/HostLabels.h"

#include "itkMultiThreaderBase.h"

#include <map>

namespace cudafilters::catalog
{
namespace
{
/** Calls `visit(group, firstPixel, length)` for each run. Groups are shared out among ITK's threads. */
template <typename TVisit>
void
ForEachRun(const LabelObjects & objects, const TVisit & visit)
{
  const auto visitGroup = [&](std::size_t number) {
    const LabelGroup & group = objects.groups[number];
    for (std::size_t run = group.firstRun; run < std::size_t{ group.firstRun } + group.runs; ++run)
    {
      visit(number, objects.runs.firstPixels[run], objects.runs.pixelsBefore[run + 1] - objects.runs.pixelsBefore[run]);
    }
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, objects.groups.size(), visitGroup, nullptr);
}
} // namespace

LabelObjects
GroupOnHost(const AnyImage & labels)
{
  const Extent size = labels.region.Size();
  if (Volume(size) > std::numeric_limits<std::uint32_t>::max())
  {
    throw std::invalid_argument("the image has 2^32 pixels or more; measure it in chunks, from a Zarr store");
  }

  LabelObjects objects{ labels.GetGrid(), {}, { {}, { 0 } } };
  VisitPixelType(labels.format.type, [&](auto zero) {
    using T = decltype(zero);
    const T *                                                         pixels = labels.Data<T>();
    std::map<T, std::vector<std::pair<std::uint32_t, std::uint32_t>>> runsOf;
    for (const T * row = pixels; row != pixels + Volume(size); row += size.x)
    {
      for (const T *begin = row, *end = row; begin != row + size.x; begin = end)
      {
        end = std::find_if(begin + 1, row + size.x, [&](T label) { return label != *begin; });
        if (*begin != zero)
        {
          runsOf[*begin].emplace_back(begin - pixels, end - begin);
        }
      }
    }

    auto & [firstPixels, pixelsBefore] = objects.runs;
    for (const auto & [label, runs] : runsOf)
    {
      LabelGroup group{ PixelValue::Of(label),
                        runs.front().first,
                        0,
                        static_cast<std::uint32_t>(firstPixels.size()),
                        static_cast<std::uint32_t>(runs.size()) };
      for (const auto & [first, length] : runs)
      {
        firstPixels.push_back(first);
        pixelsBefore.push_back(pixelsBefore.back() + length);
        group.pixels += length;
      }
      objects.groups.push_back(group);
    }
  });
  return objects;
}

std::vector<LabelValues>
MeasureOnHost(const AnyImage & image, const AnyImage & labels)
{
  constexpr double          largest = std::numeric_limits<double>::max();
  const LabelObjects        objects = GroupOnHost(labels);
  const std::vector<Region> boxes = BoxesOnHost(objects);
  std::vector<LabelValues>  found;
  for (std::size_t i = 0; i < boxes.size(); ++i)
  {
    const Region box{ boxes[i].begin + labels.region.begin, boxes[i].end + labels.region.begin };
    found.push_back({ { objects.groups[i].pixels }, objects.groups[i].label, largest, -largest, box });
  }
  VisitPixelType(image.format.type, [&](auto zero) {
    ForEachRun(objects, [&](std::size_t group, std::uint32_t first, std::uint32_t length) {
      LabelValues & own = found[group];
      std::for_each_n(image.Data<decltype(zero)>() + first, length, [&](auto pixel) {
        const auto value = static_cast<double>(pixel);
        own.sum += value;
        own.sumOfSquares += value * value;
        own.least = std::min(own.least, value);
        own.most = std::max(own.most, value);
      });
    });
  });
  return found;
}

std::vector<std::uint64_t>
CountEqualOnHost(const LabelObjects & first, const AnyImage & second)
{
  std::vector<std::uint64_t> counts(first.groups.size());
  VisitPixelBits(second.format.type, [&](auto zero) {
    using T = decltype(zero);
    ForEachRun(first, [&](std::size_t group, std::uint32_t begin, std::uint32_t length) {
      counts[group] +=
        std::count(second.Data<T>() + begin, second.Data<T>() + begin + length, first.groups[group].label.As<T>());
    });
  });
  return counts;
}

std::vector<Intercepts>
CountInterceptsOnHost(const LabelObjects & objects, const AnyImage & labels)
{
  const Region            whole{ {}, labels.region.Size() };
  const std::int64_t      depth = labels.dimension - 2;
  std::vector<Intercepts> counts(objects.groups.size());
  VisitPixelBits(labels.format.type, [&](auto zero) {
    using T = decltype(zero);
    ForEachRun(objects, [&](std::size_t group, std::uint32_t first, std::uint32_t length) {
      const Index begin = IndexOf(first, whole);
      ForEachIndex({ { -1, -1, -depth }, { 2, 2, depth + 1 } }, [&](const Index & step) {
        const Region       beside = whole.CroppedTo({ begin + step, begin + step + Extent{ length, 1, 1 } });
        const std::int64_t start = beside.begin.x + whole.end.x * (beside.begin.y + whole.end.y * beside.begin.z);
        const T *          pixels = labels.Data<T>() + (beside.IsEmpty() ? 0 : start);
        const std::int64_t same =
          std::count(pixels, pixels + Volume(beside.Size()), objects.groups[group].label.As<T>());
        counts[group][std::abs(step.x) + 2 * std::abs(step.y) + 4 * std::abs(step.z)] += length - same;
      });
    });
  });
  return counts;
}

std::vector<Region>
BoxesOnHost(const LabelObjects & objects)
{
  std::vector<Region> boxes(objects.groups.size());
  ForEachRun(objects, [&](std::size_t group, std::uint32_t first, std::uint32_t length) {
    const Index begin = IndexOf(first, { {}, objects.grid.region.Size() });
    boxes[group] = boxes[group].JoinedWith({ begin, begin + Extent{ length, 1, 1 } });
  });
  return boxes;
}
} // namespace cudafilters::catalog
