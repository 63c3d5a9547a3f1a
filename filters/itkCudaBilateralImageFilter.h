#ifndef itkCudaBilateralImageFilter_h
#define itkCudaBilateralImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaHostWindows.h"
#include "itkBilateralImageFilter.h"
#include "plans/itkCudaDiffusionPlans.h"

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
  itkCudaFilterMacro(CudaBilateralImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Bilateral(
      inputs.front(), TInputImage::ImageDimension, this->GetRule(), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  void
  GenerateOnCpu() override
  {
    if constexpr (CudaDetail::HaveScalarViews<TInputImage, TOutputImage>)
    {
      try
      {
        const CudaDetail::BilateralRule rule = this->GetRule();
        const CudaDetail::View          input = CudaDetail::ViewOf(*this->GetInput());
        if (const CudaDetail::RangeWeights range = rule.GetRangeWeights();
            CudaDetail::MayReadPastTable(range, input.format.type))
        {
          const CudaDetail::Weights domain =
            rule.GetDomainWeights(CudaDetail::GridOf(*this->GetInput()), TInputImage::ImageDimension);
          this->AllocateOutputs();
          CudaDetail::BilateralOnHost(*this, input, domain, range, CudaDetail::ViewOf(*this->GetOutput()));
          return;
        }
      }
      catch (const CudaDetail::GpuUnavailable &) // NOLINT(bugprone-empty-catch): only ITK takes these parameters.
      {}
    }
    Superclass::GenerateData();
  }

private:
  CudaDetail::BilateralRule
  GetRule() const
  {
    return { CudaDetail::ToTriple<double>(this->GetDomainSigma()),
             this->GetDomainMu(),
             this->GetAutomaticKernelSize() ? std::nullopt : std::optional(CudaDetail::ToRadius(this->GetRadius())),
             this->GetRangeSigma(),
             this->GetNumberOfRangeGaussianSamples() };
  }
};
} // namespace itk

#endif
