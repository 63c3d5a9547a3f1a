#ifndef itkCudaHausdorffDistanceImageFilter_h
#define itkCudaHausdorffDistanceImageFilter_h

#include "detail/itkCudaMeasuringFilter.h"
#include "itkHausdorffDistanceImageFilter.h"
#include "plans/itkCudaMeasurePlans.h"

namespace itk
{
/** \class CudaHausdorffDistanceImageFilter
 * \brief Computes HausdorffDistanceImageFilter's values on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage1, typename TInputImage2>
class ITK_TEMPLATE_EXPORT CudaHausdorffDistanceImageFilter
  : public CudaMeasuringFilter<HausdorffDistanceImageFilter<TInputImage1, TInputImage2>>
{
public:
  itkCudaFilterMacro(CudaHausdorffDistanceImageFilter);

  typename Superclass::RealType
  GetHausdorffDistance() const override
  {
    return this->GetLastRun().ranOnGpu ? m_Found.greatest : Superclass::GetHausdorffDistance();
  }

  typename Superclass::RealType
  GetAverageHausdorffDistance() const override
  {
    return this->GetLastRun().ranOnGpu ? m_Found.average : Superclass::GetAverageHausdorffDistance();
  }

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::HausdorffDistance(inputs[0],
                                        inputs[1],
                                        this->GetUseImageSpacing(),
                                        this->GetNumberOfWorkUnits(),
                                        [this](const CudaDetail::HausdorffDistances & found) { m_Found = found; });
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(const_cast<Self *>(this)->GetInput2());
  }

  /** The output is the first input. */
  void
  AfterRunOnGpu() override
  {
    this->GraftOutput(const_cast<TInputImage1 *>(this->GetInput1()));
  }

private:
  mutable CudaDetail::HausdorffDistances m_Found{};
};
} // namespace itk

#endif
