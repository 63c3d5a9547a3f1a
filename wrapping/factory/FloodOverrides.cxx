// Compiled once for each CATALOG_PIXEL and CATALOG_DIMENSION.
#include "wrapping/factory/MoreOverrides.h"

#include "itkCudaMorphologicalWatershedFromMarkersImageFilter.h"
#include "itkCudaRegionalMaximaImageFilter.h"
#include "itkCudaRegionalMinimaImageFilter.h"

namespace cudafilters::catalog
{
template <typename TPixel, unsigned int VDimension>
void
AddFloodOverrides(std::vector<Override> & overrides)
{
  using Image = itk::Image<TPixel, VDimension>;
  using Labels = itk::Image<std::uint32_t, VDimension>;

  AddOverrides<itk::CudaRegionalMaximaImageFilter<Image, Labels>,
               itk::CudaRegionalMinimaImageFilter<Image, Labels>,
               itk::CudaMorphologicalWatershedFromMarkersImageFilter<Image, itk::Image<std::uint8_t, VDimension>>,
               itk::CudaMorphologicalWatershedFromMarkersImageFilter<Image, itk::Image<std::int16_t, VDimension>>,
               itk::CudaMorphologicalWatershedFromMarkersImageFilter<Image, itk::Image<std::uint16_t, VDimension>>,
               itk::CudaMorphologicalWatershedFromMarkersImageFilter<Image, itk::Image<std::int32_t, VDimension>>,
               itk::CudaMorphologicalWatershedFromMarkersImageFilter<Image, itk::Image<std::int64_t, VDimension>>>(
    overrides);
}

template void
AddFloodOverrides<CATALOG_PIXEL, CATALOG_DIMENSION>(std::vector<Override> &);
} // namespace cudafilters::catalog
