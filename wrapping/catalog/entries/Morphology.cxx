#include "plans/itkCudaMorphologyPlans.h"
#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto ByReconstruction =
  Key<bool>("by-reconstruction", "", "Leave the outline of whatever stays as it is").Default("false").NotSampled();
constexpr auto PreserveIntensities = Key<bool>("preserve-intensities", "", "Also restore the peaks of what stays")
                                       .Default("false")
                                       .Needs(ByReconstruction);
constexpr auto BoundaryValue = Key<Number>("boundary-value").Samples("- 0..127").AsPixel();
constexpr auto BoundaryToForeground = Key<bool>("boundary-to-foreground").Samples("- - true false");
} // namespace cudafilters::catalog::key

namespace cudafilters::catalog::entry
{
namespace
{
/** Signed, and wider than the type unless that has 64 bits. */
PixelType
RoomFor(PixelType type)
{
  return SizeOf(type) < 4 ? PixelType::Int32 : CommonType(type, PixelType::Int64);
}

/** For a top-hat or a gradient, which may not fit into the type of the pixels that it is the difference of. */
Slot
AppendDifference(Recipe & recipe, const Call & call, Slot input)
{
  const PixelType type = recipe[input].format.type;
  const bool      hasOwnElement = !call.ArgumentOf(key::Kernel).spelling.empty();
  if (hasOwnElement) // It may be lopsided, and the difference negative.
  {
    return AppendSaturating(recipe, call, input, RoomFor(type));
  }
  const Slot difference = recipe.Append(call, { input });
  if (IsFloatingPoint(type) || !IsSigned(type))
  {
    return difference;
  }
  const PixelType bits = VisitPixelBits(type, [](auto zero) { return PixelTypeOf<decltype(zero)>(); });
  return recipe.Saturate(recipe.Cast(difference, bits), type);
}

/** For an element whose heights may carry a pixel beyond its type. */
Slot
AppendWithHeights(Recipe & recipe, Call call, Slot input, bool dilates)
{
  const PixelType type = recipe[input].format.type;
  if (!call.Has(key::Boundary) && !IsFloatingPoint(type))
  {
    const auto [lowest, highest] = PixelsInRange(Call("Clamp"), type);
    call.Set(key::Boundary, { Border::Kind::Constant, dilates ? lowest : highest });
  }
  return AppendSaturating(recipe, call, input, RoomFor(type));
}

/** Adds the parameters of a flat structuring element to the description's. */
struct WithElement : Filter
{
  explicit WithElement(Description description)
    : Filter(std::move(description))
  {
    parameters.insert(parameters.begin(), { key::Radius, key::Shape, key::Element });
    gaps = Gaps::Vanish;
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return gives == Gives::OtherUnits ? AppendDifference(recipe, call, operands.front())
                                      : AppendTo(recipe, call, operands);
  }
};

/** Grey morphology, where ITK's choice of algorithm can show in the pixels. */
struct Grayscale : WithElement
{
  /** `first` is what it does to the input first. */
  Grayscale(Description description, Morphology first)
    : WithElement(std::move(description))
    , first(first)
  {}

  static FlatWindow
  WindowOf(const Call & call, const PlanInputs & in)
  {
    return ToWindow(FlatElementOf(call, in.dimension), AlgorithmOf(call, in.Type(), in.dimension));
  }

  std::string_view
  FindDifferenceFromItk(const Call & call, const AnyImage & image) const override
  {
    const MorphologyAlgorithm algorithm = AlgorithmOf(call, image.format.type, image.dimension);
    return FindMorphologyDifference(
      image.GetView(), image.dimension, ElementRadiusOf(call, image.dimension), algorithm);
  }

  Morphology first;
};

struct GrayscalePass : Grayscale
{
  GrayscalePass(std::string_view name, std::string_view command, std::string_view help, Morphology first)
    : Grayscale({ name, command, help, Gives::Selection, { key::Algorithm, key::BoundaryValue } }, first)
  {
    accelerator.options = "KernelRadius:radius KernelType:shape";
    accelerator.itkOptions = "Boundary:boundary-value";
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Number * boundary = call.Find(key::BoundaryValue);
    return plans::GrayscaleMorphology(in.Image(),
                                      first,
                                      WindowOf(call, in),
                                      boundary != nullptr ? in.Pixel(*boundary) : NeutralValue(first, in.Type()));
  }
};

struct GrayscalePair : Grayscale
{
  GrayscalePair(std::string_view name, std::string_view command, std::string_view help, Morphology first)
    : Grayscale({ name, command, help, Gives::Selection, { key::SafeBorder, key::Algorithm } }, first)
  {
    accelerator.options = "KernelRadius:radius KernelType:shape SafeBorder";
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::OpenOrClose(in.Image(), first, WindowOf(call, in), call[key::SafeBorder]);
  }
};

struct ByReconstruction : Grayscale
{
  ByReconstruction(std::string_view name, std::string_view command, Morphology first)
    : Grayscale({ name,
                  command,
                  "",
                  Gives::Selection,
                  { key::ByReconstruction, key::FullyConnected.Needs(key::ByReconstruction), key::PreserveIntensities },
                  key::ByReconstruction.name,
                  "true" },
                first)
  {
    span = Span::WholeImage;
    gaps = Gaps::StopFronts;
    accelerator.options = "KernelRadius:radius KernelType:shape FullyConnected PreserveIntensities";
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::OpenOrCloseByReconstruction(
      in.Image(), first, WindowOf(call, in), in.dimension, ConnectivityOf(call), call[key::PreserveIntensities]);
  }
};

struct TopHat : Grayscale
{
  TopHat(std::string_view name, std::string_view command, std::string_view help, Morphology first)
    : Grayscale({ name, command, help, Gives::OtherUnits, { key::SafeBorder, key::Algorithm } }, first)
  {
    accelerator.options = "KernelRadius:radius KernelType:shape SafeBorder";
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::TopHat(in.Image(), first, WindowOf(call, in), call[key::SafeBorder], in.output);
  }
};

struct MorphologicalGradient : Grayscale
{
  MorphologicalGradient()
    : Grayscale({ "MorphologicalGradient",
                  "gradient",
                  "The dilation minus the erosion",
                  Gives::OtherUnits,
                  { key::Algorithm } },
                Morphology::Dilate)
  {
    accelerator.options = "KernelRadius:radius KernelType:shape";
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::MorphologicalGradient(
      in.Image(), WindowOf(call, in), AlgorithmOf(call, in.Type(), in.dimension), in.output);
  }
};

struct BinaryPass : WithElement
{
  BinaryPass(std::string_view name, std::string_view command)
    : WithElement({ name,
                    command,
                    "",
                    Gives::Selection,
                    { key::Binary, key::Background, key::BoundaryToForeground },
                    key::Binary.name })
  {
    accelerator.options =
      "KernelRadius:radius KernelType:shape BackgroundValue:background ForegroundValue:binary BoundaryToForeground";
    accelerator.pixels = Accelerator::Integers;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const bool         erodes = command == "erode";
    const BinaryValues values{ in.Pixel(call[key::Binary]),
                               in.Pixel(call[key::Background]),
                               call.Or(key::BoundaryToForeground, erodes) };
    return plans::BinaryMorphology(
      in.Image(), erodes ? Morphology::Erode : Morphology::Dilate, FlatElementOf(call, in.dimension), values);
  }
};

/** ITK's class has no safe border. The command takes the option as it does for the grey one, and it changes nothing. */
struct BinaryOpening : WithElement
{
  BinaryOpening()
    : WithElement({ "BinaryMorphologicalOpening",
                    "open",
                    "",
                    Gives::Selection,
                    { key::Binary, key::Background, key::SafeBorder },
                    key::Binary.name })
  {
    accelerator.options = "KernelRadius:radius KernelType:shape BackgroundValue:background ForegroundValue:binary";
    accelerator.pixels = Accelerator::Integers;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BinaryOpening(
      in.Image(), FlatElementOf(call, in.dimension), in.Pixel(call[key::Binary]), in.Pixel(call[key::Background]));
  }
};

struct BinaryClosing : WithElement
{
  BinaryClosing()
    : WithElement({ "BinaryMorphologicalClosing",
                    "close",
                    "",
                    Gives::Selection,
                    { key::Binary, key::SafeBorder },
                    key::Binary.name })
  {
    accelerator.options = "KernelRadius:radius KernelType:shape ForegroundValue:binary SafeBorder";
    accelerator.pixels = Accelerator::Integers;
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BinaryClosing(
      in.Image(), FlatElementOf(call, in.dimension), in.Pixel(call[key::Binary]), call[key::SafeBorder]);
  }
};

struct WithHeights : Filter
{
  WithHeights(std::string_view name, std::string_view command, std::string_view help)
    : Filter(
        { name,
          command,
          help,
          Gives::SameUnits,
          { key::Kernel.Help("An image of heights; those above zero are the element").Required(), key::Boundary } })
  {
    gaps = Gaps::Vanish;
    accelerator.itkOptions = "KernelType";
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return AppendWithHeights(recipe, call, operands.front(), command == "function-dilate");
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Kernel &      kernel = call[key::Kernel];
    std::vector<Height> heights;
    auto                value = kernel.values.begin();
    ForEachIndex(Region{ {}, { 1, 1, 1 } }.Padded(kernel.Radius()), [&](const Index & offset) {
      if (const double height = *value++; height > 0)
      {
        heights.push_back({ Convert<int>(offset), VisitPixelType(in.Type(), [&](auto zero) {
                              return PixelValue::Of(CastPixel<decltype(zero)>(height));
                            }) });
      }
    });
    const Morphology operation = command == "function-dilate" ? Morphology::Dilate : Morphology::Erode;
    const Border     neutral{ Border::Kind::Constant, NeutralValue(operation, in.Type()) };
    return plans::FunctionMorphology(in.Image(), operation, kernel.Radius(), heights, BorderOf(call, in, neutral));
  }
};

} // namespace

Entries
MorphologyEntries()
{
  return { new GrayscalePass("GrayscaleDilate", "dilate", "Grow bright objects", Morphology::Dilate),
           new BinaryPass("BinaryDilate", "dilate"),
           new GrayscalePass("GrayscaleErode", "erode", "Shrink bright objects", Morphology::Erode),
           new BinaryPass("BinaryErode", "erode"),
           new GrayscalePair("GrayscaleMorphologicalOpening", "open", "Remove small bright objects", Morphology::Erode),
           new BinaryOpening,
           new ByReconstruction("OpeningByReconstruction", "open", Morphology::Erode),
           new GrayscalePair("GrayscaleMorphologicalClosing", "close", "Fill small dark holes", Morphology::Dilate),
           new BinaryClosing,
           new ByReconstruction("ClosingByReconstruction", "close", Morphology::Dilate),
           new TopHat("WhiteTopHat", "white-top-hat", "The image minus its opening", Morphology::Erode),
           new TopHat("BlackTopHat", "black-top-hat", "The closing minus the image", Morphology::Dilate),
           new MorphologicalGradient,
           new WithHeights("GrayscaleFunctionDilate", "function-dilate", "Dilate by an element with heights"),
           new WithHeights("GrayscaleFunctionErode", "function-erode", "Erode by an element with heights") };
}
} // namespace cudafilters::catalog::entry
