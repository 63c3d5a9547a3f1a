#ifndef itkCudaLabelImageToShapeLabelMapFilter_h
#define itkCudaLabelImageToShapeLabelMapFilter_h

#include "detail/itkCudaLabelMapFilter.h"
#include "itkLabelImageToShapeLabelMapFilter.h"

namespace itk
{
/** \class CudaLabelImageToShapeLabelMapFilter
 * \brief Computes LabelImageToShapeLabelMapFilter's objects on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage,
          typename TOutputImage =
            LabelMap<ShapeLabelObject<typename TInputImage::PixelType, TInputImage::ImageDimension>>>
class ITK_TEMPLATE_EXPORT CudaLabelImageToShapeLabelMapFilter
  : public CudaLabelMapFilter<LabelImageToShapeLabelMapFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaLabelImageToShapeLabelMapFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return this->PlanObjects(inputs, this->GetComputeOrientedBoundingBox(), 0, false);
  }

protected:
  void
  AfterRunOnGpu() override
  {
    this->MakeObjects([](auto &, const CudaDetail::LabelObjects &, std::size_t) {});
  }
};
} // namespace itk

#endif
