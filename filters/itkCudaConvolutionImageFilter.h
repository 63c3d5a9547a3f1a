#ifndef itkCudaConvolutionImageFilter_h
#define itkCudaConvolutionImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaBorders.h"
#include "detail/itkCudaHostPixels.h"
#include "itkConvolutionImageFilter.h"
#include "itkImageBufferRange.h"
#include "itkNormalizeToConstantImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

namespace itk
{
/** \class CudaConvolutionImageFilter
 * \brief Computes ConvolutionImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TKernelImage = TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaConvolutionImageFilter
  : public CudaAcceleratedFilter<ConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaConvolutionImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Extent          size = this->GetKernelSize();
    const CudaDetail::ConvolutionRule rule{ this->GetNormalize(),
                                            this->GetOutputRegionMode() != Superclass::OutputRegionModeEnum::SAME,
                                            CudaDetail::ToBorder(this->GetBoundaryCondition()) };
    return CudaPlans::Convolution(
      inputs.front(), size, this->ReadKernel(), rule, CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & /*input*/) const override
  {
    return this->GetNormalize() ? CudaDetail::FindRoundingSums(CudaDetail::ViewOf(*this->GetKernelImage())) : "";
  }

protected:
  CudaDetail::Grid
  MakeGrid(const CudaDetail::Grid & input) const override
  {
    if (this->GetOutputRegionMode() == Superclass::OutputRegionModeEnum::SAME)
    {
      return input;
    }
    return { CudaDetail::ValidRegion(input.region, this->GetKernelSize()), input.spacing, input.placement };
  }

  void
  GenerateOnCpu() override
  {
    const CudaDetail::RepeatedWrapping<TInputImage> wrapping(
      this->GetBoundaryCondition(), [this](auto * condition) { this->SetBoundaryCondition(condition); });
    this->GetNormalize() ? this->ConvolveWithNormalizedKernel() : Superclass::GenerateData();
  }

private:
  using RealImage =
    Image<typename NumericTraits<typename TKernelImage::PixelType>::RealType, TKernelImage::ImageDimension>;

  DataObject *
  GetKernelObject() const
  {
    return const_cast<TKernelImage *>(this->GetKernelImage());
  }

  /** On one thread, since the rounding of ITK's sum depends on their number. */
  typename RealImage::Pointer
  NormalizeKernel() const
  {
    const auto normalize = NormalizeToConstantImageFilter<TKernelImage, RealImage>::New();
    normalize->SetNumberOfWorkUnits(1);
    normalize->SetInput(this->GetKernelImage());
    normalize->UpdateLargestPossibleRegion();
    return normalize->GetOutput();
  }

  void
  ConvolveWithNormalizedKernel()
  {
    const auto input = TInputImage::New();
    input->Graft(this->GetInput());
    const auto convolution = ConvolutionImageFilter<TInputImage, RealImage, TOutputImage>::New();
    convolution->SetInput(input);
    convolution->SetKernelImage(this->NormalizeKernel());
    convolution->SetBoundaryCondition(this->GetBoundaryCondition());
    convolution->SetOutputRegionMode(this->GetOutputRegionMode());
    convolution->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());

    const auto progress = ProgressAccumulator::New();
    progress->SetMiniPipelineFilter(this);
    progress->RegisterInternalFilter(convolution, 1);
    convolution->GraftOutput(this->GetOutput());
    convolution->Update();
    this->GraftOutput(convolution->GetOutput());
  }

  CudaDetail::Extent
  GetKernelSize() const
  {
    if (this->GetKernelImage() == nullptr)
    {
      itkExceptionMacro(<< "The kernel image is not set.");
    }
    this->GetKernelObject()->UpdateOutputInformation();
    return CudaDetail::ToRegion(this->GetKernelImage()->GetLargestPossibleRegion()).Size();
  }

  /** Plans are made before the pipeline updates its inputs, and a chain never does; so this updates the kernel itself.
   */
  std::vector<double>
  ReadKernel() const
  {
    this->GetKernelObject()->SetRequestedRegionToLargestPossibleRegion();
    this->GetKernelObject()->Update();
    const TKernelImage * kernel = this->GetKernelImage();
    if (!CudaDetail::IsScalarImage<TKernelImage> || kernel->GetBufferedRegion().GetNumberOfPixels() == 0 ||
        kernel->GetBufferedRegion() != kernel->GetLargestPossibleRegion())
    {
      throw CudaDetail::GpuUnavailable("the GPU takes only a whole kernel image of integers, float or double");
    }
    const ImageBufferRange<const TKernelImage> values(*kernel);
    return { values.begin(), values.end() };
  }
};
} // namespace itk

#endif
