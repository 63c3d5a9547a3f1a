#ifndef itkCudaCastImageFilter_h
#define itkCudaCastImageFilter_h

#include "itkCastImageFilter.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkCudaHostWindows.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaCastImageFilter);

  using Self = CudaCastImageFilter;
  using Superclass = CastImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaCastImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return inputs.front();
  }

protected:
  CudaCastImageFilter() = default;
  ~CudaCastImageFilter() override = default;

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
