#include "cuda/labels/Labels.h"
#include "cuda/pixel/Gaps.h"
#include "cuda/pixel/Pointwise.h"
#include "itkMultiThreaderBase.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto Wrap = Key<bool>("wrap", "", "Integers that do not fit wrap around, as in ITK").Default("false");
} // namespace cudafilters::catalog::key

/** Conversions, arithmetic and copies. The host runs the same function on each pixel as the device does. */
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

struct Conversion : FilterWithoutClass
{
  Conversion(std::string_view name, std::string_view command, std::string_view help)
    : FilterWithoutClass({ name, command, help, Gives::Selection, { key::Type.Required() } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    return inputs.front().WithType(call[key::Type]);
  }
};

struct Cast : Conversion
{
  using Conversion::Conversion;

  Cast()
    : Conversion("Cast", "cast", "Change the pixel type; fractions are cut off, and values beyond it saturate")
  {
    parameters.push_back(key::Wrap);
    paysForTransfers = false;
    accelerator.options = "OutputPixelType";
    accelerator.takesVectors = true;
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return call[key::Wrap] ? recipe.Append(call, operands) : recipe.Saturate(operands.front(), call[key::Type]);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return internal::Cast(in.Image(), call[key::Type]);
  }

  void
  Compute(const Call & /*call*/, const Images & inputs, const HostOutput & output) const override
  {
    ConvertEach(inputs.front(), output, [](auto pixel, auto to) { return CastPixel<decltype(to)>(pixel); });
  }
};

/** ITK's clamp from one type to the whole range of another. */
struct ClampToType : Conversion
{
  ClampToType()
    : Conversion("ClampToType", "", "")
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return VisitPixelType(call[key::Type], [&](auto zero) {
      using Limits = std::numeric_limits<decltype(zero)>;
      return Clamp(in.Image(), call[key::Type], { PixelValue::Of(Limits::lowest()), PixelValue::Of(Limits::max()) });
    });
  }

  void
  Compute(const Call & /*call*/, const Images & inputs, const HostOutput & output) const override
  {
    ConvertEach(inputs.front(), output, [](auto pixel, auto to) {
      using Limits = std::numeric_limits<decltype(to)>;
      return ClampPixel(pixel, Limits::lowest(), Limits::max());
    });
  }
};

/** See SaturatePixel. */
struct Saturate : Conversion
{
  Saturate()
    : Conversion("Saturate", "", "")
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return internal::Saturate(in.Image(), call[key::Type]);
  }

  void
  Compute(const Call & /*call*/, const Images & inputs, const HostOutput & output) const override
  {
    ConvertEach(inputs.front(), output, [](auto pixel, auto to) { return SaturatePixel<decltype(to)>(pixel); });
  }
};

/** Makes an image of no dimensions. */
struct Constant : FilterWithoutClass
{
  Constant()
    : FilterWithoutClass({ "Constant", "", "", Gives::OtherUnits, { key::Constant } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & /*inputs*/) const override
  {
    return { { call[key::Type] }, 0, { {}, { 1, 1, 1 } } };
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & /*in*/) const override
  {
    return internal::Constant(call[key::Type], ToPixel(call[key::Constant], call[key::Type]));
  }

  void
  Compute(const Call & call, const Images & /*inputs*/, const HostOutput & output) const override
  {
    VisitPixelType(output.format.type, [&](auto zero) {
      *output.Data<decltype(zero)>() = static_cast<decltype(zero)>(call[key::Constant]);
    });
  }
};

struct Combine : FilterWithoutClass
{
  Combine()
    : FilterWithoutClass({ "Combine", "", "", Gives::OtherUnits, { key::Operation } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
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
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return internal::Combine(call[key::Operation], in.Image(), in.images.back());
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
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
};

struct Logarithm : FilterWithoutClass
{
  Logarithm()
    : FilterWithoutClass({ "Logarithm", "", "", Gives::OtherUnits, {} })
  {}

  Plan
  MakePlan(const Call & /*call*/, const PlanInputs & in) const override
  {
    return internal::Logarithm(in.Image());
  }

  void
  Compute(const Call & /*call*/, const Images & inputs, const HostOutput & output) const override
  {
    const AnyImage & input = inputs.front();
    internal::Logarithm(Source(input.format, input.region, input.spacing))
      ->computeOnHost({ input.GetView(), {}, output.GetView() });
  }
};

/** See internal::FillGaps. */
struct FillGaps : FilterWithoutClass
{
  FillGaps()
    : FilterWithoutClass({ "FillGaps", "", "", Gives::Selection, { key::Axes } })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return internal::FillGaps(in.Image(), in.images.back(), call[key::Axes]);
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    const auto sourceOf = [](const AnyImage & image) { return Source(image.format, image.region, image.spacing); };
    internal::FillGaps(sourceOf(inputs.front()), sourceOf(inputs.back()), call[key::Axes])
      ->computeOnHost({ inputs.front().GetView(), { inputs.back().GetView() }, output.GetView() });
  }
};

struct Rearrange : FilterWithoutClass
{
  Rearrange()
    : FilterWithoutClass({ "Rearrange", "", "", Gives::Selection, { key::Axes, key::Shift, key::Like } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    const auto & [dimension, grid] = call[key::Like];
    const auto     moved = [&](const Index & index) { return Permuted(index, call[key::Axes]) + call[key::Shift]; };
    const Region & region = inputs.front().region;
    return { inputs.front().format, dimension, { moved(region.begin), moved(region.end) },
             grid.spacing,          nullptr,   grid.placement };
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Plan & input = in.Image();
    return PermuteAxes(input, call[key::Axes], DescribeOutput(call, { { input->format, 3, input->domain } }).GetGrid());
  }

  void
  Compute(const Call & /*call*/, const Images & inputs, const HostOutput & output) const override
  {
    std::copy_n(inputs.front().pixels.get(), output.GetView().Bytes(), output.pixels.get());
  }
};

struct Reframe : FilterWithoutClass
{
  Reframe()
    : FilterWithoutClass({ "Reframe", "", "", Gives::Selection, { key::Frame } })
  {}

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override
  {
    AnyImage output = inputs.front().WithoutPixels();
    output.region = call[key::Frame];
    return output;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Plan &   input = in.Image();
    const Region & frame = call[key::Frame];
    const Extent   growth = Max(Max(input->domain.begin - frame.begin, frame.end - input->domain.end), {});
    return Crop(growth == Extent{} ? input : Pad(input, growth, {}), frame);
  }

  void
  Compute(const Call & /*call*/, const Images & inputs, const HostOutput & output) const override
  {
    const View from = inputs.front().GetView();
    if (output.IsPartOf(inputs.front()))
    {
      CopyOnHost(from.CroppedTo(output.region), output.GetView());
      return;
    }
    VisitPixelBits(output.format.type, [&](auto zero) {
      auto * next = output.Data<decltype(zero)>();
      ForEachIndex(output.region, [&](const Index & at) {
        const Index nearest = Max(from.region.begin, Min(at, from.region.end - Extent{ 1, 1, 1 }));
        *next++ = *reinterpret_cast<const decltype(zero) *>(from.AddressOf(nearest));
      });
    });
  }
};

/** Refuses labels that the new type cannot hold. */
struct LabelCast : Cast
{
  LabelCast()
    : Cast("LabelCast", "", "")
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return internal::CastLabels(in.Image(), call[key::Type]);
  }

  void
  Compute(const Call & call, const Images & inputs, const HostOutput & output) const override
  {
    const AnyImage & input = inputs.front();
    VisitPixelBits(input.format.type, [&](auto zero) {
      const auto * labels = input.Data<decltype(zero)>();
      CheckObjectCount(*std::max_element(labels, labels + Volume(input.region.Size())), output.format.type);
    });
    Cast::Compute(call, inputs, output);
  }
};
} // namespace

Entries
ElementaryEntries()
{
  return { new Cast,    new ClampToType, new Saturate, new LabelCast, new Constant,
           new Combine, new Logarithm,   new FillGaps, new Rearrange, new Reframe };
}
} // namespace cudafilters::catalog::entry
