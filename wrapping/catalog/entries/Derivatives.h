#ifndef cudafilters_entries_Derivatives_h
#define cudafilters_entries_Derivatives_h

#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaObjectnessMeasureImageFilter.h"
#include "itkCudaUnsharpMaskImageFilter.h"
#include "wrapping/catalog/GreySteps.h"
#include "wrapping/catalog/entries/VesselnessImageFilter.h"

namespace cudafilters::catalog::entry
{
struct GradientMagnitude : RealFilter
{
  GradientMagnitude()
    : RealFilter({ "GradientMagnitude",
                   "gradient-magnitude",
                   "The strength of edges",
                   Gives::OtherUnits,
                   { key::UseImageSpacing } },
                 Span::AllAxes)
  {}

  template <typename TImage>
  using Class = itk::CudaGradientMagnitudeImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetUseImageSpacing(call[key::UseImageSpacing]);
  }
};

template <template <typename, typename> typename TCuda>
struct GaussianDerivative : RealFilter
{
  explicit GaussianDerivative(Description description)
    : RealFilter(std::move(description))
  {
    gaps = Gaps::Spread;
  }

  template <typename TImage>
  using Class = TCuda<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetSigma(call.Sigma().x);
    filter.SetNormalizeAcrossScale(call[key::NormalizeAcrossScale]);
  }
};

struct GradientMagnitudeRecursiveGaussian : GaussianDerivative<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter>
{
  static constexpr auto Sigma = key::Sigma.Help("Blur first, by so much in the spacing's unit, or as in 2px or 1.5mm");

  GradientMagnitudeRecursiveGaussian()
    : GaussianDerivative({ "GradientMagnitudeRecursiveGaussian",
                           "gradient-magnitude",
                           "",
                           Gives::OtherUnits,
                           { Sigma.Default(""), key::NormalizeAcrossScale },
                           Sigma.name })
  {}
};

struct LaplacianRecursiveGaussian : GaussianDerivative<itk::CudaLaplacianRecursiveGaussianImageFilter>
{
  static constexpr auto Sigma = key::Sigma.Help("In the spacing's unit, or as in 2px or 1.5mm");

  LaplacianRecursiveGaussian()
    : GaussianDerivative({ "LaplacianRecursiveGaussian",
                           "laplacian",
                           "The Laplacian of a Gaussian",
                           Gives::OtherUnits,
                           { Sigma, key::NormalizeAcrossScale } })
  {}
};

struct UnsharpMask : Filter
{
  static constexpr Key<bool> Clamps{ "clamp" };

  UnsharpMask()
    : Filter({ "UnsharpMask",
               "unsharp",
               "Sharpen, by adding what a blur removes",
               Gives::SameUnits,
               { key::Sigma, key::Amount, key::Threshold, Clamps } })
  {
    gaps = Gaps::Spread;
  }

  /** In the precision that SimpleITK takes. */
  template <typename TImage>
  using Class = itk::CudaUnsharpMaskImageFilter<
    TImage,
    TImage,
    std::conditional_t<std::is_same_v<typename TImage::PixelType, double>, double, float>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetSigmas(call.ToArray(call.Sigma()));
    filter.SetAmount(call[key::Amount]);
    filter.SetThreshold(call[key::Threshold]);
    filter.SetClamp(call.Has(Clamps) ? call[Clamps] : filter.GetClamp());
  }

  void
  Check(const Call & call) const override
  {
    CheckGreyValues(call);
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override
  {
    Filter::Resolve(call, image, recipe);
    CheckRecursions(call, key::Sigma, NumbersOf(call[key::Sigma], image.dimension), image);
  }
};

struct Vesselness : RealFilter
{
  Vesselness()
    : RealFilter({ "Vesselness",
                   "vesselness",
                   "How much each pixel looks like part of a tube, from 0 to 1",
                   Gives::OtherUnits,
                   { key::Scales, key::Dark, key::Alpha, key::Beta, key::Gamma } },
                 Span::AllAxes)
  {
    gaps = Gaps::Spread;
  }

  /** Its parent is ours, so no program asks ITK for one. */
  static constexpr bool IsInFactory = false;

  template <typename TImage>
  using Class = CudaVesselnessImageFilter<TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    for (const Length & sigma : call[key::Scales])
    {
      filter.AddScale(sigma.number);
    }
    filter.SetRule({ call[key::Alpha], call[key::Beta], call[key::Gamma], 1, !call[key::Dark], false });
  }
};

#if __has_include("itkObjectnessMeasureImageFilter.h")
/** For the factory: SimpleITK calls it. */
struct ObjectnessMeasure : RealFilter
{
  static constexpr auto ObjectDimension = Key<int>("object-dimension").Default("1");
  static constexpr auto Scaled = Key<bool>("scale-objectness-measure").Default("true");

  ObjectnessMeasure()
    : RealFilter({ "ObjectnessMeasure",
                   "",
                   "",
                   Gives::OtherUnits,
                   { key::Dark, key::Alpha, key::Beta, key::Gamma, ObjectDimension, Scaled } },
                 Span::AllAxes)
  {}

  template <typename TImage>
  using Class = itk::CudaObjectnessMeasureImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    SetObjectnessRule(
      filter,
      { call[key::Alpha], call[key::Beta], call[key::Gamma], call[ObjectDimension], !call[key::Dark], call[Scaled] });
  }
};

using FromRemoteModules = std::tuple<ObjectnessMeasure>;
#else
using FromRemoteModules = std::tuple<>;
#endif
} // namespace cudafilters::catalog::entry

#endif
