#include "wrapping/catalog/Survey.h"

#include "detail/itkCudaHostPixels.h"

#include <set>

namespace cudafilters::catalog
{
namespace
{
constexpr std::size_t FewValues = 16;

/** The runs of equal values along some lines of an image. Zero, the background, counts for nothing. */
struct RunCounts
{
  double runs = 0;

  /** Single pixels between other values, as in noise. */
  double specks = 0;

  /** From one value to another; and those of 1 or 2, as in a smooth image. */
  double steps = 0;
  double smallSteps = 0;

  template <typename T>
  void
  AddLine(const T * first, std::int64_t stride, std::int64_t length, std::set<Number> & values)
  {
    for (std::int64_t i = 0; i < length; ++i)
    {
      const T before = i > 0 ? first[(i - 1) * stride] : 0;
      const T value = first[i * stride];
      const T after = i + 1 < length ? first[(i + 1) * stride] : 0;
      if (value != 0 && value != before)
      {
        if (values.size() <= FewValues)
        {
          values.insert(value);
        }
        runs += 1;
        specks += before != 0 && after != 0 && after != value ? 1 : 0;
        steps += before != 0 ? 1 : 0;
        smallSteps += before != 0 && std::abs(static_cast<Number>(value) - before) <= 2 ? 1 : 0;
      }
    }
  }

  bool
  IsSmooth() const
  {
    return smallSteps >= 0.8 * steps;
  }
};
} // namespace

std::optional<Number>
FindMaskValue(const Parts & parts)
{
  Number value = 0;
  bool   hasZero = false;
  bool   hasThird = false;
  parts([&](const AnyImage & part) {
    VisitPixelType(part.format.type, [&](auto zero) {
      const auto * begin = part.Data<decltype(zero)>();
      const auto * end = begin + Volume(part.region.Size()) * part.format.channels;
      const auto * first = std::find_if(begin, end, [](auto pixel) { return pixel != 0; });
      value = value == 0 && first != end ? *first : value;
      hasThird = std::any_of(
        first, end, [known = static_cast<decltype(zero)>(value)](auto pixel) { return pixel != 0 && pixel != known; });
      hasZero = hasZero || (!hasThird && std::find(begin, end, zero) != end);
    });
    return !hasThird;
  });
  return hasZero && !hasThird && value > 0 ? std::optional(value) : std::nullopt;
}

bool
LooksLikeLabels(const Parts & parts)
{
  constexpr double enoughRuns = 50'000;

  std::array<RunCounts, 2> alongAxis;
  std::set<Number>         values;
  Number                   lowest = INFINITY;
  Number                   highest = -INFINITY;
  double                   pixels = 0;
  parts([&](const AnyImage & part) {
    const Extent size = part.region.Size();
    const auto [low, high] = FindRange(part.GetView());
    lowest = std::min(lowest, low);
    highest = std::max(highest, high);
    pixels += static_cast<double>(Volume(size));
    VisitPixelType(part.format.type, [&](auto zero) {
      // An odd stride does not fall in step with the usual sizes.
      const std::int64_t stride = (Volume(size) >> 18) | 1;
      const std::int64_t channels = part.format.channels;
      const std::int64_t width = size.x * channels;
      const auto *       first = part.Data<decltype(zero)>();
      for (std::int64_t row = 0; row < size.y * size.z * channels; row += stride)
      {
        alongAxis[0].AddLine(first + row / channels * width + row % channels, channels, size.x, values);
      }
      for (std::int64_t column = 0; column < width * size.z; column += stride)
      {
        alongAxis[1].AddLine(first + column / width * width * size.y + column % width, width, size.y, values);
      }
    });
    return lowest >= -1 && alongAxis[0].runs < enoughRuns;
  });

  // Some tools mark what is unknown with -1.
  if (lowest < -1 || !(lowest < highest))
  {
    return false;
  }
  const auto & [rows, columns] = alongAxis;
  if (values.size() <= FewValues)
  {
    return 4.0 * static_cast<double>(values.size()) <= pixels;
  }
  const bool isNoisy =
    3 * std::max(rows.specks / std::max(rows.runs, 1.0), columns.specks / std::max(columns.runs, 1.0)) > 1;
  const bool isRamp =
    rows.steps + columns.steps > (rows.runs + columns.runs) / 2 && rows.IsSmooth() && columns.IsSmooth();
  return !isNoisy && !isRamp;
}

Number
FindLowest(const Parts & parts)
{
  std::optional<Number> lowest;
  parts([&](const AnyImage & part) {
    if (const auto [low, high] = FindRange(part.GetView()); low <= high)
    {
      lowest = std::min(lowest.value_or(low), low);
    }
    return true;
  });
  return lowest.value_or(0);
}

Region
FindBoundingBox(const AnyImage & image)
{
  const Extent size = image.region.Size();
  Region       box;
  VisitPixelType(image.format.type, [&](auto zero) {
    const auto isSet = [zero](auto pixel) { return pixel < zero || pixel > zero; };
    for (std::int64_t row = 0; row < size.y * size.z; ++row)
    {
      const auto * begin = image.Data<decltype(zero)>() + row * size.x;
      const auto * first = std::find_if(begin, begin + size.x, isSet);
      const auto * end =
        std::find_if(std::reverse_iterator(begin + size.x), std::reverse_iterator(first), isSet).base();
      const Index at{ first - begin, row % size.y, row / size.y };
      box = box.JoinedWith({ at, at + Extent{ end - first, 1, 1 } });
    }
  });
  return box;
}

bool
IsFinite(const AnyImage & image)
{
  const SpecialValues special = FindSpecialValues(image.GetView());
  return !special.hasNan && !special.hasInfinity;
}
} // namespace cudafilters::catalog
