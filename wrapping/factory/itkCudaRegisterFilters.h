#ifndef itkCudaRegisterFilters_h
#define itkCudaRegisterFilters_h

#include "itkBinaryBallStructuringElement.h"
#include "itkCudaBilateralImageFilter.h"
#include "itkCudaBinaryContourImageFilter.h"
#include "itkCudaBinaryDilateImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaBinaryMedianImageFilter.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaBoxMeanImageFilter.h"
#include "itkCudaConnectedComponentImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaFilterFactory.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaGrayscaleFillholeImageFilter.h"
#include "itkCudaGrayscaleMorphologicalClosingImageFilter.h"
#include "itkCudaGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkCudaHMaximaImageFilter.h"
#include "itkCudaHMinimaImageFilter.h"
#include "itkCudaLabelContourImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaNoiseImageFilter.h"
#include "itkCudaReconstructionByDilationImageFilter.h"
#include "itkCudaReconstructionByErosionImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaResampleImageFilter.h"
#include "itkCudaRescaleIntensityImageFilter.h"
#include "itkCudaSignedMaurerDistanceMapImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaUnsharpMaskImageFilter.h"

namespace cudafilters::internal
{
template <typename TImage, typename TElement>
void
AddMorphologyOverrides(std::vector<Override> & overrides)
{
  AddOverrides<itk::CudaBinaryDilateImageFilter<TImage, TImage, TElement>,
               itk::CudaBinaryErodeImageFilter<TImage, TImage, TElement>,
               itk::CudaBinaryMorphologicalClosingImageFilter<TImage, TImage, TElement>,
               itk::CudaBinaryMorphologicalOpeningImageFilter<TImage, TImage, TElement>,
               itk::CudaGrayscaleDilateImageFilter<TImage, TImage, TElement>,
               itk::CudaGrayscaleErodeImageFilter<TImage, TImage, TElement>,
               itk::CudaGrayscaleMorphologicalClosingImageFilter<TImage, TImage, TElement>,
               itk::CudaGrayscaleMorphologicalOpeningImageFilter<TImage, TImage, TElement>>(overrides);
}
} // namespace cudafilters::internal

namespace itk
{
/** Makes the New() of ITK's filters from TImage to TImage return their CUDA subclasses. This is for a scalar image type
 * that CudaFilterFactory cannot know, such as a program's own subclass of Image. No other thread may call any New()
 * meanwhile. It compiles all those filters, so give the call a source file of its own.
 *
 * \ingroup CudaFilters */
template <typename TImage>
void
RegisterCudaFiltersFor()
{
  using Pixel = typename TImage::PixelType;
  std::vector<CudaDetail::Override> overrides;
  CudaDetail::AddOverrides<CudaBilateralImageFilter<TImage, TImage>,
                           CudaBinaryContourImageFilter<TImage, TImage>,
                           CudaBinaryMedianImageFilter<TImage, TImage>,
                           CudaBoxMeanImageFilter<TImage, TImage>,
                           CudaDiscreteGaussianImageFilter<TImage, TImage>,
                           CudaGrayscaleFillholeImageFilter<TImage, TImage>,
                           CudaHMaximaImageFilter<TImage, TImage>,
                           CudaHMinimaImageFilter<TImage, TImage>,
                           CudaLabelContourImageFilter<TImage, TImage>,
                           CudaMeanImageFilter<TImage, TImage>,
                           CudaMedianImageFilter<TImage, TImage>,
                           CudaNoiseImageFilter<TImage, TImage>,
                           CudaReconstructionByDilationImageFilter<TImage, TImage>,
                           CudaReconstructionByErosionImageFilter<TImage, TImage>,
                           CudaRecursiveGaussianImageFilter<TImage, TImage>,
                           CudaResampleImageFilter<TImage, TImage>,
                           CudaRescaleIntensityImageFilter<TImage, TImage>,
                           CudaSmoothingRecursiveGaussianImageFilter<TImage, TImage>,
                           CudaConvolutionImageFilter<TImage>>(overrides);
  CudaDetail::AddMorphologyOverrides<TImage, FlatStructuringElement<TImage::ImageDimension>>(overrides);
  CudaDetail::AddMorphologyOverrides<TImage, BinaryBallStructuringElement<Pixel, TImage::ImageDimension>>(overrides);
  if constexpr (std::is_floating_point_v<Pixel>)
  {
    CudaDetail::AddOverrides<CudaCurvatureAnisotropicDiffusionImageFilter<TImage, TImage>,
                             CudaCurvatureFlowImageFilter<TImage, TImage>,
                             CudaGradientAnisotropicDiffusionImageFilter<TImage, TImage>,
                             CudaGradientMagnitudeImageFilter<TImage, TImage>,
                             CudaGradientMagnitudeRecursiveGaussianImageFilter<TImage, TImage>,
                             CudaLaplacianRecursiveGaussianImageFilter<TImage, TImage>,
                             CudaSignedMaurerDistanceMapImageFilter<TImage, TImage>,
                             CudaUnsharpMaskImageFilter<TImage, TImage>>(overrides);
  }
  else
  {
    CudaDetail::AddOverrides<CudaConnectedComponentImageFilter<TImage, TImage>,
                             CudaRelabelComponentImageFilter<TImage, TImage>>(overrides);
  }
  CudaFilterFactory::RegisterOverrides(overrides);
}
} // namespace itk

#endif
