#ifndef itkCudaReconstructionByDilationImageFilter_h
#define itkCudaReconstructionByDilationImageFilter_h

#include "detail/itkCudaReconstructionFilter.h"
#include "itkReconstructionByDilationImageFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaReconstructionByDilationImageFilter
 * \brief Computes ReconstructionByDilationImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaReconstructionByDilationImageFilter
  : public CudaReconstructionFilter<ReconstructionByDilationImageFilter<TInputImage, TOutputImage>,
                                    CudaDetail::Morphology::Dilate>
{
public:
  using Superclass = ReconstructionByDilationImageFilter<TInputImage, TOutputImage>;
  itkCudaFilterMacro(CudaReconstructionByDilationImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Reconstruct(inputs.front(),
                                  inputs.back(),
                                  CudaDetail::Morphology::Dilate,
                                  TInputImage::ImageDimension,
                                  CudaDetail::ToConnectivity(this->GetFullyConnected()));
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
