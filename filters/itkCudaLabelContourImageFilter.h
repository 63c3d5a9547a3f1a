#ifndef itkCudaLabelContourImageFilter_h
#define itkCudaLabelContourImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaHostPixels.h"
#include "itkLabelContourImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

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
  itkCudaFilterMacro(CudaLabelContourImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::Contour(inputs.front(),
                              CudaDetail::ToConnectivity(this->GetFullyConnected()),
                              std::nullopt,
                              CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                              CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return CudaDetail::FindUndefinedLabels(input);
  }
};
} // namespace itk

#endif
