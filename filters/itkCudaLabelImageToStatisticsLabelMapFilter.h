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
    return this->PlanObjects(inputs, false, this->GetNumberOfBins(), this->GetComputeHistogram());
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
    using Object = typename TOutputImage::LabelObjectType;
    this->MakeObjects([this](Object & object, const CudaDetail::LabelObjects & found, std::size_t i) {
      CudaDetail::SetIntensities(object, found.intensities[i]);
      if (this->GetComputeHistogram())
      {
        object.SetHistogram(CudaDetail::ToHistogram<typename Object::HistogramType>(
          found.intensities[i].bins, found.lowerBound, found.upperBound));
      }
    });
  }
};
} // namespace itk

#endif
