#ifndef itkCudaReconstructionByDilationImageFilter_h
#define itkCudaReconstructionByDilationImageFilter_h

#include "itkCudaReconstructionFilter.h"
#include "itkReconstructionByDilationImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaReconstructionByDilationImageFilter);

  using Self = CudaReconstructionByDilationImageFilter;
  using Superclass = ReconstructionByDilationImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaReconstructionByDilationImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Reconstruct(inputs.front(),
                                   inputs.back(),
                                   CudaDetail::Morphology::Dilate,
                                   TInputImage::ImageDimension,
                                   CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }

protected:
  CudaReconstructionByDilationImageFilter() = default;
  ~CudaReconstructionByDilationImageFilter() override = default;

  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMaskImage());
  }
};
} // namespace itk

#endif
