#ifndef itkCudaAnisotropicDiffusionFilter_h
#define itkCudaAnisotropicDiffusionFilter_h

#include "detail/itkCudaFiniteDifferenceFilter.h"
#include "itkAnisotropicDiffusionImageFilter.h"

namespace itk
{
/** \class CudaAnisotropicDiffusionFilter
 * \brief Internal. What the two diffusions share.
 * \ingroup CudaFilters */
template <typename TParent, typename TFunction, CudaDetail::Flux VFlux>
class ITK_TEMPLATE_EXPORT CudaAnisotropicDiffusionFilter : public CudaFiniteDifferenceFilter<TParent, TFunction>
{
public:
  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    m_StableStep =
      CudaDetail::StableTimeStep(inputs.front()->spacing, TParent::ImageDimension, this->GetUseImageSpacing());
    const CudaDetail::Conductance conductance{ this->GetConductanceParameter(),
                                               this->GetConductanceScalingUpdateInterval(),
                                               this->m_GradientMagnitudeIsFixed
                                                 ? std::optional(this->GetFixedAverageGradientMagnitude())
                                                 : std::nullopt };
    return CudaPlans::AnisotropicDiffusion(inputs.front(),
                                           VFlux,
                                           conductance,
                                           this->DescribeIterations(this->CountIterations()),
                                           CudaDetail::PixelTypeOfImage<typename TParent::OutputImageType>());
  }

protected:
  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    this->StandsInForParent() ? TParent::EnlargeOutputRequestedRegion(output)
                              : output->SetRequestedRegionToLargestPossibleRegion();
  }

  bool
  DoesParentDifferWhenStreamed() const override
  {
    return true;
  }

  /** The parent for curvature adds a warning that ignores the spacing, and so is wrong for large pixels. */
  void
  InitializeIteration() override
  {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    AnisotropicDiffusionImageFilter<typename TParent::InputImageType,
                                    typename TParent::OutputImageType>::InitializeIteration();
  }

  void
  AfterRunOnGpu() override
  {
    this->SetElapsedIterations(this->CountIterations());
    if (this->CountIterations() > 0 && this->GetTimeStep() > m_StableStep)
    {
      itkWarningMacro(<< "Anisotropic diffusion unstable time step: " << this->GetTimeStep()
                      << "\nStable time step for this image must be smaller than " << m_StableStep);
    }
  }

private:
  /** ITK never computes the change that it compares with the maximum error. */
  IdentifierType
  CountIterations() const
  {
    const bool haltsAtOnce = this->GetMaximumRMSError() > this->GetRMSChange();
    return haltsAtOnce ? std::min<IdentifierType>(this->GetNumberOfIterations(), 1) : this->GetNumberOfIterations();
  }

  /** For the image of the last plan. In a chain, this filter has no input of its own. */
  mutable double m_StableStep = 0;
};
} // namespace itk

#endif
