#ifndef itkCudaOpeningByReconstructionImageFilter_h
#define itkCudaOpeningByReconstructionImageFilter_h

#include "itkCudaByReconstructionFilter.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaOpeningByReconstructionImageFilter);

  using Self = CudaOpeningByReconstructionImageFilter;
  using Superclass = OpeningByReconstructionImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaOpeningByReconstructionImageFilter);

protected:
  CudaOpeningByReconstructionImageFilter() = default;
  ~CudaOpeningByReconstructionImageFilter() override = default;
};
} // namespace itk

#endif
