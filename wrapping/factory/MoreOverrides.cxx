// Compiled for a few CATALOG_PIXELS and one CATALOG_DIMENSION at a time.
#include "wrapping/factory/MoreOverrides.h"

#include "itkCudaBinaryContourImageFilter.h"
#include "itkCudaBoxMeanImageFilter.h"
#include "itkCudaConnectedComponentImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaLabelContourImageFilter.h"
#include "itkCudaRegisterFilters.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaRescaleIntensityImageFilter.h"
#include "itkCudaSignedMaurerDistanceMapImageFilter.h"

#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaDemonsRegistrationFilter.h"
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaFastSymmetricForcesDemonsRegistrationFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGrayscaleFunctionDilateImageFilter.h"
#include "itkCudaGrayscaleFunctionErodeImageFilter.h"
#include "itkCudaHausdorffDistanceImageFilter.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaHessianToObjectnessMeasureImageFilter.h"
#include "itkCudaLabelImageToShapeLabelMapFilter.h"
#include "itkCudaLabelImageToStatisticsLabelMapFilter.h"
#include "itkCudaLabelOverlapMeasuresImageFilter.h"
#include "itkCudaLabelStatisticsImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaMinimumMaximumImageFilter.h"
#include "itkCudaMorphologicalWatershedFromMarkersImageFilter.h"
#include "itkCudaN4BiasFieldCorrectionImageFilter.h"
#include "itkCudaNeighborhoodOperatorImageFilter.h"
#include "itkCudaNoiseImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaRegionalMaximaImageFilter.h"
#include "itkCudaRegionalMinimaImageFilter.h"
#include "itkCudaResampleImageFilter.h"
#include "itkCudaStatisticsImageFilter.h"
#include "itkCudaSymmetricForcesDemonsRegistrationFilter.h"

#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"

namespace cudafilters::catalog
{
namespace
{

template <typename TImage, typename TOutput>
using Rescale = itk::CudaRescaleIntensityImageFilter<TImage, itk::Image<TOutput, TImage::ImageDimension>>;

template <typename TImage, typename TLabel>
using Watershed =
  itk::CudaMorphologicalWatershedFromMarkersImageFilter<TImage, itk::Image<TLabel, TImage::ImageDimension>>;

template <typename TPixel, unsigned int VDimension>
void
AddForImage(std::vector<Override> & overrides)
{
  using Image = itk::Image<TPixel, VDimension>;
  using Floats = itk::Image<float, VDimension>;
  using Ball = itk::BinaryBallStructuringElement<TPixel, VDimension>;
  AddMorphologyOverrides<Image, Ball>(overrides);
  AddOverrides<itk::CudaGrayscaleFunctionDilateImageFilter<Image, Image, Ball>,
               itk::CudaGrayscaleFunctionErodeImageFilter<Image, Image, Ball>>(overrides);
  if constexpr (!std::is_same_v<TPixel, double>)
  {
    AddOverrides<itk::CudaConvolutionImageFilter<Image>>(overrides);
    if constexpr (!std::is_same_v<Image, Floats>)
    {
      AddOverrides<itk::CudaBoxMeanImageFilter<Image, Floats>,
                   itk::CudaDiscreteGaussianImageFilter<Image, Floats>,
                   itk::CudaMeanImageFilter<Image, Floats>,
                   itk::CudaMedianImageFilter<Image, Floats>,
                   itk::CudaNoiseImageFilter<Image, Floats>,
                   itk::CudaRecursiveGaussianImageFilter<Image, Floats>,
                   itk::CudaSmoothingRecursiveGaussianImageFilter<Image, Floats>>(overrides);
    }
    else
    {
      AddOverrides<itk::CudaNeighborhoodOperatorImageFilter<Floats, Floats>>(overrides);
    }
  }

  using Doubles = itk::Image<double, VDimension>;
  using Hessian = itk::CudaHessianRecursiveGaussianImageFilter<Image>;

  AddOverrides<Hessian>(overrides);
  if constexpr (!std::is_same_v<Image, Floats>)
  {
    AddOverrides<itk::CudaGradientMagnitudeImageFilter<Image, Floats>,
                 itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<Image, Floats>,
                 itk::CudaLaplacianRecursiveGaussianImageFilter<Image, Floats>,
                 itk::CudaResampleImageFilter<Image, Floats>>(overrides);
  }
  if constexpr (!std::is_same_v<Image, Doubles>)
  {
    AddOverrides<itk::CudaCurvatureFlowImageFilter<Image, Doubles>>(overrides);
  }
  if constexpr (std::is_floating_point_v<TPixel>)
  {
    AddOverrides<itk::CudaHessianToObjectnessMeasureImageFilter<typename Hessian::OutputImageType, Image>>(overrides);
  }
  else
  {
    AddOverrides<itk::CudaCurvatureAnisotropicDiffusionImageFilter<Image, Floats>,
                 itk::CudaGradientAnisotropicDiffusionImageFilter<Image, Floats>>(overrides);
  }

  using Labels = itk::Image<std::uint32_t, VDimension>;

  AddOverrides<itk::CudaRegionalMaximaImageFilter<Image, Labels>,
               itk::CudaRegionalMinimaImageFilter<Image, Labels>,
               Watershed<Image, std::uint8_t>,
               Watershed<Image, std::int16_t>,
               Watershed<Image, std::uint16_t>,
               Watershed<Image, std::int32_t>,
               Watershed<Image, std::int64_t>>(overrides);
}

/** Programs such as ANTs hold masks and labels in images of reals, and write integers only at the end. */
template <typename TPixel, unsigned int VDimension>
void
AddForLabelsInReals(std::vector<Override> & overrides)
{
  using Image = itk::Image<TPixel, VDimension>;
  using Bytes = itk::Image<std::uint8_t, VDimension>;
  using Ints = itk::Image<std::int32_t, VDimension>;
  using Labels = itk::Image<std::uint32_t, VDimension>;
  using WideLabels = itk::Image<std::uint64_t, VDimension>;
  using Floats = itk::Image<float, VDimension>;
  if constexpr (std::is_floating_point_v<TPixel>)
  {
    AddOverrides<itk::CudaBinaryContourImageFilter<Image, Image>,
                 itk::CudaLabelContourImageFilter<Image, Image>,
                 itk::CudaSignedMaurerDistanceMapImageFilter<Image, Image>,
                 itk::CudaConnectedComponentImageFilter<Image, WideLabels>,
                 itk::CudaRescaleIntensityImageFilter<Image, Bytes>>(overrides);
  }
  else
  {
    AddOverrides<itk::CudaConnectedComponentImageFilter<Image, Image>>(overrides);
  }
  if constexpr (std::is_same_v<TPixel, float>)
  {
    AddOverrides<itk::CudaConnectedComponentImageFilter<Ints, Ints>,
                 itk::CudaConnectedComponentImageFilter<Labels, Labels>,
                 itk::CudaConnectedComponentImageFilter<WideLabels, WideLabels>,
                 itk::CudaRelabelComponentImageFilter<Ints, Floats>,
                 itk::CudaRelabelComponentImageFilter<WideLabels, Floats>,
                 itk::CudaDiscreteGaussianImageFilter<Labels, Floats>,
                 itk::CudaResampleImageFilter<Bytes, itk::Image<double, VDimension>>>(overrides);
  }
  if constexpr (std::is_same_v<TPixel, double>)
  {
    AddOverrides<Rescale<Image, std::int16_t>,
                 Rescale<Image, std::uint16_t>,
                 Rescale<Image, std::int32_t>,
                 Rescale<Image, std::uint32_t>,
                 Rescale<Image, float>>(overrides);
  }
}

/** The filters that measure take long to compile, so these are only the types of ANTs and of ITK's examples. */
template <typename TPixel, unsigned int VDimension>
void
AddMeasurements(std::vector<Override> & overrides)
{
  using Image = itk::Image<TPixel, VDimension>;
  using Bytes = itk::Image<std::uint8_t, VDimension>;
  using Labels = itk::Image<std::uint32_t, VDimension>;

  AddOverrides<itk::CudaMinimumMaximumImageFilter<Image>,
               itk::CudaStatisticsImageFilter<Image>,
               itk::CudaLabelStatisticsImageFilter<Image, Bytes>>(overrides);
  if constexpr (std::is_integral_v<TPixel>)
  {
    AddOverrides<itk::CudaLabelOverlapMeasuresImageFilter<Image>>(overrides);
  }
  if constexpr (std::is_same_v<TPixel, std::uint8_t>)
  {
    AddOverrides<itk::CudaHausdorffDistanceImageFilter<Image, Image>,
                 itk::CudaLabelImageToShapeLabelMapFilter<Image>,
                 itk::CudaLabelImageToStatisticsLabelMapFilter<Image, Image>>(overrides);
  }
  if constexpr (std::is_same_v<TPixel, float>)
  {
    AddOverrides<itk::CudaLabelStatisticsImageFilter<Image, Image>,
                 itk::CudaLabelStatisticsImageFilter<Image, Labels>,
                 itk::CudaLabelOverlapMeasuresImageFilter<Labels>,
                 itk::CudaLabelImageToShapeLabelMapFilter<Labels>,
                 itk::CudaN4BiasFieldCorrectionImageFilter<Image, Image, Image>>(overrides);
  }
}

/** The catalog has SimpleITK's fields of `double`. ITK's examples and tests use `float`. */
template <typename TPixel, unsigned int VDimension>
void
AddDemons(std::vector<Override> & overrides)
{
  using Image = itk::Image<TPixel, VDimension>;
  using Field = itk::Image<itk::Vector<float, VDimension>, VDimension>;
  if constexpr (std::is_same_v<TPixel, float> || std::is_same_v<TPixel, std::uint8_t>)
  {
    AddOverrides<itk::CudaDemonsRegistrationFilter<Image, Image, Field>,
                 itk::CudaSymmetricForcesDemonsRegistrationFilter<Image, Image, Field>,
                 itk::CudaFastSymmetricForcesDemonsRegistrationFilter<Image, Image, Field>,
                 itk::CudaDiffeomorphicDemonsRegistrationFilter<Image, Image, Field>>(overrides);
  }
}

template <typename... TPixels>
bool
AddForImages()
{
  (AddForImage<TPixels, CATALOG_DIMENSION>(MoreOverrides()), ...);
  (AddForLabelsInReals<TPixels, CATALOG_DIMENSION>(MoreOverrides()), ...);
  (AddMeasurements<TPixels, CATALOG_DIMENSION>(MoreOverrides()), ...);
  (AddDemons<TPixels, CATALOG_DIMENSION>(MoreOverrides()), ...);
  return true;
}

[[maybe_unused]] const bool AreAdded = AddForImages<CATALOG_PIXELS>();
} // namespace
} // namespace cudafilters::catalog
