// A union-find over the runs. Until the end, a run's `object` is an earlier run of the same object, or its own number.
#include "wrapping/catalog/host/HostObjects.h"

namespace cudafilters::catalog
{
namespace
{
using HostRuns = std::vector<HostObjects::Run>;

/** Returns the number of each row's first run, and then that of all runs. */
template <typename TBits>
std::vector<std::size_t>
FindRuns(const AnyImage & image, Grouping grouping, HostRuns & runs)
{
  const Extent             size = image.region.Size();
  const auto *             pixels = image.Data<TBits>();
  std::vector<std::size_t> firstOfRow;
  for (std::int64_t row = 0; row < size.y * size.z; ++row)
  {
    firstOfRow.push_back(runs.size());
    for (std::int64_t pixel = row * size.x; pixel < (row + 1) * size.x; ++pixel)
    {
      if (pixels[pixel] == 0 && grouping != Grouping::AllValues)
      {
        continue;
      }
      const std::uint64_t label = grouping == Grouping::Nonzero ? 1 : pixels[pixel];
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

HostObjects::HostObjects(const AnyImage & image, bool isFullyConnected, Grouping grouping)
  : m_Size(image.region.Size())
  , m_IsFullyConnected(isFullyConnected)
  , m_FirstOfRow(
      VisitPixelBits(image.format.type, [&](auto zero) { return FindRuns<decltype(zero)>(image, grouping, runs); }))
{
  ForEachContact([this](std::size_t run, std::size_t other) {
    if (runs[other].label == runs[run].label)
    {
      const auto [low, high] = std::minmax({ FindRoot(runs, run), FindRoot(runs, other) });
      runs[high].object = low;
    }
  });
  for (std::size_t number = 0; number < runs.size(); ++number)
  {
    Run & run = runs[number];
    run.object = run.object == number ? objects.size() : runs[run.object].object;
    if (run.object == objects.size())
    {
      objects.push_back({ run.label, 0 });
    }
    objects[run.object].size += run.end - run.begin;
  }
}

void
HostObjects::ForEachContact(const std::function<void(std::size_t, std::size_t)> & visit) const
{
  const std::int64_t slack = m_IsFullyConnected ? 1 : 0;
  const auto         visitRows = [&](std::int64_t row, std::int64_t earlier) {
    const std::int64_t offset = (row - earlier) * m_Size.x;
    std::size_t        first = m_FirstOfRow[earlier];
    const std::size_t  last = m_FirstOfRow[earlier + 1];
    for (std::size_t run = m_FirstOfRow[row]; run < m_FirstOfRow[row + 1]; ++run)
    {
      while (first < last && runs[first].end + offset + slack <= runs[run].begin)
      {
        ++first;
      }
      for (std::size_t other = first; other < last && runs[other].begin + offset < runs[run].end + slack; ++other)
      {
        visit(run, other);
      }
    }
  };
  for (std::int64_t row = 0; row < m_Size.y * m_Size.z; ++row)
  {
    for (std::size_t run = m_FirstOfRow[row] + 1; run < m_FirstOfRow[row + 1]; ++run)
    {
      if (runs[run - 1].end == runs[run].begin)
      {
        visit(run, run - 1);
      }
    }
    const std::int64_t y = row % m_Size.y;
    if (y > 0)
    {
      visitRows(row, row - 1);
    }
    for (std::int64_t near = std::max<std::int64_t>(y - slack, 0);
         row >= m_Size.y && near <= std::min(y + slack, m_Size.y - 1);
         ++near)
    {
      visitRows(row, row - m_Size.y + near - y);
    }
  }
}
} // namespace cudafilters::catalog
