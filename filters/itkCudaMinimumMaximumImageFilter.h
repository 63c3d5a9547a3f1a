#ifndef itkCudaMinimumMaximumImageFilter_h
#define itkCudaMinimumMaximumImageFilter_h

#include "detail/itkCudaMeasuringFilter.h"
#include "itkMinimumMaximumImageFilter.h"
#include "plans/itkCudaMeasurePlans.h"

namespace itk
{
/** \class CudaMinimumMaximumImageFilter
 * \brief Finds MinimumMaximumImageFilter's values on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaMinimumMaximumImageFilter : public CudaSinkFilter<MinimumMaximumImageFilter<TInputImage>>
{
public:
  itkCudaFilterMacro(CudaMinimumMaximumImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    this->DemandOnePiece();
    return CudaPlans::MinimumMaximum(inputs.front(), [this](const CudaDetail::PixelRange & range) { m_Range = range; });
  }

protected:
  void
  AfterRunOnGpu() override
  {
    if constexpr (CudaDetail::IsScalarImage<TInputImage>)
    {
      this->SetMinimum(m_Range.least.As<typename TInputImage::PixelType>());
      this->SetMaximum(m_Range.most.As<typename TInputImage::PixelType>());
    }
  }

  void
  AfterStreamedGenerateData() override
  {
    if (!this->GetLastRun().ranOnGpu)
    {
      Superclass::AfterStreamedGenerateData();
    }
  }

private:
  mutable CudaDetail::PixelRange m_Range;
};
} // namespace itk

#endif
