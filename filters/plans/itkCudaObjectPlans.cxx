#include "plans/itkCudaObjectPlans.h"

#include "itkMath.h"

namespace cudafilters::internal
{
namespace
{
/** The last number from `value` towards `end` that ITK takes for almost equal to it. */
template <typename T>
T
LastAlmostEqual(T value, T end)
{
  if (itk::Math::AlmostEquals(end, value))
  {
    return end;
  }
  T inside = value;
  T outside = std::copysign(std::numeric_limits<T>::max(), end);
  T middle = inside / 2 + outside / 2;
  while (middle != inside && middle != outside)
  {
    (itk::Math::AlmostEquals(middle, value) ? inside : outside) = middle;
    middle = inside / 2 + outside / 2;
  }
  return itk::Math::AlmostEquals(outside, value) ? outside : inside;
}

template <typename T>
Interval
AlmostEqualTo(T value)
{
  constexpr T infinity = std::numeric_limits<T>::infinity();
  if (!std::isfinite(value))
  {
    throw GpuUnavailable("the foreground is not finite");
  }
  return { PixelValue::Of(LastAlmostEqual(value, -infinity)), PixelValue::Of(LastAlmostEqual(value, infinity)) };
}

Plan
BinaryContourOfReals(const Plan & input, Connectivity connectivity, PixelValue foreground, PixelValue background)
{
  constexpr PixelValue contour{ 1 }, interior{ 2 };
  const Interval       object = input->format.type == PixelType::Float32 ? AlmostEqualTo(foreground.As<float>())
                                                                         : AlmostEqualTo(foreground.As<double>());
  const Plan           mask = Threshold(input, object, PixelType::UInt8, contour, {});
  const Plan           parts = internal::Contour(mask, connectivity, contour, PixelType::UInt8, interior);
  return internal::Mask(internal::Mask(input, parts, contour, foreground), parts, interior, background);
}

/** ITK casts each pixel to an unsigned label. */
Plan
LabelContourOfReals(const Plan & input, Connectivity connectivity, PixelValue background)
{
  const PixelType type = input->format.type;
  const double    value = type == PixelType::Float32 ? background.As<float>() : background.As<double>();
  // ITK leaves the label that its background is cast to without a contour. A negative one matches no pixel.
  if (!(value <= -1) && (std::signbit(value) || value != std::floor(value) || value >= 0x1p63))
  {
    throw GpuUnavailable("the background is no label");
  }
  return internal::Contour(Cast(input, PixelType::UInt64), connectivity, std::nullopt, type, background);
}
} // namespace

Plan
plans::Contour(const Plan &              input,
               Connectivity              connectivity,
               std::optional<PixelValue> foreground,
               PixelValue                background,
               PixelType                 output)
{
  if (IsFloatingPoint(output) && input->format.type == output)
  {
    return foreground ? BinaryContourOfReals(input, connectivity, *foreground, background)
                      : LabelContourOfReals(input, connectivity, background);
  }
  DemandIntegers(input, output);
  return internal::Contour(input, connectivity, foreground, output, background);
}
} // namespace cudafilters::internal
