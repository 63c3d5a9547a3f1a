#ifndef itkCudaBoxMeanImageFilter_h
#define itkCudaBoxMeanImageFilter_h

#include "cuda/linear/Linear.h"
#include "itkBoxMeanImageFilter.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkCudaHostPixels.h"
#include "itkCudaHostWindows.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaBoxMeanImageFilter);

  using Self = CudaBoxMeanImageFilter;
  using Superclass = BoxMeanImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaBoxMeanImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::Mean(inputs.front(),
                            CudaDetail::ToRadius(this->GetRadius()),
                            CudaDetail::WindowEdge::Crop,
                            CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return CudaDetail::AreSumsExact(input) ? "" : "its sums round";
  }

protected:
  CudaBoxMeanImageFilter() = default;
  ~CudaBoxMeanImageFilter() override = default;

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
