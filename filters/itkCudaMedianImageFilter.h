#ifndef itkCudaMedianImageFilter_h
#define itkCudaMedianImageFilter_h

#include "cuda/rank/Rank.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkCudaNans.h"
#include "itkMedianImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaMedianImageFilter);

  using Self = CudaMedianImageFilter;
  using Superclass = MedianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMedianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    const CudaDetail::Extent radius = CudaDetail::ToRadius(this->GetRadius());
    return CudaDetail::IsScalarImage<TInputImage> ? CudaDetail::Median(input, radius)
                                                  : CudaDetail::LexicographicMedian(input, radius);
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return CudaDetail::FindUnorderedValues(input);
  }

protected:
  CudaMedianImageFilter() = default;
  ~CudaMedianImageFilter() override = default;

  void
  GenerateOnCpu() override
  {
    CudaDetail::GenerateRanks(*this, [this] { this->GenerateAsParent(); });
  }
};
} // namespace itk

#endif
