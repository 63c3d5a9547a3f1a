#ifndef cudafilters_entries_Morphology_h
#define cudafilters_entries_Morphology_h

#include "itkCudaBinaryDilateImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaBlackTopHatImageFilter.h"
#include "itkCudaClosingByReconstructionImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaGrayscaleFunctionDilateImageFilter.h"
#include "itkCudaGrayscaleFunctionErodeImageFilter.h"
#include "itkCudaGrayscaleMorphologicalClosingImageFilter.h"
#include "itkCudaGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkCudaMorphologicalGradientImageFilter.h"
#include "itkCudaOpeningByReconstructionImageFilter.h"
#include "itkCudaWhiteTopHatImageFilter.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::entry
{
/** For a top-hat or a gradient, which may not fit into the type of the pixels that it is the difference of. */
Slot
AppendDifference(Recipe & recipe, const Call & call, Slot input);

/** For an element whose heights may carry a pixel beyond its type. */
Slot
AppendWithHeights(Recipe & recipe, Call call, Slot input, bool dilates);

/** Adds the parameters of a flat structuring element to the description's. */
template <template <typename, typename, typename> typename TCuda>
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

  template <typename TImage>
  using Class = TCuda<TImage, TImage, itk::FlatStructuringElement<TImage::ImageDimension>>;
};

/** The element comes first, since setting it chooses an algorithm. */
template <typename TFilter, typename TCall>
void
SetElementAndAlgorithm(TFilter & filter, TCall & call)
{
  filter.SetKernel(call.Element());
  if (call.Has(key::Algorithm))
  {
    filter.SetAlgorithm(call[key::Algorithm]);
  }
}

template <template <typename, typename, typename> typename TCuda>
struct GrayscalePass : WithElement<TCuda>
{
  GrayscalePass(std::string_view name, std::string_view command, std::string_view help)
    : WithElement<TCuda>({ name, command, help, Gives::Selection, { key::Algorithm, key::BoundaryValue } })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    SetElementAndAlgorithm(filter, call);
    filter.SetBoundary(call.PixelOr(key::BoundaryValue, filter.GetBoundary()));
  }
};

struct GrayscaleDilate : GrayscalePass<itk::CudaGrayscaleDilateImageFilter>
{
  GrayscaleDilate()
    : GrayscalePass("GrayscaleDilate", "dilate", "Grow bright objects")
  {}
};

struct GrayscaleErode : GrayscalePass<itk::CudaGrayscaleErodeImageFilter>
{
  GrayscaleErode()
    : GrayscalePass("GrayscaleErode", "erode", "Shrink bright objects")
  {}
};

template <template <typename, typename, typename> typename TCuda>
struct GrayscalePair : WithElement<TCuda>
{
  GrayscalePair(std::string_view name, std::string_view command, std::string_view help)
    : WithElement<TCuda>({ name, command, help, Gives::Selection, { key::SafeBorder, key::Algorithm } })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    SetElementAndAlgorithm(filter, call);
    filter.SetSafeBorder(call[key::SafeBorder]);
  }
};

struct GrayscaleOpening : GrayscalePair<itk::CudaGrayscaleMorphologicalOpeningImageFilter>
{
  GrayscaleOpening()
    : GrayscalePair("GrayscaleMorphologicalOpening", "open", "Remove small bright objects")
  {}
};

struct GrayscaleClosing : GrayscalePair<itk::CudaGrayscaleMorphologicalClosingImageFilter>
{
  GrayscaleClosing()
    : GrayscalePair("GrayscaleMorphologicalClosing", "close", "Fill small dark holes")
  {}
};

template <template <typename, typename, typename> typename TCuda>
struct ByReconstruction : WithElement<TCuda>
{
  ByReconstruction(std::string_view name, std::string_view command)
    : WithElement<TCuda>(
        { name,
          command,
          "",
          Gives::Selection,
          { key::ByReconstruction, key::FullyConnected.Needs(key::ByReconstruction), key::PreserveIntensities },
          key::ByReconstruction.name,
          "true" })
  {
    this->span = Span::WholeImage;
    this->gaps = Gaps::StopFronts;
  }

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetKernel(call.Element());
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetPreserveIntensities(call[key::PreserveIntensities]);
  }
};

struct OpeningByReconstruction : ByReconstruction<itk::CudaOpeningByReconstructionImageFilter>
{
  OpeningByReconstruction()
    : ByReconstruction("OpeningByReconstruction", "open")
  {}
};

struct ClosingByReconstruction : ByReconstruction<itk::CudaClosingByReconstructionImageFilter>
{
  ClosingByReconstruction()
    : ByReconstruction("ClosingByReconstruction", "close")
  {}
};

template <template <typename, typename, typename> typename TCuda>
struct TopHat : WithElement<TCuda>
{
  TopHat(std::string_view name, std::string_view command, std::string_view help)
    : WithElement<TCuda>({ name, command, help, Gives::OtherUnits, { key::SafeBorder, key::Algorithm } })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    SetElementAndAlgorithm(filter, call);
    filter.SetForceAlgorithm(call.Has(key::Algorithm));
    filter.SetSafeBorder(call[key::SafeBorder]);
  }
};

struct WhiteTopHat : TopHat<itk::CudaWhiteTopHatImageFilter>
{
  WhiteTopHat()
    : TopHat("WhiteTopHat", "white-top-hat", "The image minus its opening")
  {}
};

struct BlackTopHat : TopHat<itk::CudaBlackTopHatImageFilter>
{
  BlackTopHat()
    : TopHat("BlackTopHat", "black-top-hat", "The closing minus the image")
  {}
};

struct MorphologicalGradient : WithElement<itk::CudaMorphologicalGradientImageFilter>
{
  MorphologicalGradient()
    : WithElement({ "MorphologicalGradient",
                    "gradient",
                    "The dilation minus the erosion",
                    Gives::OtherUnits,
                    { key::Algorithm } })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    SetElementAndAlgorithm(filter, call);
  }
};

template <template <typename, typename, typename> typename TCuda>
struct BinaryPass : WithElement<TCuda>
{
  BinaryPass(std::string_view name, std::string_view command)
    : WithElement<TCuda>({ name,
                           command,
                           "",
                           Gives::Selection,
                           { key::Binary, key::Background, key::BoundaryToForeground },
                           key::Binary.name })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetKernel(call.Element());
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
    if (call.Has(key::BoundaryToForeground))
    {
      filter.SetBoundaryToForeground(call[key::BoundaryToForeground]);
    }
  }
};

struct BinaryDilate : BinaryPass<itk::CudaBinaryDilateImageFilter>
{
  BinaryDilate()
    : BinaryPass("BinaryDilate", "dilate")
  {}
};

struct BinaryErode : BinaryPass<itk::CudaBinaryErodeImageFilter>
{
  BinaryErode()
    : BinaryPass("BinaryErode", "erode")
  {}
};

/** ITK's class has no safe border. The command takes the option as it does for the grey one, and it changes nothing. */
struct BinaryOpening : WithElement<itk::CudaBinaryMorphologicalOpeningImageFilter>
{
  BinaryOpening()
    : WithElement({ "BinaryMorphologicalOpening",
                    "open",
                    "",
                    Gives::Selection,
                    { key::Binary, key::Background, key::SafeBorder },
                    key::Binary.name })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetKernel(call.Element());
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
  }
};

struct BinaryClosing : WithElement<itk::CudaBinaryMorphologicalClosingImageFilter>
{
  BinaryClosing()
    : WithElement({ "BinaryMorphologicalClosing",
                    "close",
                    "",
                    Gives::Selection,
                    { key::Binary, key::SafeBorder },
                    key::Binary.name })
  {}

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetKernel(call.Element());
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetSafeBorder(call[key::SafeBorder]);
  }
};

template <template <typename, typename, typename> typename TCuda>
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
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return AppendWithHeights(recipe, call, operands.front(), command == "function-dilate");
  }

  template <typename TImage>
  using Class = TCuda<TImage, TImage, itk::Neighborhood<double, TImage::ImageDimension>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetKernel(call.KernelValues());
    if (call.Has(key::Boundary))
    {
      filter.OverrideBoundaryCondition(call.NewBoundaryCondition());
    }
  }
};

struct FunctionDilate : WithHeights<itk::CudaGrayscaleFunctionDilateImageFilter>
{
  FunctionDilate()
    : WithHeights("GrayscaleFunctionDilate", "function-dilate", "Dilate by an element with heights")
  {}
};

struct FunctionErode : WithHeights<itk::CudaGrayscaleFunctionErodeImageFilter>
{
  FunctionErode()
    : WithHeights("GrayscaleFunctionErode", "function-erode", "Erode by an element with heights")
  {}
};
} // namespace cudafilters::catalog::entry

#endif
