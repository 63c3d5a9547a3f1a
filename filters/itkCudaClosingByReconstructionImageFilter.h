#ifndef itkCudaClosingByReconstructionImageFilter_h
#define itkCudaClosingByReconstructionImageFilter_h

#include "itkClosingByReconstructionImageFilter.h"
#include "itkCudaByReconstructionFilter.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaClosingByReconstructionImageFilter);

  using Self = CudaClosingByReconstructionImageFilter;
  using Superclass = ClosingByReconstructionImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaClosingByReconstructionImageFilter);

protected:
  CudaClosingByReconstructionImageFilter() = default;
  ~CudaClosingByReconstructionImageFilter() override = default;
};
} // namespace itk

#endif
