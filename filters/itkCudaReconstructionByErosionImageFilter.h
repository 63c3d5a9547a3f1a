#ifndef itkCudaReconstructionByErosionImageFilter_h
#define itkCudaReconstructionByErosionImageFilter_h

#include "detail/itkCudaReconstructionFilter.h"
#include "itkReconstructionByErosionImageFilter.h"

namespace itk
{
/** \class CudaReconstructionByErosionImageFilter
 * \brief Computes ReconstructionByErosionImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaReconstructionByErosionImageFilter
  : public CudaFromMarkerFilter<ReconstructionByErosionImageFilter<TInputImage, TOutputImage>,
                                CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaReconstructionByErosionImageFilter);
};
} // namespace itk

#endif
