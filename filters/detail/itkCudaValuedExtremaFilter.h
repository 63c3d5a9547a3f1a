#ifndef itkCudaValuedExtremaFilter_h
#define itkCudaValuedExtremaFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaValuedExtremaFilter
 * \brief Internal. The base of the valued regional maxima and minima.
 * \ingroup CudaFilters */
template <typename TParent, CudaDetail::Extremum VExtremum>
class ITK_TEMPLATE_EXPORT CudaValuedExtremaFilter : public CudaAcceleratedFilter<TParent>
{
public:
  bool
  GetFlat() const override
  {
    return m_IsFlat;
  }

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::KeepExtrema(
      inputs.front(),
      VExtremum,
      CudaDetail::ToConnectivity(this->GetFullyConnected()),
      CudaDetail::ToPixelValue(this->GetMarkerValue()),
      [self = SmartPointer<const CudaValuedExtremaFilter>(this)](bool isFlat) { self->m_IsFlat = isFlat; });
  }

protected:
  void
  GenerateOnCpu() override
  {
    TParent::GenerateData();
    m_IsFlat = TParent::GetFlat();
  }

private:
  /** The parent's own flag is private. */
  mutable bool m_IsFlat = false;
};
} // namespace itk

#endif
