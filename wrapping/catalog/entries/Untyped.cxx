#include "wrapping/catalog/entries/Untyped.h"

#include "cuda/pixel/Gaps.h"
#include "cuda/pixel/Pointwise.h"
#include "itkMultiThreaderBase.h"

namespace cudafilters::catalog::entry
{
namespace
{
/** Sets each pixel to `valueAt` its position in memory. */
template <typename T, typename TValueAt>
void
Fill(const AnyImage & image, TValueAt valueAt)
{
  constexpr std::int64_t chunk = 1 << 18;
  const std::int64_t     count = Volume(image.region.Size());
  const auto             fillChunk = [&, pixels = image.Data<T>()](std::int64_t number) {
    for (std::int64_t i = number * chunk, end = std::min(i + chunk, count); i < end; ++i)
    {
      pixels[i] = static_cast<T>(valueAt(i));
    }
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, DivideUp(count, chunk), fillChunk, nullptr);
}

/** `convert` gets a pixel, and a zero of the output's type. */
template <typename TConvert>
void
ConvertEach(const AnyImage & input, const AnyImage & output, TConvert convert)
{
  VisitPixelType(input.format.type, [&](auto from) {
    VisitPixelType(output.format.type, [&, pixels = input.Data<decltype(from)>()](auto to) {
      Fill<decltype(to)>(output, [=](std::int64_t i) { return convert(pixels[i], to); });
    });
  });
}
} // namespace

Plan
Cast::MakePlan(const Call & call, const Plans & inputs) const
{
  return internal::Cast(inputs.front(), call[key::Type]);
}

void
Cast::Compute(const Call & /*call*/, const Images & inputs, const AnyImage & output) const
{
  ConvertEach(inputs.front(), output, [](auto pixel, auto to) { return CastPixel<decltype(to)>(pixel); });
}

Plan
ClampToType::MakePlan(const Call & call, const Plans & inputs) const
{
  return VisitPixelType(call[key::Type], [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return Clamp(inputs.front(), call[key::Type], { PixelValue::Of(Limits::lowest()), PixelValue::Of(Limits::max()) });
  });
}

void
ClampToType::Compute(const Call & /*call*/, const Images & inputs, const AnyImage & output) const
{
  ConvertEach(inputs.front(), output, [](auto pixel, auto to) {
    using Limits = std::numeric_limits<decltype(to)>;
    return ClampPixel(pixel, Limits::lowest(), Limits::max());
  });
}

Plan
Saturate::MakePlan(const Call & call, const Plans & inputs) const
{
  return internal::Saturate(inputs.front(), call[key::Type]);
}

void
Saturate::Compute(const Call & /*call*/, const Images & inputs, const AnyImage & output) const
{
  ConvertEach(inputs.front(), output, [](auto pixel, auto to) { return SaturatePixel<decltype(to)>(pixel); });
}

AnyImage
Constant::DescribeOutput(const Call & call, const Images & /*inputs*/) const
{
  return { { call[key::Type] }, 0, { {}, { 1, 1, 1 } } };
}

Plan
Constant::MakePlan(const Call & call, const Plans & /*inputs*/) const
{
  return VisitPixelType(call[key::Type], [&](auto zero) {
    return internal::Constant(call[key::Type], PixelValue::Of(static_cast<decltype(zero)>(call[key::Constant])));
  });
}

void
Constant::Compute(const Call & call, const Images & /*inputs*/, const AnyImage & output) const
{
  VisitPixelType(output.format.type,
                 [&](auto zero) { *output.Data<decltype(zero)>() = static_cast<decltype(zero)>(call[key::Constant]); });
}

AnyImage
Combine::DescribeOutput(const Call & call, const Images & inputs) const
{
  const AnyImage & a = inputs.front();
  const AnyImage & b = inputs.back();
  if (a.format.type != b.format.type || (a.dimension > 0 && b.dimension > 0 && !(a.region == b.region)))
  {
    throw std::invalid_argument("the two sides of an operator differ in type, or cover different pixels");
  }
  AnyImage output = (a.dimension > 0 ? a : b).WithType(ResultTypeOf(call[key::Operation], a.format.type));
  output.format.channels = std::max(a.format.channels, b.format.channels);
  return output;
}

Plan
Combine::MakePlan(const Call & call, const Plans & inputs) const
{
  return internal::Combine(call[key::Operation], inputs.front(), inputs.back());
}

void
Combine::Compute(const Call & call, const Images & inputs, const AnyImage & output) const
{
  const AnyImage & a = inputs.front();
  const AnyImage & b = inputs.back();
  VisitPixelType(a.format.type, [&](auto zero) {
    using T = decltype(zero);
    const auto valueAt = [operation = call[key::Operation],
                          left = a.Data<T>(),
                          right = b.Data<T>(),
                          leftMoves = a.dimension > 0,
                          rightMoves = b.dimension > 0](std::int64_t i) {
      return Calculate(operation, left[leftMoves ? i : 0], right[rightMoves ? i : 0]);
    };
    output.format.type == a.format.type ? Fill<T>(output, valueAt) : Fill<std::uint8_t>(output, valueAt);
  });
}

AnyImage
FillGaps::DescribeOutput(const Call & /*call*/, const Images & inputs) const
{
  AnyImage output = inputs.front().WithoutPixels();
  output.format.channels = std::max(output.format.channels, inputs.back().format.channels);
  return output;
}

Plan
FillGaps::MakePlan(const Call & call, const Plans & inputs) const
{
  return internal::FillGaps(inputs.front(), inputs.back(), call[key::Axes]);
}

void
FillGaps::Compute(const Call & call, const Images & inputs, const AnyImage & output) const
{
  const auto sourceOf = [](const AnyImage & image) { return Source(image.format, image.region, image.spacing); };
  MakePlan(call, { sourceOf(inputs.front()), sourceOf(inputs.back()) })
    ->computeOnHost({ inputs.front().GetView(), { inputs.back().GetView() }, output.GetView() });
}

Slot
AppendRearrange(Recipe & recipe, Slot image, const Int3 & order, const Index & shift, const Reference & like)
{
  return recipe.Append(Call("Rearrange").Set(key::Axes, order).Set(key::Shift, shift).Set(key::Like, like), { image });
}

AnyImage
Rearrange::DescribeOutput(const Call & call, const Images & inputs) const
{
  const auto & [dimension, grid] = call[key::Like];
  const auto     moved = [&](const Index & index) { return Permuted(index, call[key::Axes]) + call[key::Shift]; };
  const Region & region = inputs.front().region;
  return { inputs.front().format, dimension, { moved(region.begin), moved(region.end) },
           grid.spacing,          nullptr,   grid.placement };
}

Plan
Rearrange::MakePlan(const Call & call, const Plans & inputs) const
{
  const Plan & input = inputs.front();
  return PermuteAxes(input, call[key::Axes], DescribeOutput(call, { { input->format, 3, input->domain } }).GetGrid());
}

void
Rearrange::Compute(const Call & /*call*/, const Images & inputs, const AnyImage & output) const
{
  std::copy_n(inputs.front().pixels.get(), output.GetView().Bytes(), output.pixels.get());
}

Slot
AppendReframe(Recipe & recipe, Slot image, const Region & frame)
{
  return recipe[image].region == frame ? image : recipe.Append(Call("Reframe").Set(key::Frame, frame), { image });
}

AnyImage
Reframe::DescribeOutput(const Call & call, const Images & inputs) const
{
  AnyImage output = inputs.front().WithoutPixels();
  output.region = call[key::Frame];
  return output;
}

Plan
Reframe::MakePlan(const Call & call, const Plans & inputs) const
{
  const Plan &   input = inputs.front();
  const Region & frame = call[key::Frame];
  const Extent   growth = Max(Max(input->domain.begin - frame.begin, frame.end - input->domain.end), {});
  return Crop(growth == Extent{} ? input : Pad(input, growth, {}), frame);
}

void
Reframe::Compute(const Call & /*call*/, const Images & inputs, const AnyImage & output) const
{
  const View from = inputs.front().GetView();
  VisitPixelBits(output.format.type, [&](auto zero) {
    auto * next = output.Data<decltype(zero)>();
    ForEachIndex(output.region, [&](const Index & at) {
      const Index nearest = Max(from.region.begin, Min(at, from.region.end - Extent{ 1, 1, 1 }));
      *next++ = *reinterpret_cast<const decltype(zero) *>(from.AddressOf(nearest));
    });
  });
}
} // namespace cudafilters::catalog::entry
