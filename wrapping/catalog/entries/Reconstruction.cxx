#include "plans/itkCudaFloodPlans.h"
#include "plans/itkCudaObjectPlans.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog::key
{
constexpr auto By = Key<Choice>("by", "dilation|erosion", "Whether the marker rises to the image or sinks to it")
                      .Default("dilation")
                      .NotSampled();
constexpr Key<AnyImage> Limit("limit"); ///< The mask of a reconstruction.
} // namespace cudafilters::catalog::key

/** Reconstructions, and the filters that are made of one. */
namespace cudafilters::catalog::entry
{
namespace
{
struct GrayscaleFillhole : Flooding
{
  GrayscaleFillhole()
    : Flooding({ "GrayscaleFillhole",
                 "fill-holes",
                 "Fill dark regions that do not reach the image's edge",
                 Gives::Selection,
                 {} })
  {
    accelerator.options = "FullyConnected";
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::FillBasins(in.Image(), in.dimension, ConnectivityOf(call));
  }
};

struct BinaryFillhole : Flooding
{

  BinaryFillhole()
    : Flooding({ "BinaryFillhole", "fill-holes", "", Gives::Selection, { key::Binary }, key::Binary.name })
  {
    accelerator.options = "FullyConnected ForegroundValue:binary";
    accelerator.pixels = Accelerator::Integers;
  }

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return IsUsualForMasks(recipe[operands.front()].format.type) ? recipe.Append(call, operands)
                                                                 : AppendOnBytes(recipe, call, operands);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BinaryFillhole(in.Image(), in.dimension, ConnectivityOf(call), in.Pixel(call[key::Binary]));
  }
};

/** The user's input is the mask, and ITK's is the marker. So a recipe's line has key::Limit as its second image. */
struct FromMarker : Flooding
{
  explicit FromMarker(Description description)
    : Flooding(std::move(description))
  {
    parameters.insert(parameters.begin(), { key::Limit, key::Marker, key::By });
    accelerator.options = "FullyConnected UseInternalCopy";
    accelerator.images = "markerImage maskImage";
  }

  /** Computes in a type that holds both images. The result has the input's type. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    const PixelType own = recipe[operands.front()].format.type;
    const PixelType common = CommonType(own, recipe[operands.at(1)].format.type);
    recipe.DemandSameGrid(call, key::Marker, operands);
    const Slot result =
      AppendSwapped(recipe, call, { recipe.Cast(operands.back(), common), recipe.Cast(operands.front(), common) });
    return call.Has(key::Type) ? result : recipe.Saturate(result, own);
  }

  virtual Slot
  AppendSwapped(Recipe & recipe, const Call & call, const Slots & operands) const
  {
    return recipe.Append(call, operands);
  }
};

struct ReconstructionByDilation : FromMarker
{
  ReconstructionByDilation()
    : FromMarker(
        { "ReconstructionByDilation", "reconstruct", "Grow a marker as far as the image allows", Gives::Selection, {} })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Reconstruct(in.Image(), in.images.back(), Morphology::Dilate, in.dimension, ConnectivityOf(call));
  }
};

struct ReconstructionByErosion : FromMarker
{
  ReconstructionByErosion()
    : FromMarker({ "ReconstructionByErosion", "reconstruct", "", Gives::Selection, {}, key::By.name, "erosion" })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::Reconstruct(in.Image(), in.images.back(), Morphology::Erode, in.dimension, ConnectivityOf(call));
  }
};

struct BinaryReconstruction : FromMarker
{

  BinaryReconstruction()
    : FromMarker({ "BinaryReconstructionByDilation",
                   "reconstruct",
                   "",
                   Gives::Selection,
                   { key::Binary, key::Background },
                   key::Binary.name })
  {
    accelerator.options = "BackgroundValue:background ForegroundValue:binary FullyConnected";
    accelerator.pixels = Accelerator::Integers;
  }

  Slot
  AppendSwapped(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return IsUsualForMasks(recipe[operands.front()].format.type) ? recipe.Append(call, operands)
                                                                 : AppendOnBytes(recipe, call, operands);
  }

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    return plans::BinaryReconstructionByDilation(
      in.Image(), in.images.back(), ConnectivityOf(call), in.Pixel(call[key::Binary]), in.Pixel(call[key::Background]));
  }
};

struct WithHeight : Flooding
{
  WithHeight(std::string_view name, std::string_view command, std::string_view help)
    : Flooding({ name, command, help, Gives::SameUnits, { key::Height } })
  {}

  Plan
  MakePlan(const Call & call, const PlanInputs & in) const override
  {
    const Morphology operation = command == "h-maxima" ? Morphology::Dilate : Morphology::Erode;
    return plans::HExtrema(in.Image(), operation, in.AsDouble(call[key::Height]), in.dimension, ConnectivityOf(call));
  }
};

struct HMaxima : WithHeight
{
  HMaxima()
    : WithHeight("HMaxima", "h-maxima", "Lower every peak by a height, which levels the smaller ones")
  {
    accelerator.options = "Height";
    accelerator.itkOptions = "FullyConnected";
  }
};

struct HMinima : WithHeight
{
  HMinima()
    : WithHeight("HMinima", "h-minima", "Raise every pit by a height, which levels the smaller ones")
  {
    accelerator.options = "Height FullyConnected";
  }
};
} // namespace

Entries
ReconstructionEntries()
{
  return { new GrayscaleFillhole,
           new BinaryFillhole,
           new ReconstructionByDilation,
           new ReconstructionByErosion,
           new BinaryReconstruction,
           new HMaxima,
           new HMinima };
}
} // namespace cudafilters::catalog::entry
