#ifndef itkCudaN4BiasFieldCorrectionImageFilter_h
#define itkCudaN4BiasFieldCorrectionImageFilter_h

#include "cuda/pixel/Copy.h"
#include "cuda/pixel/Pointwise.h"
#include "detail/itkCudaAcceleratedFilter.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"
#include "plans/itkCudaBiasPlans.h"
#include "plans/itkCudaWorkUnits.h"

namespace itk
{
/** \class CudaN4BiasFieldCorrectionImageFilter
 * \brief Computes N4BiasFieldCorrectionImageFilter's pixels and lattice on a CUDA device.
 *
 * As in ITK, the last bits depend on the global default number of threads.
 *
 * \ingroup CudaFilters */
template <typename TInputImage,
          typename TMaskImage = Image<unsigned char, TInputImage::ImageDimension>,
          typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaN4BiasFieldCorrectionImageFilter
  : public CudaAcceleratedFilter<N4BiasFieldCorrectionImageFilter<TInputImage, TMaskImage, TOutputImage>>
{
public:
  itkCudaFilterMacro(CudaN4BiasFieldCorrectionImageFilter);

  using LatticeType = typename Superclass::BiasFieldControlPointLatticeType;

  const LatticeType *
  GetLogBiasFieldControlPointLattice() const override
  {
    return m_Lattice ? m_Lattice.GetPointer() : Superclass::GetLogBiasFieldControlPointLattice();
  }

  unsigned int
  GetElapsedIterations() const override
  {
    return m_Lattice ? m_Progress.elapsedIterations : Superclass::GetElapsedIterations();
  }

  float
  GetCurrentConvergenceMeasurement() const override
  {
    return m_Lattice ? m_Progress.convergence : Superclass::GetCurrentConvergenceMeasurement();
  }

  unsigned int
  GetCurrentLevel() const override
  {
    return m_Lattice ? m_Progress.level : Superclass::GetCurrentLevel();
  }

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    using CudaDetail::Operation;
    using CudaDetail::PixelType;
    const CudaDetail::Plan & image = inputs.front();
    CudaDetail::Plan         counted = this->GetMaskImage() != nullptr ? inputs[1] : nullptr;
    if (counted && this->GetUseMaskLabel())
    {
      counted = Combine(
        Operation::Equal, counted, Constant(counted->format.type, CudaDetail::ToPixelValue(this->GetMaskLabel())));
    }
    const auto observer = [self = const_cast<Self *>(this)](const CudaDetail::BiasProgress & progress, bool hasEnded) {
      self->Show(progress);
      hasEnded ? void() : self->InvokeEvent(IterationEvent());
    };
    const CudaDetail::BiasRule rule = this->DescribeRule();
    const CudaDetail::Plan     lattice = CudaPlans::FitBias(
      image, counted, this->GetConfidenceImage() != nullptr ? inputs.back() : nullptr, rule, observer);
    const CudaDetail::Plan field =
      CudaPlans::BiasField(lattice, image->GetGrid(), rule.dimension, rule.splineOrder, true);
    const PixelType real = image->format.type == PixelType::Float64 ? PixelType::Float64 : PixelType::Float32;
    return Combine(Operation::Divide, Cast(image, real), Cast(field, real));
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    std::vector<CudaDetail::OtherInput>       inputs = CudaDetail::OtherInputsOf(this->GetMaskImage());
    const std::vector<CudaDetail::OtherInput> confidence = CudaDetail::OtherInputsOf(this->GetConfidenceImage());
    inputs.insert(inputs.end(), confidence.begin(), confidence.end());
    return inputs;
  }

  void
  GenerateOnCpu() override
  {
    m_Lattice = nullptr;
    Superclass::GenerateData();
  }

private:
  CudaDetail::BiasRule
  DescribeRule() const
  {
    const auto           iterations = this->GetMaximumNumberOfIterations();
    CudaDetail::BiasRule rule{ TInputImage::ImageDimension,
                               CudaDetail::ToTriple<std::int64_t>(this->GetNumberOfControlPoints(), 1),
                               CudaDetail::ToTriple<std::int64_t>(this->GetNumberOfFittingLevels(), 1),
                               { iterations.begin(), iterations.end() },
                               static_cast<int>(this->GetSplineOrder()),
                               this->GetNumberOfHistogramBins(),
                               this->GetWienerFilterNoise(),
                               this->GetBiasFieldFullWidthAtHalfMaximum(),
                               this->GetConvergenceThreshold(),
                               CudaDetail::DefaultWorkUnits() }; // The parent does not pass its own on.
    if (const LatticeType * earlier = this->GetLogBiasFieldControlPointLattice())
    {
      const float * values = earlier->GetBufferPointer()->data();
      rule.earlier = { CudaDetail::GridOf(*earlier),
                       { values, values + earlier->GetBufferedRegion().GetNumberOfPixels() } };
    }
    return rule;
  }

  void
  Show(const CudaDetail::BiasProgress & progress)
  {
    m_Progress = progress;
    m_Lattice = LatticeType::New();
    CudaDetail::Place(*m_Lattice, progress.lattice.grid);
    m_Lattice->SetRegions(m_Lattice->GetLargestPossibleRegion());
    m_Lattice->Allocate();
    std::copy(progress.lattice.values.begin(), progress.lattice.values.end(), m_Lattice->GetBufferPointer()->data());
  }

  /** Null unless the GPU has run last. */
  typename LatticeType::Pointer m_Lattice;
  CudaDetail::BiasProgress      m_Progress;
};
} // namespace itk

#endif
