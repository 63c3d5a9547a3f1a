#ifndef itkCudaMedianImageFilter_h
#define itkCudaMedianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaNans.h"
#include "itkMedianImageFilter.h"
#include "plans/itkCudaRankPlans.h"

namespace itk
{
/** \class CudaMedianImageFilter
 * \brief Computes MedianImageFilter's pixels on a CUDA device.
 *
 * Like its parent, it orders RGB pixels as wholes. CudaChainImageFilter gives a median per channel.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaMedianImageFilter
  : public CudaAcceleratedFilter<MedianImageFilter<TInputImage, TOutputImage>, CudaDetail::Accepts::Channels>
{
public:
  itkCudaFilterMacro(CudaMedianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    const CudaDetail::Extent radius = CudaDetail::ToRadius(this->GetRadius());
    return CudaDetail::IsScalarImage<TInputImage> ? CudaPlans::Median(input, radius)
                                                  : CudaDetail::LexicographicMedian(input, radius);
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return CudaDetail::FindUnorderedValues(input);
  }

protected:
  void
  GenerateOnCpu() override
  {
    CudaDetail::GenerateRanks(*this, [this] { this->GenerateAsParent(); });
  }
};
} // namespace itk

#endif
