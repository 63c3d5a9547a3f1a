#ifndef itkCudaObjectnessMeasureImageFilter_h
#define itkCudaObjectnessMeasureImageFilter_h

// The parent belongs to ITK's remote module SimpleITKFilters.
#if __has_include("itkObjectnessMeasureImageFilter.h")

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaObjectness.h"
#include "itkObjectnessMeasureImageFilter.h"

namespace itk
{
/** \class CudaObjectnessMeasureImageFilter
 * \brief Computes ObjectnessMeasureImageFilter's pixels on a CUDA device.
 *
 * It makes no image of tensors.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaObjectnessMeasureImageFilter
  : public CudaAcceleratedFilter<ObjectnessMeasureImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaObjectnessMeasureImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::ObjectnessMeasure(inputs.front(),
                                        TInputImage::ImageDimension,
                                        CudaDetail::ObjectnessRuleOf(*this),
                                        CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
#endif
