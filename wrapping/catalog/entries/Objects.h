#ifndef cudafilters_entries_Objects_h
#define cudafilters_entries_Objects_h

#include "itkCudaBinaryContourImageFilter.h"
#include "itkCudaConnectedComponentImageFilter.h"
#include "itkCudaConnectedThresholdImageFilter.h"
#include "itkCudaLabelContourImageFilter.h"
#include "itkCudaOtsuThresholdImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaSignedMaurerDistanceMapImageFilter.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/UserRecipe.h"

/** Filters that find, number, measure and outline objects. */
namespace cudafilters::catalog::entry
{
/** ITK's classes are built for integers, as SimpleITK's are. */
struct OnLabels : Filter
{
  static constexpr bool
  IsBuiltFor(PixelType type)
  {
    return !IsFloatingPoint(type);
  }

  using Filter::Filter;

  bool
  TakesLabels(const Call & /*call*/) const override
  {
    return true;
  }
};

struct OtsuThreshold : Filter
{
  static constexpr auto Region =
    key::Mask.Help("On the input's grid; only the pixels where it is not zero count").Optional();
  static constexpr auto MaskValue = Key<int>("mask-value").Default("255");
  static constexpr auto MaskOutput = Key<bool>("mask-output").Default("true");
  static constexpr auto ReturnBinMidpoint = Key<bool>("return-bin-midpoint").Default("false");
  static constexpr auto AutoMinimumMaximum = Key<bool>("auto-minimum-maximum");

  OtsuThreshold()
    : Filter({ "OtsuThreshold",
               "otsu",
               "1 above the threshold that best splits the histogram, and 0 elsewhere",
               Gives::Labels,
               { key::Bins, Region, MaskValue, MaskOutput, ReturnBinMidpoint, AutoMinimumMaximum } },
             Span::WholeImage)
  {
    showsMeasures = true;
    makesMask = true;
    gaps = Gaps::SkewHistogram;
  }

  template <typename TImage>
  using Class = itk::CudaOtsuThresholdImageFilter<TImage, BytesLike<TImage>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetNumberOfHistogramBins(call[key::Bins]);
    filter.SetInsideValue(0);
    filter.SetOutsideValue(1);
    filter.SetMaskImage(call.template ImageOrNull<typename TFilter::MaskImageType>(key::Mask));
    filter.SetMaskValue(call[MaskValue]);
    filter.SetMaskOutput(call[MaskOutput]);
    filter.SetReturnBinMidpoint(call[ReturnBinMidpoint]);
    filter.SetAutoMinimumMaximum(call.Has(AutoMinimumMaximum) ? call[AutoMinimumMaximum]
                                                              : filter.GetAutoMinimumMaximum());
  }

  template <typename TFilter>
  static Measures
  Measure(const TFilter & filter)
  {
    return { { "threshold", { static_cast<Number>(filter.GetThreshold()) } } };
  }

  void
  Check(const Call & call) const override
  {
    if (call[key::Bins] < 2 || call[key::Bins] > OtsuRule::MostBins)
    {
      call.Refuse(key::Bins, "expected 2 to " + std::to_string(OtsuRule::MostBins));
    }
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    if (operands.size() == 1)
    {
      return recipe.Append(call, { operands.front() });
    }
    recipe.DemandSameGrid(call, key::Mask, operands);
    const Slot inside = OnesWhereNotZero(recipe, operands.back());
    return recipe.Append(Call(call).Set(MaskValue, 1), { operands.front(), inside });
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.front().WithType(PixelType::UInt8);
  }
};

struct ConnectedThreshold : Filter
{
  ConnectedThreshold()
    : Filter({ "ConnectedThreshold",
               "region-grow",
               "1 on the pixels in a range that are connected to a seed",
               Gives::Labels,
               { key::Seed, key::Lower, key::Upper, key::FullyConnected } },
             Span::WholeImage)
  {
    makesMask = true;
  }

  template <typename TImage>
  using Class = itk::CudaConnectedThresholdImageFilter<TImage, BytesLike<TImage>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    using Connectivity = typename TFilter::ConnectivityEnum;
    filter.SetLower(call.PixelOr(key::Lower, filter.GetLower()));
    filter.SetUpper(call.PixelOr(key::Upper, filter.GetUpper()));
    filter.SetConnectivity(call[key::FullyConnected] ? Connectivity::FullConnectivity : Connectivity::FaceConnectivity);
    for (const std::vector<std::int64_t> & seed : call.Has(key::Seed) ? call[key::Seed] : Seeds())
    {
      typename TFilter::IndexType index{};
      std::copy_n(seed.begin(), index.size(), index.begin());
      filter.AddSeed(index);
    }
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    ResolveSeeds(call, image);
    const auto [lower, upper] = PixelsInRange(call, image.format.type);
    call.Set(key::Lower, lower > upper ? 1 : lower).Set(key::Upper, lower > upper ? 0 : upper);
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.front().WithType(PixelType::UInt8);
  }
};

struct SignedMaurerDistanceMap : OnLabels
{
  static constexpr auto InsideIsPositive = Key<bool>("inside-is-positive").Default("false");

  SignedMaurerDistanceMap()
    : OnLabels({ "SignedMaurerDistanceMap",
                 "distance",
                 "The distance to the outline of the nonzero pixels, negative inside",
                 Gives::Labels,
                 { key::Squared, key::Background.Help(""), key::UseImageSpacing, InsideIsPositive } },
               Span::WholeImage)
  {}

  template <typename TImage>
  using Class = itk::CudaSignedMaurerDistanceMapImageFilter<TImage, itk::Image<float, TImage::ImageDimension>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetSquaredDistance(call[key::Squared]);
    filter.SetBackgroundValue(call.PixelOr(key::Background, 0));
    filter.SetUseImageSpacing(call[key::UseImageSpacing]);
    filter.SetInsideIsPositive(call[InsideIsPositive]);
  }

  void
  ChooseDefaults(Call & call, const Subject & input) const override
  {
    input.DemandRightAngles(call);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const Slot input = operands.front();
    return recipe.Append(call, { IsBuiltFor(recipe[input].format.type) ? input : WhereNotZero(recipe, input) });
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.front().WithType(PixelType::Float32);
  }
};

struct ConnectedComponent : OnLabels
{
  ConnectedComponent()
    : OnLabels({ "ConnectedComponent",
                 "components",
                 "Number the objects of nonzero pixels",
                 Gives::Labels,
                 { key::FullyConnected, key::Background.Help(""), key::Mask.Help("").Optional() } },
               Span::WholeImage)
  {}

  template <typename TImage>
  using Class = itk::
    CudaConnectedComponentImageFilter<TImage, itk::Image<std::uint32_t, TImage::ImageDimension>, BytesLike<TImage>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetBackgroundValue(call.PixelOr(key::Background, 0));
    filter.SetMaskImage(call.template ImageOrNull<typename TFilter::MaskImageType>(key::Mask));
  }

  template <typename TFilter>
  static Measures
  Measure(const TFilter & filter)
  {
    return { { "objects", { static_cast<Number>(filter.GetObjectCount()) } } };
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    DemandLabels(call, recipe[operands.front()]);
    return CastLabels(recipe, call, recipe.Append(call, operands));
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.front().WithType(PixelType::UInt32);
  }
};

struct RelabelComponent : OnLabels
{
  static constexpr auto SortByObjectSize = Key<bool>("sort-by-object-size").Default("true");

  RelabelComponent()
    : OnLabels({ "RelabelComponent",
                 "relabel",
                 "Number the labels from the largest down",
                 Gives::Labels,
                 { key::MinSize, SortByObjectSize } },
               Span::WholeImage)
  {}

  template <typename TImage>
  using Class = itk::CudaRelabelComponentImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetMinimumObjectSize(static_cast<itk::SizeValueType>(call[key::MinSize]));
    filter.SetSortByObjectSize(call[SortByObjectSize]);
  }

  template <typename TFilter>
  static Measures
  Measure(const TFilter & filter)
  {
    const auto & pixels = filter.GetSizeOfObjectsInPixels();
    const auto & physical = filter.GetSizeOfObjectsInPhysicalUnits();
    return { { "objects", { static_cast<Number>(filter.GetNumberOfObjects()) } },
             { "original objects", { static_cast<Number>(filter.GetOriginalNumberOfObjects()) } },
             { "sizes", { pixels.begin(), pixels.end() } },
             { "physical sizes", { physical.begin(), physical.end() } } };
  }

  void
  Check(const Call & call) const override
  {
    CheckCount(call, key::MinSize, 0);
  }

  /** Negative labels may be more than their own type can number, and fewer than that of key::Type. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType   own = recipe[operands.front()].format.type;
    const PixelType * type = call.Find(key::Type);
    DemandLabels(call, recipe[operands.front()]);
    const bool widens = type != nullptr && IsSigned(own) && LargestLabel(*type) > LargestLabel(own);
    const Slot input = recipe.Cast(operands.front(),
                                   !widens           ? own
                                   : SizeOf(own) < 4 ? PixelType::Int32
                                                     : PixelType::Int64);
    return CastLabels(recipe, call, recipe.Append(call, { input }));
  }
};

struct LabelContour : OnLabels
{
  LabelContour()
    : OnLabels({ "LabelContour",
                 "contour",
                 "Keep the pixels that touch another label",
                 Gives::Selection,
                 { key::FullyConnected, key::Background.Help("") } },
               Span::AllAxes)
  {}

  template <typename TImage>
  using Class = itk::CudaLabelContourImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    DemandLabels(call, image);
  }
};

struct BinaryContour : OnLabels
{
  BinaryContour()
    : OnLabels({ "BinaryContour",
                 "contour",
                 "",
                 Gives::Selection,
                 { key::FullyConnected, key::Binary, key::Background },
                 key::Binary.name },
               Span::AllAxes)
  {}

  template <typename TImage>
  using Class = itk::CudaBinaryContourImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return IsBuiltFor(recipe[operands.front()].format.type) ? recipe.Append(call, operands)
                                                            : AppendOnBytes(recipe, call, operands);
  }
};
} // namespace cudafilters::catalog::entry

#endif
