#ifndef itkCudaBoxMeanImageFilter_h
#define itkCudaBoxMeanImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaHostPixels.h"
#include "detail/itkCudaHostWindows.h"
#include "itkBoxMeanImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

namespace itk
{
/** \class CudaBoxMeanImageFilter
 * \brief Computes BoxMeanImageFilter's pixels on a CUDA device.
 *
 * Where sums are not exact in double, ITK's rounding varies with its number of work units. This
 * filter then adds each window up by itself, on either device.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaBoxMeanImageFilter
  : public CudaAcceleratedFilter<BoxMeanImageFilter<TInputImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaBoxMeanImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::BoxMean(
      inputs.front(), CudaDetail::ToRadius(this->GetRadius()), CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return CudaDetail::FindRoundingSums(input);
  }

protected:
  void
  GenerateOnCpu() override
  {
    if constexpr (CudaDetail::HaveScalarViews<TInputImage, TOutputImage>)
    {
      const TInputImage &    image = *this->GetInput();
      const CudaDetail::View input =
        CudaDetail::ViewOf(image).CroppedTo(CudaDetail::ToRegion(image.GetRequestedRegion()));
      if (!CudaDetail::AreSumsExact(input))
      {
        this->AllocateOutputs();
        CudaDetail::BoxMeanOnHost(
          *this, input, CudaDetail::ToTriple<std::int64_t>(this->GetRadius()), CudaDetail::ViewOf(*this->GetOutput()));
        return;
      }
    }
    Superclass::GenerateData();
  }
};
} // namespace itk

#endif
