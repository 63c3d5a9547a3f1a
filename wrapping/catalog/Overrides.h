#ifndef cudafilters_Overrides_h
#define cudafilters_Overrides_h

#include "wrapping/catalog/AllFilters.h"
#include "wrapping/catalog/TypedCatalog.h"

namespace cudafilters::catalog
{
template <typename... TCuda>
void
AddOverrides(std::vector<Override> & overrides)
{
  (overrides.push_back(Override::With<TCuda>()), ...);
}

/** The filters that take a flat structuring element. */
template <typename TImage, typename TKernel>
void
AddFlatOverrides(std::vector<Override> & overrides)
{
  AddOverrides<itk::CudaBinaryDilateImageFilter<TImage, TImage, TKernel>,
               itk::CudaBinaryErodeImageFilter<TImage, TImage, TKernel>,
               itk::CudaBinaryMorphologicalClosingImageFilter<TImage, TImage, TKernel>,
               itk::CudaBinaryMorphologicalOpeningImageFilter<TImage, TImage, TKernel>,
               itk::CudaBlackTopHatImageFilter<TImage, TImage, TKernel>,
               itk::CudaGrayscaleDilateImageFilter<TImage, TImage, TKernel>,
               itk::CudaGrayscaleErodeImageFilter<TImage, TImage, TKernel>,
               itk::CudaGrayscaleMorphologicalClosingImageFilter<TImage, TImage, TKernel>,
               itk::CudaGrayscaleMorphologicalOpeningImageFilter<TImage, TImage, TKernel>,
               itk::CudaMorphologicalGradientImageFilter<TImage, TImage, TKernel>,
               itk::CudaRankImageFilter<TImage, TImage, TKernel>,
               itk::CudaWhiteTopHatImageFilter<TImage, TImage, TKernel>>(overrides);
}

/** The filters that are often used to make one pixel type from another. */
template <typename TInputImage, typename TOutputImage>
void
AddSmoothingOverrides(std::vector<Override> & overrides)
{
  AddOverrides<itk::CudaBoxMeanImageFilter<TInputImage, TOutputImage>,
               itk::CudaDiscreteGaussianImageFilter<TInputImage, TOutputImage>,
               itk::CudaMeanImageFilter<TInputImage, TOutputImage>,
               itk::CudaMedianImageFilter<TInputImage, TOutputImage>,
               itk::CudaNoiseImageFilter<TInputImage, TOutputImage>,
               itk::CudaRecursiveGaussianImageFilter<TInputImage, TOutputImage>,
               itk::CudaSmoothingRecursiveGaussianImageFilter<TInputImage, TOutputImage>>(overrides);
}
} // namespace cudafilters::catalog

#endif
