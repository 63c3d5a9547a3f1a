#ifndef cudafilters_entries_Diffusion_h
#define cudafilters_entries_Diffusion_h

#include "itkCudaBilateralImageFilter.h"
#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "wrapping/catalog/GreySteps.h"

namespace cudafilters::catalog::entry
{
struct Bilateral : Filter
{
  static constexpr auto Samples = Key<int>("number-of-range-gaussian-samples").Default("100");

  Bilateral()
    : Filter({ "Bilateral",
               "bilateral",
               "Blur among pixels of similar values",
               Gives::SameUnits,
               { key::Sigma, key::RangeSigma, Samples } })
  {
    blurs = true;
  }

  template <typename TImage>
  using Class = itk::CudaBilateralImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetDomainSigma(call.ToArray(call.Sigma()));
    filter.SetRangeSigma(call[key::RangeSigma]);
    filter.SetNumberOfRangeGaussianSamples(call[Samples]);
  }

  void
  Check(const Call & call) const override
  {
    CheckGreyValues(call);
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;
};

struct Iterating : RealFilter
{
  static constexpr auto Iterations = key::Iterations.UpTo(MostIterations);

  using RealFilter::RealFilter;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetNumberOfIterations(call[Iterations]);
    filter.SetTimeStep(call.Has(key::TimeStep) ? call[key::TimeStep] : filter.GetTimeStep());
    filter.SetUseImageSpacing(call[key::UseImageSpacing]);
  }

  template <typename TFilter>
  static Measures
  Measure(const TFilter & filter)
  {
    return { { "iterations", { static_cast<Number>(filter.GetElapsedIterations()) } } };
  }
};

struct AnisotropicDiffusion : Iterating
{
  static constexpr auto        Interval = Key<int>("conductance-scaling-update-interval").Default("1");
  static constexpr Key<double> FixedGradient{ "fixed-average-gradient-magnitude" };

  AnisotropicDiffusion(std::string_view name, std::string_view help, std::string_view method)
    : Iterating({ name,
                  "diffuse",
                  help,
                  Gives::SameUnits,
                  { key::Method,
                    Iterations,
                    key::Conductance,
                    key::TimeStep,
                    key::UseImageSpacing,
                    Interval,
                    FixedGradient,
                    key::KeepsType },
                  method.empty() ? "" : key::Method.name,
                  method },
                Span::WholeImage)
  {
    gaps = Gaps::SkewMean;
  }

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    Iterating::Apply(filter, call);
    filter.SetConductanceParameter(call[key::Conductance]);
    filter.SetConductanceScalingUpdateInterval(call[Interval]);
    if (call.Has(FixedGradient))
    {
      filter.SetFixedAverageGradientMagnitude(call[FixedGradient]);
    }
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override;
};

struct GradientAnisotropicDiffusion : AnisotropicDiffusion
{
  GradientAnisotropicDiffusion()
    : AnisotropicDiffusion("GradientAnisotropicDiffusion", "Smooth within regions, and keep their edges", "")
  {}

  template <typename TImage>
  using Class = itk::CudaGradientAnisotropicDiffusionImageFilter<TImage, TImage>;
};

struct CurvatureAnisotropicDiffusion : AnisotropicDiffusion
{
  CurvatureAnisotropicDiffusion()
    : AnisotropicDiffusion("CurvatureAnisotropicDiffusion", "", "curvature")
  {}

  template <typename TImage>
  using Class = itk::CudaCurvatureAnisotropicDiffusionImageFilter<TImage, TImage>;
};

struct CurvatureFlow : Iterating
{
  CurvatureFlow()
    : Iterating({ "CurvatureFlow",
                  "curvature-flow",
                  "Smooth along edges, by straightening their contours",
                  Gives::SameUnits,
                  { Iterations, key::TimeStep, key::UseImageSpacing } },
                Span::AllAxes)
  {
    gaps = Gaps::Spread;
  }

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override;

  template <typename TImage>
  using Class = itk::CudaCurvatureFlowImageFilter<TImage, TImage>;
};
} // namespace cudafilters::catalog::entry

#endif
