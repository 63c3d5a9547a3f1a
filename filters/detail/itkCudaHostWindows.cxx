#include "detail/itkCudaHostWindows.h"

#include "cuda/pixel/Operations.h"
#include "itkMultiThreaderBase.h"

namespace cudafilters::internal
{
namespace
{
using Row = std::vector<double>;

/** Reads `count` pixels from `begin` on. Beyond the edge, the nearest pixel repeats. */
Row
ReadRow(const View & image, Index begin, std::int64_t count)
{
  const Region & region = image.region;
  const Index    nearest = Max(region.begin, Min(begin, region.end - Extent{ 1, 1, 1 }));
  Row            row(count);
  VisitPixelType(image.format.type, [&](auto zero) {
    const auto * pixels =
      reinterpret_cast<const decltype(zero) *>(image.AddressOf({ region.begin.x, nearest.y, nearest.z }));
    for (double & value : row)
    {
      value = static_cast<double>(pixels[std::clamp(begin.x++, region.begin.x, region.end.x - 1) - region.begin.x]);
    }
  });
  return row;
}

/** `compute` gets the first pixel of each of the output's rows. */
void
WriteRows(itk::ProcessObject & filter, const View & output, const std::function<Row(const Index &)> & compute)
{
  const Extent size = output.region.Size();
  const auto   writeRow = [&](std::int64_t number) {
    const Index begin = output.region.begin + Index{ 0, number % size.y, number / size.y };
    const Row   row = compute(begin);
    VisitPixelType(output.format.type, [&](auto zero) {
      using T = decltype(zero);
      std::transform(row.begin(), row.end(), reinterpret_cast<T *>(output.AddressOf(begin)), CastPixel<T, double>);
    });
  };
  filter.GetMultiThreader()->SetNumberOfWorkUnits(filter.GetNumberOfWorkUnits());
  filter.GetMultiThreader()->ParallelizeArray(0, size.y * size.z, writeRow, &filter);
}
} // namespace

void
BoxMeanOnHost(itk::ProcessObject & filter, const View & input, const Extent & radius, const View & output)
{
  const std::int64_t width = output.region.Size().x;
  WriteRows(filter, output, [&](const Index & begin) {
    const Region reach = Region{ begin, begin + Extent{ width, 1, 1 } }.Padded(radius).CroppedTo(input.region);
    const Extent size = reach.Size();
    const auto   skipped = begin.x - reach.begin.x;
    Row          sums(width);
    ForEachIndex({ reach.begin, { reach.begin.x + 1, reach.end.y, reach.end.z } }, [&](const Index & first) {
      const Row row = ReadRow(input, first, size.x);
      for (auto shift = std::max(skipped - radius.x, 1 - width); shift <= std::min(skipped + radius.x, size.x - 1);
           ++shift)
      {
        for (auto x = std::max<std::int64_t>(-shift, 0), end = std::min(width, size.x - shift); x < end; ++x)
        {
          sums[x] += row[x + shift];
        }
      }
    });
    for (std::int64_t x = 0; x < width; ++x)
    {
      const auto columns =
        std::min(skipped + x + radius.x + 1, size.x) - std::max<std::int64_t>(skipped + x - radius.x, 0);
      sums[x] /= static_cast<double>(columns * size.y * size.z);
    }
    return sums;
  });
}

bool
MayReadPastTable(const RangeWeights & range, PixelType type)
{
  const double below = std::nextafter(range.limit, 0.0);
  const auto   entries = static_cast<double>(range.values.size());
  return (IsFloatingPoint(type) ? below : std::floor(below)) * (entries / range.limit) >= entries;
}

void
BilateralOnHost(itk::ProcessObject & filter,
                const View &         input,
                const Weights &      domain,
                const RangeWeights & range,
                const View &         output)
{
  const std::int64_t width = output.region.Size().x;
  const Extent &     radius = domain.radius;
  const double       entriesPerUnit = static_cast<double>(range.values.size()) / range.limit;
  WriteRows(filter, output, [&](const Index & begin) {
    const Row centers = ReadRow(input, begin, width);
    Row       sums(width);
    Row       norms(width);
    auto      domainWeight = domain.values.begin();
    ForEachIndex({ Index{} - radius, { 1 - radius.x, radius.y + 1, radius.z + 1 } }, [&](const Index & offset) {
      const Row row = ReadRow(input, begin + offset, width + 2 * radius.x);
      for (std::int64_t tap = 0; tap <= 2 * radius.x; ++tap, ++domainWeight)
      {
        for (std::int64_t x = 0; x < width; ++x)
        {
          if (const double difference = std::fabs(row[x + tap] - centers[x]); difference < range.limit)
          {
            const auto   entry = static_cast<std::size_t>(difference * entriesPerUnit);
            const double weight = *domainWeight * range.values[std::min(entry, range.values.size() - 1)];
            norms[x] += weight;
            sums[x] += row[x + tap] * weight;
          }
        }
      }
    });
    std::transform(sums.begin(), sums.end(), norms.begin(), sums.begin(), std::divides());
    return sums;
  });
}

void
CastOnHost(itk::ProcessObject & filter, const View & input, const View & output)
{
  WriteRows(filter, output, [&](const Index & begin) { return ReadRow(input, begin, output.region.Size().x); });
}
} // namespace cudafilters::internal
