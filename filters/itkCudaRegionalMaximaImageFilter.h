#ifndef itkCudaRegionalMaximaImageFilter_h
#define itkCudaRegionalMaximaImageFilter_h

#include "cuda/labels/Extrema.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkRegionalMaximaImageFilter.h"

namespace itk
{
/** \class CudaRegionalMaximaImageFilter
 * \brief Computes RegionalMaximaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRegionalMaximaImageFilter
  : public CudaAcceleratedFilter<RegionalMaximaImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRegionalMaximaImageFilter);

  using Self = CudaRegionalMaximaImageFilter;
  using Superclass = RegionalMaximaImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRegionalMaximaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::MarkExtrema(inputs.front(),
                                   CudaDetail::Extremum::Maximum,
                                   CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                   { CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                     CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                     CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                     this->GetFlatIsMaxima() });
  }

protected:
  CudaRegionalMaximaImageFilter() = default;
  ~CudaRegionalMaximaImageFilter() override = default;
};
} // namespace itk

#endif
