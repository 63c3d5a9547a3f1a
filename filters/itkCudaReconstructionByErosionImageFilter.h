#ifndef itkCudaReconstructionByErosionImageFilter_h
#define itkCudaReconstructionByErosionImageFilter_h

#include "itkCudaReconstructionFilter.h"
#include "itkReconstructionByErosionImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaReconstructionByErosionImageFilter);

  using Self = CudaReconstructionByErosionImageFilter;
  using Superclass = ReconstructionByErosionImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaReconstructionByErosionImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Reconstruct(inputs.front(),
                                   inputs.back(),
                                   CudaDetail::Morphology::Erode,
                                   TInputImage::ImageDimension,
                                   CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }

protected:
  CudaReconstructionByErosionImageFilter() = default;
  ~CudaReconstructionByErosionImageFilter() override = default;

  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMaskImage());
  }
};
} // namespace itk

#endif
