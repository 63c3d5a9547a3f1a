#ifndef itkCudaOtsuThresholdImageFilter_h
#define itkCudaOtsuThresholdImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaNans.h"
#include "itkIndexRange.h"
#include "itkOtsuThresholdImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

namespace itk
{
/** \class CudaOtsuThresholdImageFilter
 * \brief Computes OtsuThresholdImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TMaskImage = TOutputImage>
class ITK_TEMPLATE_EXPORT CudaOtsuThresholdImageFilter
  : public CudaAcceleratedFilter<OtsuThresholdImageFilter<TInputImage, TOutputImage, TMaskImage>>
{
public:
  itkCudaFilterMacro(CudaOtsuThresholdImageFilter);

  using typename Superclass::InputPixelType;

  InputPixelType
  GetThreshold() const override
  {
    return m_ThresholdOnGpu ? *m_ThresholdOnGpu : Superclass::GetThreshold();
  }

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    if (const auto * calculator = this->GetCalculator();
        calculator == nullptr || typeid(*calculator) != typeid(typename Superclass::CalculatorType))
    {
      throw CudaDetail::GpuUnavailable("the GPU takes only ITK's own calculator");
    }
    const CudaDetail::HistogramMask mask{ inputs.size() > 1 ? inputs.back() : nullptr,
                                          inputs.size() > 1 ? CudaDetail::ToPixelValue(this->GetMaskValue())
                                                            : CudaDetail::PixelValue(),
                                          this->GetMaskOutput() };
    const CudaDetail::OtsuRule      rule{ this->GetNumberOfHistogramBins(),
                                          this->GetAutoMinimumMaximum(),
                                          this->GetReturnBinMidpoint(),
                                          CudaDetail::ToPixelValue(this->GetInsideValue()),
                                          CudaDetail::ToPixelValue(this->GetOutsideValue()) };
    const auto onThreshold = [self = Pointer(const_cast<Self *>(this))](CudaDetail::PixelValue threshold) {
      self->Remember(threshold);
    };
    return CudaPlans::OtsuThreshold(
      inputs.front(), mask, rule, CudaDetail::PixelTypeOfImage<TOutputImage>(), onThreshold);
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return CudaDetail::FindNan(input);
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return CudaDetail::OtherInputsOf(this->GetMaskImage());
  }

  void
  GenerateOnCpu() override
  {
    if constexpr (CudaDetail::MayHoldNan<TInputImage> && CudaDetail::HaveScalarViews<TOutputImage, TMaskImage>)
    {
      if (CudaDetail::HasNan(*this->GetInput()))
      {
        this->GenerateWithoutNans();
        return;
      }
    }
    this->GenerateAsParent();
  }

  void
  GenerateAsParent() final
  {
    m_ThresholdOnGpu.reset();
    Superclass::GenerateData();
  }

private:
  /** The bounds of ITK's histogram would depend on where its threads meet a NaN. So a mask leaves those out. */
  template <typename = void> // Compiled only where it is called.
  void
  GenerateWithoutNans()
  {
    const TInputImage &                     input = *this->GetInput();
    const typename TMaskImage::ConstPointer given = this->GetMaskImage();
    const auto                              counted = TMaskImage::New();
    counted->CopyInformation(&input);
    counted->SetRegions(input.GetBufferedRegion());
    counted->SetLargestPossibleRegion(input.GetLargestPossibleRegion());
    counted->Allocate();
    const auto value = this->GetMaskValue();
    for (const auto & at : ImageRegionIndexRange<TInputImage::ImageDimension>(input.GetRequestedRegion()))
    {
      const bool counts = !std::isnan(input.GetPixel(at)) && (!given || given->GetPixel(at) == value);
      counted->SetPixel(at, counts ? value : value == 0);
    }

    const bool               masksOutput = this->GetMaskOutput();
    const CudaDetail::OnExit restore([&] {
      this->SetMaskImage(given);
      this->SetMaskOutput(masksOutput);
    });
    this->SetMaskImage(counted);
    this->SetMaskOutput(false);
    this->GenerateAsParent();
    for (const auto & at : ImageRegionIndexRange<TInputImage::ImageDimension>(this->GetOutput()->GetRequestedRegion()))
    {
      if (given && masksOutput && given->GetPixel(at) == 0)
      {
        this->GetOutput()->SetPixel(at, 0);
      }
    }
  }

  void
  Remember([[maybe_unused]] CudaDetail::PixelValue threshold)
  {
    if constexpr (CudaDetail::IsPixelType<InputPixelType>)
    {
      m_ThresholdOnGpu = threshold.As<InputPixelType>();
      this->GetModifiableCalculator()->GetOutput()->Set(threshold.As<InputPixelType>());
    }
  }

  std::optional<InputPixelType> m_ThresholdOnGpu;
};
} // namespace itk

#endif
