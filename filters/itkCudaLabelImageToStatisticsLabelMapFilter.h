#ifndef itkCudaLabelImageToStatisticsLabelMapFilter_h
#define itkCudaLabelImageToStatisticsLabelMapFilter_h

#include "detail/itkCudaLabelMapFilter.h"
#include "itkLabelImageToStatisticsLabelMapFilter.h"

namespace itk
{
/** \class CudaLabelImageToStatisticsLabelMapFilter
 * \brief Computes LabelImageToStatisticsLabelMapFilter's objects on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage,
          typename TFeatureImage,
          typename TOutputImage =
            LabelMap<StatisticsLabelObject<typename TInputImage::PixelType, TInputImage::ImageDimension>>>
class ITK_TEMPLATE_EXPORT CudaLabelImageToStatisticsLabelMapFilter
  : public CudaLabelMapFilter<LabelImageToStatisticsLabelMapFilter<TInputImage, TFeatureImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaLabelImageToStatisticsLabelMapFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return this->PlanObjects(inputs, this->GetNumberOfBins(), this->GetComputeHistogram());
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(const_cast<Self *>(this)->GetFeatureImage());
  }

  void
  AfterRunOnGpu() override
  {
    const CudaDetail::LabelObjects found = this->GraftObjects(false);
    const auto                     fill = [&](std::size_t i) {
      using Object = typename TOutputImage::LabelObjectType;
      Object & object = *this->GetOutput()->GetLabelObject(this->LabelOf(found.groups[i]));
      CudaDetail::SetIntensities(object, found.intensities[i]);
      if (this->GetComputeHistogram())
      {
        object.SetHistogram(CudaDetail::ToHistogram<typename Object::HistogramType>(
          found.intensities[i].bins, found.lowerBound, found.upperBound));
      }
    };
    this->GetMultiThreader()->ParallelizeArray(0, found.groups.size(), fill, nullptr);
  }
};
} // namespace itk

#endif
