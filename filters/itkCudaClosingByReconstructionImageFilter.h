#ifndef itkCudaClosingByReconstructionImageFilter_h
#define itkCudaClosingByReconstructionImageFilter_h

#include "detail/itkCudaByReconstructionFilter.h"
#include "itkClosingByReconstructionImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"

namespace itk
{
/** \class CudaClosingByReconstructionImageFilter
 * \brief Computes ClosingByReconstructionImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaClosingByReconstructionImageFilter
  : public CudaByReconstructionFilter<ClosingByReconstructionImageFilter<TInputImage, TOutputImage, TKernel>,
                                      CudaGrayscaleDilateImageFilter<TInputImage, TInputImage, TKernel>,
                                      ReconstructionByErosionImageFilter<TInputImage, TInputImage>,
                                      CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaClosingByReconstructionImageFilter);
};
} // namespace itk

#endif
