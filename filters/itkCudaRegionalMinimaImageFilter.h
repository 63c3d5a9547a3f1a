#ifndef itkCudaRegionalMinimaImageFilter_h
#define itkCudaRegionalMinimaImageFilter_h

#include "cuda/labels/Extrema.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkRegionalMinimaImageFilter.h"

namespace itk
{
/** \class CudaRegionalMinimaImageFilter
 * \brief Computes RegionalMinimaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRegionalMinimaImageFilter
  : public CudaAcceleratedFilter<RegionalMinimaImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRegionalMinimaImageFilter);

  using Self = CudaRegionalMinimaImageFilter;
  using Superclass = RegionalMinimaImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRegionalMinimaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::MarkExtrema(inputs.front(),
                                   CudaDetail::Extremum::Minimum,
                                   CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                   { CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                     CudaDetail::ToPixelValue(this->GetForegroundValue()),
                                     CudaDetail::ToPixelValue(this->GetBackgroundValue()),
                                     this->GetFlatIsMinima() });
  }

protected:
  CudaRegionalMinimaImageFilter() = default;
  ~CudaRegionalMinimaImageFilter() override = default;
};
} // namespace itk

#endif
