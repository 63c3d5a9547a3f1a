#ifndef itkCudaLabelContourImageFilter_h
#define itkCudaLabelContourImageFilter_h

#include "cuda/labels/Labels.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkLabelContourImageFilter.h"

namespace itk
{
/** \class CudaLabelContourImageFilter
 * \brief Computes LabelContourImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaLabelContourImageFilter
  : public CudaAcceleratedFilter<LabelContourImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaLabelContourImageFilter);

  using Self = CudaLabelContourImageFilter;
  using Superclass = LabelContourImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaLabelContourImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandIntegers<TInputImage, TOutputImage>();
    return CudaDetail::Contour(inputs.front(),
                               CudaDetail::ToConnectivity(this->GetFullyConnected()),
                               std::nullopt,
                               CudaDetail::PixelTypeOfImage<TOutputImage>(),
                               CudaDetail::ToPixelValue(this->GetBackgroundValue()));
  }

protected:
  CudaLabelContourImageFilter() = default;
  ~CudaLabelContourImageFilter() override = default;
};
} // namespace itk

#endif
