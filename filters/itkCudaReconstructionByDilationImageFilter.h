#ifndef itkCudaReconstructionByDilationImageFilter_h
#define itkCudaReconstructionByDilationImageFilter_h

#include "detail/itkCudaReconstructionFilter.h"
#include "itkReconstructionByDilationImageFilter.h"

namespace itk
{
/** \class CudaReconstructionByDilationImageFilter
 * \brief Computes ReconstructionByDilationImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaReconstructionByDilationImageFilter
  : public CudaFromMarkerFilter<ReconstructionByDilationImageFilter<TInputImage, TOutputImage>,
                                CudaDetail::Morphology::Dilate>
{
public:
  itkCudaFilterMacro(CudaReconstructionByDilationImageFilter);
};
} // namespace itk

#endif
