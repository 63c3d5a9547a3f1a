#ifndef itkCudaBinaryReconstructionByDilationImageFilter_h
#define itkCudaBinaryReconstructionByDilationImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkBinaryReconstructionByDilationImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

namespace itk
{
/** \class CudaBinaryReconstructionByDilationImageFilter
 * \brief Computes BinaryReconstructionByDilationImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaBinaryReconstructionByDilationImageFilter
  : public CudaAcceleratedFilter<BinaryReconstructionByDilationImageFilter<TInputImage>>
{
public:
  itkCudaFilterMacro(CudaBinaryReconstructionByDilationImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::BinaryReconstructionByDilation(inputs.front(),
                                                     inputs.back(),
                                                     CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                                     CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                                     CudaDetail::ToPixelValue(this->GetBackgroundValue()));
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMaskImage());
  }
};
} // namespace itk

#endif
