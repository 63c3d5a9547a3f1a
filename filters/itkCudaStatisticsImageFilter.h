#ifndef itkCudaStatisticsImageFilter_h
#define itkCudaStatisticsImageFilter_h

#include "detail/itkCudaMeasuringFilter.h"
#include "itkStatisticsImageFilter.h"
#include "plans/itkCudaMeasurePlans.h"

namespace itk
{
/** \class CudaStatisticsImageFilter
 * \brief Computes StatisticsImageFilter's values on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT CudaStatisticsImageFilter : public CudaSinkFilter<StatisticsImageFilter<TInputImage>>
{
public:
  itkCudaFilterMacro(CudaStatisticsImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    this->DemandOnePiece();
    return CudaPlans::Statistics(
      inputs.front(), this->GetNumberOfWorkUnits(), [this](const CudaDetail::ImageValues & found) { m_Found = found; });
  }

protected:
  void
  AfterRunOnGpu() override
  {
    if constexpr (CudaDetail::IsScalarImage<TInputImage>)
    {
      this->SetMinimum(m_Found.range.least.As<typename TInputImage::PixelType>());
      this->SetMaximum(m_Found.range.most.As<typename TInputImage::PixelType>());
      this->SetMean(m_Found.Mean());
      this->SetSigma(std::sqrt(m_Found.Variance()));
      this->SetVariance(m_Found.Variance());
      this->SetSum(m_Found.sum);
      this->SetSumOfSquares(m_Found.sumOfSquares);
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
  mutable CudaDetail::ImageValues m_Found;
};
} // namespace itk

#endif
