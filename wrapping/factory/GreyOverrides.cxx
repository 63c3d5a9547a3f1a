// Compiled once for each CATALOG_PIXEL and CATALOG_DIMENSION.
#include "wrapping/factory/MoreOverrides.h"

#include "itkCudaCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCudaCurvatureFlowImageFilter.h"
#include "itkCudaGradientAnisotropicDiffusionImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaHessianToObjectnessMeasureImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaResampleImageFilter.h"

namespace cudafilters::catalog
{
template <typename TPixel, unsigned int VDimension>
void
AddGreyOverrides(std::vector<Override> & overrides)
{
  using Image = itk::Image<TPixel, VDimension>;
  using Floats = itk::Image<float, VDimension>;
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
}

template void
AddGreyOverrides<CATALOG_PIXEL, CATALOG_DIMENSION>(std::vector<Override> &);
} // namespace cudafilters::catalog
