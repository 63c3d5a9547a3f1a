// A union-find over the runs. Until the end, a run's `object` is an earlier run of the same object, or its own number.
#include "wrapping/catalog/HostObjects.h"

namespace cudafilters::catalog
{
namespace
{
using HostRuns = std::vector<HostObjects::Run>;

/** Returns the number of each row's first run, and then that of all runs. */
template <typename TBits>
std::vector<std::size_t>
FindRuns(const AnyImage & image, bool isByLabel, HostRuns & runs)
{
  const Extent             size = image.region.Size();
  const auto *             pixels = image.Data<TBits>();
  std::vector<std::size_t> firstOfRow;
  for (std::int64_t row = 0; row < size.y * size.z; ++row)
  {
    firstOfRow.push_back(runs.size());
    for (std::int64_t pixel = row * size.x; pixel < (row + 1) * size.x; ++pixel)
    {
      if (pixels[pixel] == 0)
      {
        continue;
      }
      const std::uint64_t label = isByLabel ? pixels[pixel] : 1;
      if (runs.size() == firstOfRow.back() || runs.back().end != pixel || runs.back().label != label)
      {
        runs.push_back({ pixel, pixel, label, runs.size() });
      }
      ++runs.back().end;
    }
  }
  firstOfRow.push_back(runs.size());
  return firstOfRow;
}

std::size_t
FindRoot(HostRuns & runs, std::size_t run)
{
  while (runs[run].object != run)
  {
    run = runs[run].object = runs[runs[run].object].object;
  }
  return run;
}
} // namespace

HostObjects::HostObjects(const AnyImage & image, bool isFullyConnected, bool isByLabel)
{
  const Extent                   size = image.region.Size();
  const std::vector<std::size_t> firstOfRow =
    VisitPixelBits(image.format.type, [&](auto zero) { return FindRuns<decltype(zero)>(image, isByLabel, runs); });

  const std::int64_t slack = isFullyConnected ? 1 : 0;
  const auto         joinRows = [&](std::int64_t row, std::int64_t earlier) {
    const std::int64_t offset = (row - earlier) * size.x;
    std::size_t        first = firstOfRow[earlier];
    const std::size_t  last = firstOfRow[earlier + 1];
    for (std::size_t run = firstOfRow[row]; run < firstOfRow[row + 1]; ++run)
    {
      while (first < last && runs[first].end + offset + slack <= runs[run].begin)
      {
        ++first;
      }
      for (std::size_t other = first; other < last && runs[other].begin + offset < runs[run].end + slack; ++other)
      {
        if (runs[other].label == runs[run].label)
        {
          const auto [low, high] = std::minmax({ FindRoot(runs, run), FindRoot(runs, other) });
          runs[high].object = low;
        }
      }
    }
  };
  for (std::int64_t row = 0; row < size.y * size.z; ++row)
  {
    const std::int64_t y = row % size.y;
    if (y > 0)
    {
      joinRows(row, row - 1);
    }
    for (std::int64_t near = std::max<std::int64_t>(y - slack, 0);
         row >= size.y && near <= std::min(y + slack, size.y - 1);
         ++near)
    {
      joinRows(row, row - size.y + near - y);
    }
  }

  for (std::size_t number = 0; number < runs.size(); ++number)
  {
    Run & run = runs[number];
    run.object = run.object == number ? objects.size() : runs[run.object].object;
    if (run.object == objects.size())
    {
      objects.push_back({ run.label, 0, {} });
    }
    const std::int64_t row = run.begin / size.x;
    const Index        begin = image.region.begin + Index{ run.begin % size.x, row % size.y, row / size.y };
    Object &           object = objects[run.object];
    object.size += run.end - run.begin;
    object.box = object.box.JoinedWith({ begin, begin + Extent{ run.end - run.begin, 1, 1 } });
  }
}
} // namespace cudafilters::catalog
