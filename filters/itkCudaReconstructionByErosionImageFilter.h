#ifndef itkCudaReconstructionByErosionImageFilter_h
#define itkCudaReconstructionByErosionImageFilter_h

#include "detail/itkCudaReconstructionFilter.h"
#include "itkReconstructionByErosionImageFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaReconstructionByErosionImageFilter
 * \brief Computes ReconstructionByErosionImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaReconstructionByErosionImageFilter
  : public CudaReconstructionFilter<ReconstructionByErosionImageFilter<TInputImage, TOutputImage>,
                                    CudaDetail::Morphology::Erode>
{
public:
  using Superclass = ReconstructionByErosionImageFilter<TInputImage, TOutputImage>;
  itkCudaFilterMacro(CudaReconstructionByErosionImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Reconstruct(inputs.front(),
                                  inputs.back(),
                                  CudaDetail::Morphology::Erode,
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
