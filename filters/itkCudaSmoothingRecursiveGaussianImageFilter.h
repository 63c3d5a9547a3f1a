#ifndef itkCudaSmoothingRecursiveGaussianImageFilter_h
#define itkCudaSmoothingRecursiveGaussianImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaHostPixels.h"
#include "itkCudaHostWindows.h"
#include "itkCudaLinearPlans.h"
#include "itkProgressAccumulator.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaSmoothingRecursiveGaussianImageFilter);

  using Self = CudaSmoothingRecursiveGaussianImageFilter;
  using Superclass = SmoothingRecursiveGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSmoothingRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::SmoothingRecursiveGaussian(inputs.front(),
                                                  TInputImage::ImageDimension,
                                                  CudaDetail::ToTriple<double>(this->GetSigmaArray()),
                                                  this->GetNormalizeAcrossScale(),
                                                  CudaDetail::PixelTypeOfImage<typename Superclass::RealImageType>());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return MakesUInt32 && CudaDetail::FindRange(input).second >= 0x1p31L ? "a result may exceed uint32" : "";
  }

protected:
  CudaSmoothingRecursiveGaussianImageFilter() = default;
  ~CudaSmoothingRecursiveGaussianImageFilter() override = default;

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
