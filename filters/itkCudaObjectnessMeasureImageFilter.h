#ifndef itkCudaObjectnessMeasureImageFilter_h
#define itkCudaObjectnessMeasureImageFilter_h

// The parent belongs to ITK's remote module SimpleITKFilters.
#if __has_include("itkObjectnessMeasureImageFilter.h")

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDerivativePlans.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaObjectnessMeasureImageFilter);

  using Self = CudaObjectnessMeasureImageFilter;
  using Superclass = ObjectnessMeasureImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaObjectnessMeasureImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandReals<TInputImage>();
    return CudaDetail::ObjectnessOfPixels(inputs.front(),
                                          TInputImage::ImageDimension,
                                          CudaDetail::ObjectnessRuleOf(*this),
                                          CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaObjectnessMeasureImageFilter() = default;
  ~CudaObjectnessMeasureImageFilter() override = default;
};
} // namespace itk

#endif
#endif
