#ifndef itkCudaLabelStatisticsImageFilter_h
#define itkCudaLabelStatisticsImageFilter_h

#include "detail/itkCudaMeasuringFilter.h"
#include "itkLabelStatisticsImageFilter.h"
#include "plans/itkCudaMeasurePlans.h"

namespace itk
{
/** \class CudaLabelStatisticsImageFilter
 * \brief Computes LabelStatisticsImageFilter's values on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TLabelImage>
class ITK_TEMPLATE_EXPORT CudaLabelStatisticsImageFilter
  : public CudaSinkFilter<LabelStatisticsImageFilter<TInputImage, TLabelImage>>
{
public:
  itkCudaFilterMacro(CudaLabelStatisticsImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    this->DemandOnePiece();
    CudaDetail::DemandScalars<TLabelImage>();
    const Members &                 members = CudaDetail::LastMembersOf<Members, Superclass>(*this);
    CudaDetail::LabelStatisticsRule rule{ static_cast<int>(this->GetNumberOfWorkUnits()), {}, true };
    if (this->GetUseHistograms())
    {
      rule.bins = [&members](const CudaDetail::PixelRange &) {
        return CudaDetail::EqualBins(members.bins[0], members.lowerBound, members.upperBound, true);
      };
    }
    return CudaPlans::LabelStatistics(
      inputs[0], inputs[1], rule, [this](std::vector<CudaDetail::LabelValues> found) { m_Found = std::move(found); });
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetLabelInput());
  }

  /** Leaves what the parent's threads would. It then derives the rest. */
  void
  AfterRunOnGpu() override
  {
    Members & members = CudaDetail::LastMembersOf<Members, Superclass>(*this);
    for (const CudaDetail::LabelValues & found : std::exchange(m_Found, {}))
    {
      using Statistics = typename Superclass::LabelStatistics;
      Statistics own =
        found.bins.empty() ? Statistics() : Statistics(found.bins.size(), members.lowerBound, members.upperBound);
      own.m_Count = found.count;
      own.m_Minimum = found.least;
      own.m_Maximum = found.most;
      own.m_Sum = found.sum;
      own.m_SumOfSquares = found.sumOfSquares;
      for (std::size_t axis = 0; axis < TInputImage::ImageDimension; ++axis)
      {
        own.m_BoundingBox[2 * axis] = found.box.begin[static_cast<int>(axis)];
        own.m_BoundingBox[2 * axis + 1] = found.box.end[static_cast<int>(axis)] - 1;
      }
      for (std::size_t bin = 0; bin < found.bins.size(); ++bin)
      {
        own.m_Histogram->IncreaseFrequency(bin, found.bins[bin]);
      }
      members.statistics.emplace(found.label.As<typename TLabelImage::PixelType>(), std::move(own));
    }
  }

private:
  /** The parent's. */
  struct Members
  {
    typename Superclass::MapType                       statistics;
    typename Superclass::ValidLabelValuesContainerType labels;
    bool                                               usesHistograms;
    typename Superclass::HistogramType::SizeType       bins;
    typename Superclass::RealType                      lowerBound;
    typename Superclass::RealType                      upperBound;
    std::mutex                                         mutex;
  };

  mutable std::vector<CudaDetail::LabelValues> m_Found;
};
} // namespace itk

#endif
