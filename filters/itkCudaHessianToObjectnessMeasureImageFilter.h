#ifndef itkCudaHessianToObjectnessMeasureImageFilter_h
#define itkCudaHessianToObjectnessMeasureImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaObjectness.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"

namespace itk
{
/** \class CudaHessianToObjectnessMeasureImageFilter
 * \brief Computes HessianToObjectnessMeasureImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaHessianToObjectnessMeasureImageFilter
  : public CudaAcceleratedFilter<HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage>,
                                 CudaDetail::Accepts::Tensors>
{
public:
  itkCudaFilterMacro(CudaHessianToObjectnessMeasureImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandTensors<TInputImage>();
    CudaDetail::DemandScalars<TOutputImage>();
    return CudaPlans::HessianToObjectnessMeasure(inputs.front(),
                                                 TInputImage::ImageDimension,
                                                 CudaDetail::ObjectnessRuleOf(*this),
                                                 CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
