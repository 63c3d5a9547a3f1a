#ifndef cudafilters_entries_Watershed_h
#define cudafilters_entries_Watershed_h

#include "itkCudaMorphologicalWatershedFromMarkersImageFilter.h"
#include "itkCudaMorphologicalWatershedImageFilter.h"
#include "itkCudaRegionalMaximaImageFilter.h"
#include "itkCudaRegionalMinimaImageFilter.h"
#include "itkCudaValuedRegionalMaximaImageFilter.h"
#include "itkCudaValuedRegionalMinimaImageFilter.h"
#include "wrapping/catalog/entries/Reconstruction.h"

/** The watershed, and the extrema that it floods from. */
namespace cudafilters::catalog::entry
{
template <template <typename, typename> typename TCuda>
struct MarkedExtrema : Flooding
{
  explicit MarkedExtrema(Description description)
    : Flooding(std::move(description))
  {
    makesMask = true;
  }

  template <typename TImage>
  using Class = TCuda<TImage, BytesLike<TImage>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetForegroundValue(1);
    filter.SetBackgroundValue(0);
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.front().WithType(PixelType::UInt8);
  }
};

struct RegionalMaxima : MarkedExtrema<itk::CudaRegionalMaximaImageFilter>
{
  static constexpr auto FlatIsMaxima = Key<bool>("flat-is-maxima").Default("true");

  RegionalMaxima()
    : MarkedExtrema({ "RegionalMaxima",
                      "regional-maxima",
                      "1 on the plateaus that have no higher neighbour",
                      Gives::Labels,
                      { FlatIsMaxima } })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    MarkedExtrema::Apply(filter, call);
    filter.SetFlatIsMaxima(call[FlatIsMaxima]);
  }
};

struct RegionalMinima : MarkedExtrema<itk::CudaRegionalMinimaImageFilter>
{
  static constexpr auto FlatIsMinima = Key<bool>("flat-is-minima").Default("true");

  RegionalMinima()
    : MarkedExtrema({ "RegionalMinima",
                      "regional-minima",
                      "1 on the plateaus that have no lower neighbour",
                      Gives::Labels,
                      { FlatIsMinima } })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    MarkedExtrema::Apply(filter, call);
    filter.SetFlatIsMinima(call[FlatIsMinima]);
  }
};

template <template <typename, typename> typename TCuda>
struct ValuedExtrema : Flooding
{
  ValuedExtrema(std::string_view name, std::string_view command)
    : Flooding({ name, command, "", Gives::Selection, { key::Valued }, key::Valued.name, "true" })
  {}

  template <typename TImage>
  using Class = TCuda<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
  }

  template <typename TFilter>
  static Measures
  Measure(const TFilter & filter)
  {
    return { { "flat", { static_cast<Number>(filter.GetFlat()) } } };
  }
};

struct ValuedRegionalMaxima : ValuedExtrema<itk::CudaValuedRegionalMaximaImageFilter>
{
  ValuedRegionalMaxima()
    : ValuedExtrema("ValuedRegionalMaxima", "regional-maxima")
  {}
};

struct ValuedRegionalMinima : ValuedExtrema<itk::CudaValuedRegionalMinimaImageFilter>
{
  ValuedRegionalMinima()
    : ValuedExtrema("ValuedRegionalMinima", "regional-minima")
  {}
};

struct MorphologicalWatershed : Flooding
{
  MorphologicalWatershed()
    : Flooding({ "MorphologicalWatershed",
                 "watershed",
                 "Number the basins that fill from the minima, or from markers",
                 Gives::Labels,
                 { key::Level, key::Lines } })
  {}

  template <typename TImage>
  using Class = itk::CudaMorphologicalWatershedImageFilter<TImage, itk::Image<std::uint32_t, TImage::ImageDimension>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetMarkWatershedLine(call[key::Lines]);
    filter.SetLevel(call.PixelOr(key::Level, 0));
  }

  void
  Check(const Call & call) const override
  {
    CheckNotNegative(call, key::Level);
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    CheckPixel(call, key::Level, call[key::Level], image.format.type);
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return CastLabels(recipe, call, recipe.Append(call, operands));
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.front().WithType(PixelType::UInt32);
  }
};

template <typename TLabel>
struct WithMarkers : Flooding
{
  using Flooding::Flooding;

  template <typename TImage>
  using Class =
    itk::CudaMorphologicalWatershedFromMarkersImageFilter<TImage, itk::Image<TLabel, TImage::ImageDimension>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetMarkWatershedLine(call[key::Lines]);
    filter.SetMarkerImage(call.template ImageOrNull<typename TFilter::LabelImageType>(key::Markers));
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    AnyImage output = inputs.front().WithType(PixelTypeOf<TLabel>());
    output.format.channels = std::max(output.format.channels, inputs.back().format.channels);
    return output;
  }
};

/** The result has the markers' type. Only their equality matters, so two classes serve all types. */
struct WatershedFromMarkers : WithMarkers<std::uint32_t>
{
  WatershedFromMarkers()
    : WithMarkers({ "MorphologicalWatershedFromMarkers",
                    "watershed",
                    "",
                    Gives::Labels,
                    { key::Markers, key::Lines },
                    key::Markers.name })
  {}

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return AppendWatershedFromMarkers(recipe, call, operands);
  }
};

struct WatershedFromWideMarkers : WithMarkers<std::uint64_t>
{
  WatershedFromWideMarkers()
    : WithMarkers({ "WatershedFromWideMarkers", "", "", Gives::Labels, { key::Markers, key::Lines } })
  {}
};
} // namespace cudafilters::catalog::entry

#endif
