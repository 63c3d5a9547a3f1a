#ifndef itkCudaSmoothingRecursiveGaussianImageFilter_h
#define itkCudaSmoothingRecursiveGaussianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaHostPixels.h"
#include "detail/itkCudaHostWindows.h"
#include "itkProgressAccumulator.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

namespace itk
{
/** \class CudaSmoothingRecursiveGaussianImageFilter
 * \brief Computes SmoothingRecursiveGaussianImageFilter's pixels on a CUDA device.
 *
 * On the GPU it never runs in place.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaSmoothingRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<SmoothingRecursiveGaussianImageFilter<TInputImage, TOutputImage>,
                                 CudaDetail::Accepts::Channels>
{
public:
  itkCudaFilterMacro(CudaSmoothingRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::SmoothingRecursiveGaussian(inputs.front(),
                                                 TInputImage::ImageDimension,
                                                 CudaDetail::ToTriple<double>(this->GetSigmaArray()),
                                                 this->GetNormalizeAcrossScale());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return MakesUInt32 ? CudaDetail::FindOvershoot(input, CudaDetail::PixelType::UInt32) : "";
  }

protected:
  void
  GenerateOnCpu() override
  {
    if constexpr (MakesUInt32)
    {
      const auto input = TInputImage::New();
      input->Graft(this->GetInput());
      const auto smoothing =
        SmoothingRecursiveGaussianImageFilter<TInputImage, typename Superclass::RealImageType>::New();
      smoothing->SetInput(input);
      smoothing->SetSigmaArray(this->GetSigmaArray());
      smoothing->SetNormalizeAcrossScale(this->GetNormalizeAcrossScale());
      smoothing->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
      const auto progress = ProgressAccumulator::New();
      progress->SetMiniPipelineFilter(this);
      progress->RegisterInternalFilter(smoothing, 0.9F);
      smoothing->Update();

      TOutputImage & output = *this->GetOutput();
      output.SetBufferedRegion(output.GetRequestedRegion());
      output.Allocate();
      CudaDetail::CastOnHost(*this, CudaDetail::ViewOf(*smoothing->GetOutput()), CudaDetail::ViewOf(output));
    }
    else
    {
      Superclass::GenerateData();
    }
  }

private:
  /** The parent's last cast then gives what the compiler makes of a value that overshoots. */
  static constexpr bool MakesUInt32 = CudaDetail::HaveScalarViews<TInputImage, TOutputImage> &&
                                      std::is_same_v<typename TOutputImage::PixelType, std::uint32_t>;
};
} // namespace itk

#endif
