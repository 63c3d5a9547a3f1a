#ifndef itkCudaDiscreteGaussianImageFilter_h
#define itkCudaDiscreteGaussianImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaBorders.h"
#include "itkDiscreteGaussianImageFilter.h"
#include "plans/itkCudaLinearPlans.h"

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
  itkCudaFilterMacro(CudaDiscreteGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::DiscreteGaussianRule rule{ CudaDetail::ToTriple<double>(this->GetVariance()),
                                                 CudaDetail::ToTriple<double>(this->GetMaximumError()),
                                                 this->GetMaximumKernelWidth(),
                                                 static_cast<int>(std::min(this->GetFilterDimensionality(),
                                                                           TInputImage::ImageDimension)),
                                                 this->GetUseImageSpacing() };
    return CudaPlans::DiscreteGaussian(inputs.front(),
                                       rule,
                                       CudaDetail::ToBorder(this->GetInputBoundaryCondition()),
                                       rule.axes > 1 ? CudaDetail::ToBorder(this->GetRealBoundaryCondition())
                                                     : CudaDetail::Border(),
                                       CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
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
