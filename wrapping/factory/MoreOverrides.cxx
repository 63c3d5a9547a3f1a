// Compiled once for each CATALOG_PIXEL and CATALOG_DIMENSION.
#include "wrapping/factory/MoreOverrides.h"

#include "itkBinaryBallStructuringElement.h"
#include "itkCudaBinaryDilateImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkCudaBoxMeanImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaGrayscaleMorphologicalClosingImageFilter.h"
#include "itkCudaGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaNeighborhoodOperatorImageFilter.h"
#include "itkCudaNoiseImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"

namespace cudafilters::catalog
{
template <>
void
AddMoreOverrides<CATALOG_PIXEL, CATALOG_DIMENSION>(std::vector<Override> & overrides)
{
  using Image = itk::Image<CATALOG_PIXEL, CATALOG_DIMENSION>;
  using Floats = itk::Image<float, CATALOG_DIMENSION>;
  using Ball = itk::BinaryBallStructuringElement<CATALOG_PIXEL, CATALOG_DIMENSION>;

  AddOverrides<itk::CudaBinaryDilateImageFilter<Image, Image, Ball>,
               itk::CudaBinaryErodeImageFilter<Image, Image, Ball>,
               itk::CudaBinaryMorphologicalClosingImageFilter<Image, Image, Ball>,
               itk::CudaBinaryMorphologicalOpeningImageFilter<Image, Image, Ball>,
               itk::CudaGrayscaleDilateImageFilter<Image, Image, Ball>,
               itk::CudaGrayscaleErodeImageFilter<Image, Image, Ball>,
               itk::CudaGrayscaleMorphologicalClosingImageFilter<Image, Image, Ball>,
               itk::CudaGrayscaleMorphologicalOpeningImageFilter<Image, Image, Ball>,
               itk::CudaConvolutionImageFilter<Image>>(overrides);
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
} // namespace cudafilters::catalog
