#ifndef itkCudaBilateralImageFilter_h
#define itkCudaBilateralImageFilter_h

#include "itkBilateralImageFilter.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDiffusionPlans.h"

namespace itk
{
/** \class CudaBilateralImageFilter
 * \brief Computes BilateralImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaBilateralImageFilter
  : public CudaAcceleratedFilter<BilateralImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaBilateralImageFilter);

  using Self = CudaBilateralImageFilter;
  using Superclass = BilateralImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBilateralImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    const auto               sigma = CudaDetail::ToTriple<double>(this->GetDomainSigma());
    const CudaDetail::Extent radius = this->GetAutomaticKernelSize()
                                        ? CudaDetail::BilateralRadius(sigma, this->GetDomainMu(), input->spacing)
                                        : CudaDetail::ToRadius(this->GetRadius());
    return CudaDetail::Bilateral(
      input,
      CudaDetail::BilateralDomainWeights(input->GetGrid(), TInputImage::ImageDimension, sigma, radius),
      CudaDetail::BilateralRangeWeights(this->GetRangeSigma(), this->GetNumberOfRangeGaussianSamples()),
      CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaBilateralImageFilter() = default;
  ~CudaBilateralImageFilter() override = default;
};
} // namespace itk

#endif
