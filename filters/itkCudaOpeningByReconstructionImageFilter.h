#ifndef itkCudaOpeningByReconstructionImageFilter_h
#define itkCudaOpeningByReconstructionImageFilter_h

#include "detail/itkCudaByReconstructionFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkOpeningByReconstructionImageFilter.h"

namespace itk
{
/** \class CudaOpeningByReconstructionImageFilter
 * \brief Computes OpeningByReconstructionImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaOpeningByReconstructionImageFilter
  : public CudaByReconstructionFilter<OpeningByReconstructionImageFilter<TInputImage, TOutputImage, TKernel>,
                                      CudaGrayscaleErodeImageFilter<TInputImage, TInputImage, TKernel>,
                                      ReconstructionByDilationImageFilter<TInputImage, TInputImage>,
                                      CudaDetail::Morphology::Dilate>
{
public:
  itkCudaFilterMacro(CudaOpeningByReconstructionImageFilter);
};
} // namespace itk

#endif
