#ifndef itkCudaCastImageFilter_h
#define itkCudaCastImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaHostWindows.h"
#include "itkCastImageFilter.h"

namespace itk
{
/** \class CudaCastImageFilter
 * \brief Computes CastImageFilter's pixels on a CUDA device.
 *
 * It is meant for CudaChainImageFilter, where it keeps the image on the device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaCastImageFilter
  : public CudaAcceleratedFilter<CastImageFilter<TInputImage, TOutputImage>, CudaDetail::Accepts::Channels>
{
public:
  itkCudaFilterMacro(CudaCastImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return inputs.front();
  }

protected:
  void
  GenerateOnCpu() override
  {
    if constexpr (CudaDetail::HaveScalarViews<TInputImage, TOutputImage> &&
                  std::is_floating_point_v<typename TInputImage::PixelType> &&
                  std::is_same_v<typename TOutputImage::PixelType, std::uint32_t>)
    {
      this->AllocateOutputs();
      CudaDetail::CastOnHost(*this, CudaDetail::ViewOf(*this->GetInput()), CudaDetail::ViewOf(*this->GetOutput()));
    }
    else
    {
      Superclass::GenerateData();
    }
  }
};
} // namespace itk

#endif
