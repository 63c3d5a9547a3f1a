// The linear filters, morphology, and the filters of single pixels.
#include "itkCudaBinaryDilateImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaBinaryThresholdImageFilter.h"
#include "itkCudaBlackTopHatImageFilter.h"
#include "itkCudaBoxMeanImageFilter.h"
#include "itkCudaClampImageFilter.h"
#include "itkCudaClosingByReconstructionImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaGrayscaleFunctionDilateImageFilter.h"
#include "itkCudaGrayscaleFunctionErodeImageFilter.h"
#include "itkCudaGrayscaleMorphologicalClosingImageFilter.h"
#include "itkCudaGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkCudaMaskImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMorphologicalGradientImageFilter.h"
#include "itkCudaNeighborhoodOperatorImageFilter.h"
#include "itkCudaNoiseImageFilter.h"
#include "itkCudaOpeningByReconstructionImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaRescaleIntensityImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaWhiteTopHatImageFilter.h"
#include "wrapping/catalog/cpu/Family.h"

namespace cudafilters::catalog
{
namespace
{
template <typename TImage>
void
AddLinear(ItkClasses & classes)
{
  const auto radius = [](auto & filter, auto & call) { filter.SetRadius(call.Radius()); };
  Add<itk::CudaMeanImageFilter<TImage, TImage>>(classes, "Mean", radius);
  Add<itk::CudaBoxMeanImageFilter<TImage, TImage>>(classes, "BoxMean", radius);
  Add<itk::CudaNoiseImageFilter<TImage, TImage>>(classes, "Noise", radius);

  Add<itk::CudaDiscreteGaussianImageFilter<TImage, TImage>>(
    classes, "DiscreteGaussian", [](auto & filter, auto & call) {
      filter.SetVariance(call.ToArray(call.Or(Key<Triple<double>>("variance"), call.Sigma() * call.Sigma())));
      filter.SetMaximumError(call[Key<double>("maximum-error")]);
      filter.SetMaximumKernelWidth(call.Or(Key<int>("maximum-kernel-width"), filter.GetMaximumKernelWidth()));
      filter.SetFilterDimensionality(
        std::min<unsigned int>(call[Key<int>("filter-dimensionality")], TImage::ImageDimension));
      filter.SetUseImageSpacing(call[key::UseImageSpacing]);
      if (call.Has(key::Boundary))
      {
        filter.SetInputBoundaryCondition(call.NewBoundaryCondition());
        filter.SetRealBoundaryCondition(filter.GetInputBoundaryCondition());
      }
    });
  Add<itk::CudaSmoothingRecursiveGaussianImageFilter<TImage, TImage>>(
    classes, "SmoothingRecursiveGaussian", [](auto & filter, auto & call) {
      filter.SetSigmaArray(call.ToArray(call.Sigma()));
      filter.SetNormalizeAcrossScale(call[key::NormalizeAcrossScale]);
    });
  Add<itk::CudaRecursiveGaussianImageFilter<TImage, TImage>>(
    classes, "RecursiveGaussian", [](auto & filter, auto & call) {
      filter.SetDirection(call.Or(key::Axis, 0));
      filter.SetSigma(call.Sigma()[call.Or(key::Axis, 0)]);
      filter.SetOrder(static_cast<itk::GaussianOrderEnum>(call[Key<int>("order")]));
      filter.SetNormalizeAcrossScale(call[key::NormalizeAcrossScale]);
    });

  Add<itk::CudaConvolutionImageFilter<TImage, ImageLike<TImage, double>, TImage>>(
    classes, "Convolution", [](auto & filter, auto & call) {
      filter.SetKernelImage(call.KernelImage());
      filter.SetNormalize(call[Key<bool>("normalize")]);
      if (call[Key<bool>("normalize")] && !call.IsForCuda()) // As a reference, ITK must add up the kernel as ours does.
      {
        filter.SetNumberOfWorkUnits(1);
      }
      if (call[key::Valid])
      {
        filter.SetOutputRegionModeToValid();
      }
      if (call.Has(key::Boundary))
      {
        filter.SetBoundaryCondition(call.NewBoundaryCondition());
      }
    });
  Add<itk::CudaNeighborhoodOperatorImageFilter<TImage, TImage, double>>(
    classes, "NeighborhoodOperator", [](auto & filter, auto & call) {
      filter.SetOperator(call.KernelValues());
      if (call.Has(key::Boundary))
      {
        filter.OverrideBoundaryCondition(call.NewBoundaryCondition());
      }
    });
}

/** The element comes first, since setting it chooses an algorithm. */
constexpr auto SetElement = [](auto & filter, auto & call) {
  filter.SetKernel(call.Element());
  if (call.Has(key::Algorithm))
  {
    filter.SetAlgorithm(call[key::Algorithm]);
  }
};

template <typename TImage>
void
AddGreyMorphology(ItkClasses & classes)
{
  using Flat = itk::FlatStructuringElement<TImage::ImageDimension>;
  Add<itk::CudaMorphologicalGradientImageFilter<TImage, TImage, Flat>>(classes, "MorphologicalGradient", SetElement);

  const auto onePass = [](auto & filter, auto & call) {
    SetElement(filter, call);
    filter.SetBoundary(call.PixelOr(Key<Number>("boundary-value"), filter.GetBoundary()));
  };
  Add<itk::CudaGrayscaleDilateImageFilter<TImage, TImage, Flat>>(classes, "GrayscaleDilate", onePass);
  Add<itk::CudaGrayscaleErodeImageFilter<TImage, TImage, Flat>>(classes, "GrayscaleErode", onePass);

  const auto twoPasses = [](auto & filter, auto & call) {
    SetElement(filter, call);
    filter.SetSafeBorder(call[key::SafeBorder]);
  };
  Add<itk::CudaGrayscaleMorphologicalOpeningImageFilter<TImage, TImage, Flat>>(
    classes, "GrayscaleMorphologicalOpening", twoPasses);
  Add<itk::CudaGrayscaleMorphologicalClosingImageFilter<TImage, TImage, Flat>>(
    classes, "GrayscaleMorphologicalClosing", twoPasses);

  const auto topHat = [twoPasses](auto & filter, auto & call) {
    twoPasses(filter, call);
    filter.SetForceAlgorithm(call.Has(key::Algorithm));
  };
  Add<itk::CudaWhiteTopHatImageFilter<TImage, TImage, Flat>>(classes, "WhiteTopHat", topHat);
  Add<itk::CudaBlackTopHatImageFilter<TImage, TImage, Flat>>(classes, "BlackTopHat", topHat);

  const auto byReconstruction = [](auto & filter, auto & call) {
    filter.SetKernel(call.Element());
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetPreserveIntensities(call[Key<bool>("preserve-intensities")]);
  };
  Add<itk::CudaOpeningByReconstructionImageFilter<TImage, TImage, Flat>>(
    classes, "OpeningByReconstruction", byReconstruction);
  Add<itk::CudaClosingByReconstructionImageFilter<TImage, TImage, Flat>>(
    classes, "ClosingByReconstruction", byReconstruction);

  using Heights = itk::Neighborhood<double, TImage::ImageDimension>;
  const auto withHeights = [](auto & filter, auto & call) {
    filter.SetKernel(call.KernelValues());
    if (call.Has(key::Boundary))
    {
      filter.OverrideBoundaryCondition(call.NewBoundaryCondition());
    }
  };
  Add<itk::CudaGrayscaleFunctionDilateImageFilter<TImage, TImage, Heights>>(
    classes, "GrayscaleFunctionDilate", withHeights);
  Add<itk::CudaGrayscaleFunctionErodeImageFilter<TImage, TImage, Heights>>(
    classes, "GrayscaleFunctionErode", withHeights);
}

template <typename TImage>
void
AddBinaryMorphology(ItkClasses & classes)
{
  using Flat = itk::FlatStructuringElement<TImage::ImageDimension>;
  const auto withValues = [](auto & filter, auto & call) {
    filter.SetKernel(call.Element());
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
  };
  const auto onePass = [withValues](auto & filter, auto & call) {
    withValues(filter, call);
    filter.SetBoundaryToForeground(call.Or(Key<bool>("boundary-to-foreground"), filter.GetBoundaryToForeground()));
  };
  Add<itk::CudaBinaryDilateImageFilter<TImage, TImage, Flat>>(classes, "BinaryDilate", onePass);
  Add<itk::CudaBinaryErodeImageFilter<TImage, TImage, Flat>>(classes, "BinaryErode", onePass);
  Add<itk::CudaBinaryMorphologicalOpeningImageFilter<TImage, TImage, Flat>>(
    classes, "BinaryMorphologicalOpening", withValues);
  Add<itk::CudaBinaryMorphologicalClosingImageFilter<TImage, TImage, Flat>>(
    classes, "BinaryMorphologicalClosing", [](auto & filter, auto & call) {
      filter.SetKernel(call.Element());
      filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
      filter.SetSafeBorder(call[key::SafeBorder]);
    });
}

template <typename TImage>
void
AddPointwise(ItkClasses & classes)
{
  using Bytes = ImageLike<TImage, std::uint8_t>;
  Add<itk::CudaBinaryThresholdImageFilter<TImage, Bytes>>(classes, "BinaryThreshold", [](auto & filter, auto & call) {
    filter.SetLowerThreshold(call.PixelOr(key::Lower, filter.GetLowerThreshold()));
    filter.SetUpperThreshold(call.PixelOr(key::Upper, filter.GetUpperThreshold()));
    filter.SetInsideValue(call[Key<int>("inside")]);
    filter.SetOutsideValue(0);
  });
  Add<itk::CudaClampImageFilter<TImage, TImage>>(classes, "Clamp", [](auto & filter, auto & call) {
    filter.SetBounds(call.PixelOr(key::Lower, filter.GetLowerBound()),
                     call.PixelOr(key::Upper, filter.GetUpperBound()));
  });
  Add<itk::CudaRescaleIntensityImageFilter<TImage>>(
    classes,
    "RescaleIntensity",
    [](auto & filter, auto & call) {
      filter.SetOutputMinimum(call.PixelOr(key::Lower, filter.GetOutputMinimum()));
      filter.SetOutputMaximum(call.PixelOr(key::Upper, filter.GetOutputMaximum()));
    },
    [](const auto & filter) -> Measures {
      return { { "InputMinimum", { static_cast<Number>(filter.GetInputMinimum()) } },
               { "InputMaximum", { static_cast<Number>(filter.GetInputMaximum()) } },
               { "Scale", { filter.GetScale() } },
               { "Shift", { filter.GetShift() } } };
    });
  Add<itk::CudaMaskImageFilter<TImage, Bytes, TImage>>(classes, "Mask", [](auto & filter, auto & call) {
    filter.SetMaskImage(call.template ImageOrNull<Bytes>(key::Mask));
    filter.SetOutsideValue(call.PixelOr(key::Outside, 0));
  });
}

template <typename TImage>
void
AddFamily(ItkClasses & classes)
{
  AddLinear<TImage>(classes);
  AddGreyMorphology<TImage>(classes);
  AddBinaryMorphology<TImage>(classes);
  AddPointwise<TImage>(classes);
}
} // namespace
} // namespace cudafilters::catalog
