#ifndef itkCudaBilateralImageFilter_h
#define itkCudaBilateralImageFilter_h

#include "itkBilateralImageFilter.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDiffusionPlans.h"
#include "itkCudaHostWindows.h"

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
    return CudaDetail::Bilateral(inputs.front(),
                                 this->GetDomainWeights(inputs.front()->GetGrid()),
                                 this->GetRangeWeights(),
                                 CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaBilateralImageFilter() = default;
  ~CudaBilateralImageFilter() override = default;

  void
  GenerateOnCpu() override
  {
    if constexpr (CudaDetail::HaveScalarViews<TInputImage, TOutputImage>)
    {
      try
      {
        const CudaDetail::View input = CudaDetail::ViewOf(*this->GetInput());
        if (const CudaDetail::RangeWeights range = this->GetRangeWeights();
            CudaDetail::MayReadPastTable(range, input.format.type))
        {
          const CudaDetail::Weights domain = this->GetDomainWeights(CudaDetail::GridOf(*this->GetInput()));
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
  CudaDetail::Weights
  GetDomainWeights(const CudaDetail::Grid & grid) const
  {
    const auto               sigma = CudaDetail::ToTriple<double>(this->GetDomainSigma());
    const CudaDetail::Extent radius = this->GetAutomaticKernelSize()
                                        ? CudaDetail::BilateralRadius(sigma, this->GetDomainMu(), grid.spacing)
                                        : CudaDetail::ToRadius(this->GetRadius());
    return CudaDetail::BilateralDomainWeights(grid, TInputImage::ImageDimension, sigma, radius);
  }

  CudaDetail::RangeWeights
  GetRangeWeights() const
  {
    return CudaDetail::BilateralRangeWeights(this->GetRangeSigma(), this->GetNumberOfRangeGaussianSamples());
  }
};
} // namespace itk

#endif
