#ifndef itkCudaHMaximaImageFilter_h
#define itkCudaHMaximaImageFilter_h

#include "detail/itkCudaReconstructionFilter.h"
#include "itkHMaximaImageFilter.h"

namespace itk
{
/** \class CudaHMaximaImageFilter
 * \brief Computes HMaximaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaHMaximaImageFilter
  : public CudaReconstructionFilter<HMaximaImageFilter<TInputImage, TOutputImage>, CudaDetail::Morphology::Dilate>
{
public:
  itkCudaFilterMacro(CudaHMaximaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::HExtrema(inputs.front(),
                               CudaDetail::Morphology::Dilate,
                               static_cast<double>(this->GetHeight()),
                               TInputImage::ImageDimension,
                               CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }
};
} // namespace itk

#endif
