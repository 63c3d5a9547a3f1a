#ifndef itkCudaDiscreteGaussianImageFilter_h
#define itkCudaDiscreteGaussianImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaBorders.h"
#include "itkCudaLinearPlans.h"
#include "itkDiscreteGaussianImageFilter.h"

namespace itk
{
/** \class CudaDiscreteGaussianImageFilter
 * \brief Computes DiscreteGaussianImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaDiscreteGaussianImageFilter
  : public CudaAcceleratedFilter<DiscreteGaussianImageFilter<TInputImage, TOutputImage>, CudaDetail::Accepts::Channels>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDiscreteGaussianImageFilter);

  using Self = CudaDiscreteGaussianImageFilter;
  using Superclass = DiscreteGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaDiscreteGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::Plan &               input = inputs.front();
    std::vector<CudaDetail::SeparablePass> passes;
    for (int axis = static_cast<int>(std::min(this->GetFilterDimensionality(), TInputImage::ImageDimension)) - 1;
         axis >= 0;
         --axis)
    {
      const double spacing = this->GetUseImageSpacing() ? input->spacing[axis] : 1.0;
      const double variance = this->GetVariance()[axis] / (spacing * spacing);
      passes.push_back(
        { CudaDetail::GaussianWeights(axis, variance, this->GetMaximumError()[axis], this->GetMaximumKernelWidth()),
          passes.empty() ? CudaDetail::ToBorder(this->GetInputBoundaryCondition())
                         : CudaDetail::ToBorder(this->GetRealBoundaryCondition()) });
    }
    return CudaDetail::CorrelateInTurn(input, passes, CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaDiscreteGaussianImageFilter() = default;
  ~CudaDiscreteGaussianImageFilter() override = default;

  bool
  DoesParentDifferWhenStreamed() const override
  {
    return CudaDetail::IsPeriodic(this->GetRealBoundaryCondition());
  }

  void
  RequestInputForCpu(bool /*hasPlan*/) override
  {
    Superclass::GenerateInputRequestedRegion();
    if (CudaDetail::IsPeriodic(this->GetRealBoundaryCondition()) && this->GetInput() != nullptr)
    {
      const_cast<TInputImage *>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
    }
  }

  /** For a part of the output, ITK's later passes would wrap around parts of the images in between. */
  void
  GenerateOnCpu() override
  {
    TOutputImage &           output = *this->GetOutput();
    const CudaDetail::OnExit restore(
      [&output, requested = output.GetRequestedRegion()] { output.SetRequestedRegion(requested); });
    if (CudaDetail::IsPeriodic(this->GetRealBoundaryCondition()))
    {
      output.SetRequestedRegionToLargestPossibleRegion();
    }
    const CudaDetail::RepeatedWrapping<TInputImage> first(
      this->GetInputBoundaryCondition(), [this](auto * condition) { this->SetInputBoundaryCondition(condition); });
    const CudaDetail::RepeatedWrapping<typename Superclass::RealOutputImageType> later(
      this->GetRealBoundaryCondition(), [this](auto * condition) { this->SetRealBoundaryCondition(condition); });
    Superclass::GenerateData();
  }
};
} // namespace itk

#endif
