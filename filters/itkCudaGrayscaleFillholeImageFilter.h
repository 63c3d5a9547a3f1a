#ifndef itkCudaGrayscaleFillholeImageFilter_h
#define itkCudaGrayscaleFillholeImageFilter_h

#include "cuda/flood/Reconstruction.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkGrayscaleFillholeImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleFillholeImageFilter
 * \brief Computes GrayscaleFillholeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaGrayscaleFillholeImageFilter
  : public CudaAcceleratedFilter<GrayscaleFillholeImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleFillholeImageFilter);

  using Self = CudaGrayscaleFillholeImageFilter;
  using Superclass = GrayscaleFillholeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleFillholeImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::FillBasins(
      inputs.front(), TInputImage::ImageDimension, CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }

protected:
  CudaGrayscaleFillholeImageFilter() = default;
  ~CudaGrayscaleFillholeImageFilter() override = default;
};
} // namespace itk

#endif
