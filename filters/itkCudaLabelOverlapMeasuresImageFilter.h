#ifndef itkCudaLabelOverlapMeasuresImageFilter_h
#define itkCudaLabelOverlapMeasuresImageFilter_h

#include "detail/itkCudaMeasuringFilter.h"
#include "itkLabelOverlapMeasuresImageFilter.h"
#include "plans/itkCudaMeasurePlans.h"

namespace itk
{
/** \class CudaLabelOverlapMeasuresImageFilter
 * \brief Computes LabelOverlapMeasuresImageFilter's values on a CUDA device.
 * \ingroup CudaFilters */
template <typename TLabelImage>
class ITK_TEMPLATE_EXPORT CudaLabelOverlapMeasuresImageFilter
  : public CudaSinkFilter<LabelOverlapMeasuresImageFilter<TLabelImage>>
{
public:
  itkCudaFilterMacro(CudaLabelOverlapMeasuresImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    this->DemandOnePiece();
    CudaDetail::LastMembersOf<Members, Superclass>(*this);
    return CudaPlans::LabelOverlapMeasures(
      inputs[0], inputs[1], [this](std::vector<CudaDetail::LabelOverlap> found) { m_Found = std::move(found); });
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetTargetImage());
  }

  void
  AfterRunOnGpu() override
  {
    auto & measures = CudaDetail::LastMembersOf<Members, Superclass>(*this).measures;
    for (const CudaDetail::LabelOverlap & found : std::exchange(m_Found, {}))
    {
      auto & own = measures[found.label.As<typename TLabelImage::PixelType>()];
      own.m_Source = found.source;
      own.m_Target = found.target;
      own.m_Union = found.Either();
      own.m_Intersection = found.both;
      own.m_SourceComplement = found.source - found.both;
      own.m_TargetComplement = found.target - found.both;
    }
  }

private:
  /** The parent's. */
  struct Members
  {
    typename Superclass::MapType measures;
    std::mutex                   mutex;
  };

  mutable std::vector<CudaDetail::LabelOverlap> m_Found;
};
} // namespace itk

#endif
