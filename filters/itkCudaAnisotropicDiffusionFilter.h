#ifndef itkCudaAnisotropicDiffusionFilter_h
#define itkCudaAnisotropicDiffusionFilter_h

#include "cuda/pixel/Pointwise.h"
#include "itkAnisotropicDiffusionImageFilter.h"
#include "itkCudaFiniteDifferenceFilter.h"

namespace itk
{
/** \class CudaAnisotropicDiffusionFilter
 * \brief Internal. What the two diffusions share.
 * \ingroup CudaFilters */
template <typename TParent, typename TFunction, CudaDetail::Flux VFlux>
class ITK_TEMPLATE_EXPORT CudaAnisotropicDiffusionFilter : public CudaFiniteDifferenceFilter<TParent, TFunction>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaAnisotropicDiffusionFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::Plan                plan = this->StartIterations(inputs.front(), this->CountIterations());
    const CudaDetail::DiffusionRule rule{
      VFlux, this->GetDifferences(plan), this->GetConductanceParameter(), this->GetTimeStep()
    };
    m_StableStep = CudaDetail::StableTimeStep(plan->spacing, TParent::ImageDimension, this->GetUseImageSpacing());

    const bool         isFixed = this->m_GradientMagnitudeIsFixed;
    const unsigned int interval = this->GetConductanceScalingUpdateInterval();
    if (interval == 0 && !isFixed)
    {
      itkExceptionMacro(<< "ConductanceScalingUpdateInterval must not be zero.");
    }
    const double     fixed = this->GetFixedAverageGradientMagnitude();
    CudaDetail::Plan mean =
      CudaDetail::Constant(CudaDetail::PixelType::Float64, CudaDetail::PixelValue::Of(fixed * fixed));
    for (IdentifierType iteration = 0; iteration < this->CountIterations(); ++iteration)
    {
      mean = !isFixed && iteration % interval == 0 ? CudaDetail::MeanSquaredGradient(plan, rule.differences) : mean;
      plan = CudaDetail::Diffuse(plan, mean, rule);
    }
    return plan;
  }

protected:
  CudaAnisotropicDiffusionFilter() = default;
  ~CudaAnisotropicDiffusionFilter() override = default;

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
