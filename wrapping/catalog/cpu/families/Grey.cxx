// Resampling, smoothing that keeps edges, and derivatives.
#include "itkCudaBilateralImageFilter.h"
#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaObjectnessMeasureImageFilter.h"
#include "itkCudaResampleImageFilter.h"
#include "itkCudaUnsharpMaskImageFilter.h"
#include "wrapping/catalog/cpu/Family.h"
#include "wrapping/catalog/cpu/Interpolators.h"
#include "wrapping/catalog/cpu/VesselnessImageFilter.h"
#include "wrapping/catalog/entries/ResampleGrids.h"

namespace cudafilters::catalog
{
namespace
{

template <typename TImage>
void
AddForAnyPixels(ItkClasses & classes)
{
  Add<itk::CudaResampleImageFilter<TImage, TImage>>(classes, "Resample", [](auto & filter, auto & call) {
    constexpr unsigned int dimension = TImage::ImageDimension;
    const auto             grid = itk::ImageBase<dimension>::New();
    Place(*grid, call[key::Like].grid);
    filter.SetOutputParametersFromImage(grid);
    filter.SetDefaultPixelValue(call.PixelOr(key::Outside, 0));
    filter.SetInterpolator(NewInterpolator<TImage>(entry::InterpolatorOf(call)));
    if (call[key::Extrapolate])
    {
      filter.SetExtrapolator(itk::NearestNeighborExtrapolateImageFunction<TImage, double>::New());
    }
    filter.SetTransform(
      &dynamic_cast<itk::Transform<double, dimension, dimension> &>(*entry::TransformOf(call, dimension)));
  });
  Add<itk::CudaBilateralImageFilter<TImage, TImage>>(classes, "Bilateral", [](auto & filter, auto & call) {
    filter.SetDomainSigma(call.ToArray(call.Sigma()));
    filter.SetRangeSigma(call[Key<double>("range-sigma")]);
    filter.SetNumberOfRangeGaussianSamples(call[Key<int>("number-of-range-gaussian-samples")]);
  });

  using Precision = std::conditional_t<std::is_same_v<typename TImage::PixelType, double>, double, float>;
  Add<itk::CudaUnsharpMaskImageFilter<TImage, TImage, Precision>>(
    classes, "UnsharpMask", [](auto & filter, auto & call) {
      filter.SetSigmas(call.ToArray(call.Sigma()));
      filter.SetAmount(call[Key<double>("amount")]);
      filter.SetThreshold(call[Key<double>("threshold")]);
      filter.SetClamp(call.Or(Key<bool>("clamp"), filter.GetClamp()));
    });
}

template <typename TImage>
void
AddDiffusions(ItkClasses & classes)
{
  if constexpr (std::is_floating_point_v<typename TImage::PixelType>)
  {
    const auto iterating = [](auto & filter, auto & call) {
      filter.SetNumberOfIterations(call[Key<int>("iterations")]);
      filter.SetTimeStep(call[Key<double>("time-step")]);
      filter.SetUseImageSpacing(call[key::UseImageSpacing]);
    };
    const auto elapsed = [](const auto & filter) -> Measures {
      return { { "ElapsedIterations", { static_cast<Number>(filter.GetElapsedIterations()) } } };
    };
    Add<itk::CudaCurvatureFlowImageFilter<TImage, TImage>>(classes, "CurvatureFlow", iterating, elapsed);

    const auto diffusing = [iterating](auto & filter, auto & call) {
      iterating(filter, call);
      filter.SetConductanceParameter(call[Key<double>("conductance")]);
      filter.SetConductanceScalingUpdateInterval(call[Key<int>("conductance-scaling-update-interval")]);
      if (const Key<double> fixed("fixed-average-gradient-magnitude"); call.Has(fixed))
      {
        filter.SetFixedAverageGradientMagnitude(call[fixed]);
      }
    };
    Add<itk::CudaGradientAnisotropicDiffusionImageFilter<TImage, TImage>>(
      classes, "GradientAnisotropicDiffusion", diffusing, elapsed);
    Add<itk::CudaCurvatureAnisotropicDiffusionImageFilter<TImage, TImage>>(
      classes, "CurvatureAnisotropicDiffusion", diffusing, elapsed);
  }
}

template <typename TImage>
void
AddDerivatives(ItkClasses & classes)
{
  if constexpr (std::is_floating_point_v<typename TImage::PixelType>)
  {
    Add<itk::CudaGradientMagnitudeImageFilter<TImage, TImage>>(
      classes, "GradientMagnitude", [](auto & filter, auto & call) {
        filter.SetUseImageSpacing(call[key::UseImageSpacing]);
      });

    const auto atScale = [](auto & filter, auto & call) {
      filter.SetSigma(call.Sigma().x);
      filter.SetNormalizeAcrossScale(call[key::NormalizeAcrossScale]);
    };
    Add<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<TImage, TImage>>(
      classes, "GradientMagnitudeRecursiveGaussian", atScale);
    Add<itk::CudaLaplacianRecursiveGaussianImageFilter<TImage, TImage>>(classes, "LaplacianRecursiveGaussian", atScale);

    Add<CudaVesselnessImageFilter<TImage>>(classes, "Vesselness", [](auto & filter, auto & call) {
      for (const Length & sigma : call[key::Scales])
      {
        filter.AddScale(sigma.number);
      }
      filter.SetRule({ call[Key<double>("alpha")],
                       call[Key<double>("beta")],
                       call[Key<double>("gamma")],
                       1,
                       !call[Key<bool>("dark")],
                       false });
    });
#if __has_include("itkObjectnessMeasureImageFilter.h")
    Add<itk::CudaObjectnessMeasureImageFilter<TImage, TImage>>(
      classes, "ObjectnessMeasure", [](auto & filter, auto & call) {
        SetObjectnessRule(filter,
                          { call[Key<double>("alpha")],
                            call[Key<double>("beta")],
                            call[Key<double>("gamma")],
                            call[Key<int>("object-dimension")],
                            !call[Key<bool>("dark")],
                            call[Key<bool>("scale-objectness-measure")] });
      });
#endif
  }
}

template <typename TImage>
void
AddFamily(ItkClasses & classes)
{
  AddForAnyPixels<TImage>(classes);
  AddDiffusions<TImage>(classes);
  AddDerivatives<TImage>(classes);
}
} // namespace
} // namespace cudafilters::catalog
