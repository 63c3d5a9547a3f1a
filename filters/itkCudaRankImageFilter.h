#ifndef itkCudaRankImageFilter_h
#define itkCudaRankImageFilter_h

#include "detail/itkCudaKernelFilter.h"
#include "detail/itkCudaNans.h"
#include "itkIndexRange.h"
#include "itkRankImageFilter.h"
#include "plans/itkCudaMorphologyAlgorithms.h"
#include "plans/itkCudaRankPlans.h"

namespace itk
{
/** \class CudaRankImageFilter
 * \brief Computes RankImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage,
          typename TOutputImage,
          typename TKernel = FlatStructuringElement<TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT CudaRankImageFilter
  : public CudaKernelFilter<RankImageFilter<TInputImage, TOutputImage, TKernel>>
{
public:
  itkCudaFilterMacro(CudaRankImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Rank(inputs.front(), CudaDetail::ToElement(this->GetKernel()), this->GetRank());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return CudaDetail::FindRankDifference(input, TInputImage::ImageDimension);
  }

protected:
  void
  GenerateOnCpu() override
  {
    CudaDetail::GenerateRanks(*this, [this] { this->GenerateAsParent(); });
  }

  bool
  DoesParentDifferWhenStreamed() const override
  {
    return !CudaDetail::IsHistogramReliable(this->GetOutput()->GetRequestedRegion().GetSize(),
                                            this->GetOutput()->GetLargestPossibleRegion().GetSize(),
                                            TInputImage::ImageDimension);
  }

  /** On thin regions the parent's moving histogram goes wrong between lines, so it gets one line at a time. */
  void
  DynamicThreadedGenerateData(const typename TOutputImage::RegionType & region) override
  {
    constexpr unsigned int dimension = TOutputImage::ImageDimension;
    if (this->IsLeftToParent() ||
        CudaDetail::IsHistogramReliable(region.GetSize(), this->GetInput()->GetRequestedRegion().GetSize(), dimension))
    {
      Superclass::DynamicThreadedGenerateData(region);
      return;
    }
    const int axis = this->m_Axes[dimension - 1];
    auto      starts = region;
    starts.SetSize(axis, 1);
    auto line = TOutputImage::SizeType::Filled(1);
    line[axis] = region.GetSize(axis);
    for (const auto & start : ImageRegionIndexRange<dimension>(starts))
    {
      Superclass::DynamicThreadedGenerateData({ start, line });
    }
  }
};
} // namespace itk

#endif
