#ifndef itkCudaHessianToObjectnessMeasureImageFilter_h
#define itkCudaHessianToObjectnessMeasureImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaDerivativePlans.h"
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
  ITK_DISALLOW_COPY_AND_MOVE(CudaHessianToObjectnessMeasureImageFilter);

  using Self = CudaHessianToObjectnessMeasureImageFilter;
  using Superclass = HessianToObjectnessMeasureImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHessianToObjectnessMeasureImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandTensors<TInputImage>();
    CudaDetail::DemandScalars<TOutputImage>();
    return CudaDetail::ObjectnessOfTensors(
      inputs.front(), CudaDetail::ObjectnessRuleOf(*this), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaHessianToObjectnessMeasureImageFilter() = default;
  ~CudaHessianToObjectnessMeasureImageFilter() override = default;
};
} // namespace itk

#endif
