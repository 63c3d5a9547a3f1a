#ifndef itkCudaHMinimaImageFilter_h
#define itkCudaHMinimaImageFilter_h

#include "detail/itkCudaReconstructionFilter.h"
#include "itkHMinimaImageFilter.h"

namespace itk
{
/** \class CudaHMinimaImageFilter
 * \brief Computes HMinimaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaHMinimaImageFilter
  : public CudaReconstructionFilter<HMinimaImageFilter<TInputImage, TOutputImage>, CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaHMinimaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::HExtrema(inputs.front(),
                               CudaDetail::Morphology::Erode,
                               static_cast<double>(this->GetHeight()),
                               TInputImage::ImageDimension,
                               CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }
};
} // namespace itk

#endif
