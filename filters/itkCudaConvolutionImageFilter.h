#ifndef itkCudaConvolutionImageFilter_h
#define itkCudaConvolutionImageFilter_h

#include "itkConvolutionImageFilter.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkCudaBorders.h"
#include "itkCudaHostPixels.h"
#include "itkCudaLinearPlans.h"
#include "itkImageBufferRange.h"
#include "itkNormalizeToConstantImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaConvolutionImageFilter);

  using Self = CudaConvolutionImageFilter;
  using Superclass = ConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaConvolutionImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan & input = inputs.front();
    const CudaDetail::Plan   same = CudaDetail::Correlate(input,
                                                          this->ReadWeights(),
                                                          CudaDetail::ToBorder(this->GetBoundaryCondition()),
                                                          CudaDetail::PixelTypeOfImage<TOutputImage>());
    return CudaDetail::Crop(same, this->MakeGrid(input->GetGrid()).region);
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & /*input*/) const override
  {
    return this->GetNormalize() && !CudaDetail::AreSumsExact(CudaDetail::ViewOf(*this->GetKernelImage()))
             ? "the sum of the kernel rounds"
             : "";
  }

protected:
  CudaConvolutionImageFilter() = default;
  ~CudaConvolutionImageFilter() override = default;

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
  CudaDetail::Weights
  ReadWeights() const
  {
    const CudaDetail::Extent size = this->GetKernelSize();
    this->GetKernelObject()->SetRequestedRegionToLargestPossibleRegion();
    this->GetKernelObject()->Update();
    const TKernelImage * kernel = this->GetKernelImage();
    if (!CudaDetail::IsScalarImage<TKernelImage> || Volume(size) == 0 ||
        kernel->GetBufferedRegion() != kernel->GetLargestPossibleRegion())
    {
      throw CudaDetail::GpuUnavailable("the GPU takes only a whole kernel image of integers, float or double");
    }
    return this->GetNormalize() ? WeightsOf(size, *this->NormalizeKernel()) : WeightsOf(size, *kernel);
  }

  template <typename TImage>
  static CudaDetail::Weights
  WeightsOf(const CudaDetail::Extent & size, const TImage & kernel)
  {
    const ImageBufferRange<const TImage> values(kernel);
    return CudaDetail::ConvolutionWeights(size, { values.begin(), values.end() });
  }
};
} // namespace itk

#endif
