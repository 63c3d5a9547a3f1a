#ifndef cudafilters_entries_Reconstruction_h
#define cudafilters_entries_Reconstruction_h

#include "itkCudaBinaryFillholeImageFilter.h"
#include "itkCudaBinaryReconstructionByDilationImageFilter.h"
#include "itkCudaGrayscaleFillholeImageFilter.h"
#include "itkCudaHMaximaImageFilter.h"
#include "itkCudaHMinimaImageFilter.h"
#include "itkCudaReconstructionByDilationImageFilter.h"
#include "itkCudaReconstructionByErosionImageFilter.h"
#include "wrapping/catalog/MaskSteps.h"

/** Reconstructions, and the filters that are made of one. */
namespace cudafilters::catalog::entry
{
/** Adds key::FullyConnected to the description's parameters. */
struct Flooding : Filter
{
  explicit Flooding(Description description)
    : Filter(std::move(description), Span::WholeImage)
  {
    parameters.insert(parameters.end() - 1, key::FullyConnected);
    gaps = Gaps::StopFronts;
  }
};

/** ITK's label maps take long to compile, so their filters are built for the usual types of a mask. */
constexpr bool
IsUsualForMasks(PixelType type)
{
  return !IsFloatingPoint(type) && type != PixelType::Int8 && SizeOf(type) < 8;
}

struct GrayscaleFillhole : Flooding
{
  GrayscaleFillhole()
    : Flooding({ "GrayscaleFillhole",
                 "fill-holes",
                 "Fill dark regions that do not reach the image's edge",
                 Gives::Selection,
                 {} })
  {}

  template <typename TImage>
  using Class = itk::CudaGrayscaleFillholeImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
  }
};

struct BinaryFillhole : Flooding
{
  static constexpr auto IsBuiltFor = IsUsualForMasks;

  BinaryFillhole()
    : Flooding({ "BinaryFillhole", "fill-holes", "", Gives::Selection, { key::Binary }, key::Binary.name })
  {}

  template <typename TImage>
  using Class = itk::CudaBinaryFillholeImageFilter<TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return IsBuiltFor(recipe[operands.front()].format.type) ? recipe.Append(call, operands)
                                                            : AppendOnBytes(recipe, call, operands);
  }
};

/** The user's input is the mask, and ITK's is the marker. So a recipe's line has key::Limit as its second image. */
struct FromMarker : Flooding
{
  explicit FromMarker(Description description)
    : Flooding(std::move(description))
  {
    parameters.insert(parameters.begin(), { key::Limit, key::Marker, key::By });
  }

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetMaskImage(call.template ImageOrNull<typename TFilter::InputImageType>(key::Limit));
  }

  /** In a type that holds both images. The result has the input's. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType own = recipe[operands.front()].format.type;
    const PixelType common = CommonType(own, recipe[operands.at(1)].format.type);
    recipe.DemandSameGrid(call, key::Marker, operands);
    const Slot result =
      AppendSwapped(recipe, call, { recipe.Cast(operands.back(), common), recipe.Cast(operands.front(), common) });
    return call.Find(key::Type) != nullptr ? result : recipe.Saturate(result, own);
  }

  virtual Slot
  AppendSwapped(Recipe & recipe, const Call & call, const Slots & operands) const
  {
    return recipe.Append(call, operands);
  }

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & inputs) const override
  {
    return inputs.back().WithoutPixels();
  }
};

struct ReconstructionByDilation : FromMarker
{
  ReconstructionByDilation()
    : FromMarker(
        { "ReconstructionByDilation", "reconstruct", "Grow a marker as far as the image allows", Gives::Selection, {} })
  {}

  template <typename TImage>
  using Class = itk::CudaReconstructionByDilationImageFilter<TImage, TImage>;
};

struct ReconstructionByErosion : FromMarker
{
  ReconstructionByErosion()
    : FromMarker({ "ReconstructionByErosion", "reconstruct", "", Gives::Selection, {}, key::By.name, "erosion" })
  {}

  template <typename TImage>
  using Class = itk::CudaReconstructionByErosionImageFilter<TImage, TImage>;
};

struct BinaryReconstruction : FromMarker
{
  static constexpr auto IsBuiltFor = IsUsualForMasks;

  BinaryReconstruction()
    : FromMarker({ "BinaryReconstructionByDilation",
                   "reconstruct",
                   "",
                   Gives::Selection,
                   { key::Binary, key::Background },
                   key::Binary.name })
  {}

  template <typename TImage>
  using Class = itk::CudaBinaryReconstructionByDilationImageFilter<TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    FromMarker::Apply(filter, call);
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
  }

  Slot
  AppendSwapped(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return IsBuiltFor(recipe[operands.front()].format.type) ? recipe.Append(call, operands)
                                                            : AppendOnBytes(recipe, call, operands);
  }
};

template <template <typename, typename> typename TCuda>
struct WithHeight : Flooding
{
  WithHeight(std::string_view name, std::string_view command, std::string_view help)
    : Flooding({ name, command, help, Gives::SameUnits, { key::Height } })
  {}

  template <typename TImage>
  using Class = TCuda<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetHeight(call.PixelOr(key::Height, 0));
  }

  void
  Check(const Call & call) const override
  {
    CheckNotNegative(call, key::Height);
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & /*recipe*/) const override
  {
    CheckPixel(call, key::Height, call[key::Height], image.format.type);
  }
};

struct HMaxima : WithHeight<itk::CudaHMaximaImageFilter>
{
  HMaxima()
    : WithHeight("HMaxima", "h-maxima", "Lower every peak by a height, which levels the smaller ones")
  {}
};

struct HMinima : WithHeight<itk::CudaHMinimaImageFilter>
{
  HMinima()
    : WithHeight("HMinima", "h-minima", "Raise every pit by a height, which levels the smaller ones")
  {}
};
} // namespace cudafilters::catalog::entry

#endif
