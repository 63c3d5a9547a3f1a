#ifndef itkCudaBinaryReconstructionByDilationImageFilter_h
#define itkCudaBinaryReconstructionByDilationImageFilter_h

#include "cuda/labels/Labels.h"
#include "itkBinaryReconstructionByDilationImageFilter.h"
#include "itkCudaAcceleratedFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaBinaryReconstructionByDilationImageFilter);

  using Self = CudaBinaryReconstructionByDilationImageFilter;
  using Superclass = BinaryReconstructionByDilationImageFilter<TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBinaryReconstructionByDilationImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandIntegers<TInputImage>();
    return CudaDetail::KeepMarked(inputs.front(),
                                  inputs.back(),
                                  CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                  CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                  CudaDetail::ToPixelValue(this->GetBackgroundValue()));
  }

protected:
  CudaBinaryReconstructionByDilationImageFilter() = default;
  ~CudaBinaryReconstructionByDilationImageFilter() override = default;

  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMaskImage());
  }
};
} // namespace itk

#endif
