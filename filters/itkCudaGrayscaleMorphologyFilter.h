#ifndef itkCudaGrayscaleMorphologyFilter_h
#define itkCudaGrayscaleMorphologyFilter_h

#include "cuda/morphology/Morphology.h"
#include "itkCudaKernelFilter.h"
#include "itkMathematicalMorphologyEnums.h"

namespace itk
{
/** \class CudaGrayscaleMorphologyFilter
 * \brief Internal. The base of grey morphology, where ITK's choice of algorithm can show in the pixels.
 * \ingroup CudaFilters */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaGrayscaleMorphologyFilter : public CudaKernelFilter<TParent>
{
protected:
  using Algorithm = MathematicalMorphologyEnums::Algorithm;

  /** The algorithm that the parent would run. */
  virtual Algorithm
  GetParentAlgorithm() const
  {
    return this->GetAlgorithm();
  }

  /** Whether HISTO may stand in for the algorithms that follow lines. */
  virtual bool
  DoesHistogramAgreeWithLines() const
  {
    return true;
  }

  /** Runs the parent with an algorithm, and leaves its setting as it was. */
  virtual void
  GenerateWith(Algorithm algorithm)
  {
    const CudaDetail::OnExit restore([this, chosen = this->GetAlgorithm()] {
      if (!FollowsLines(chosen) || CudaDetail::LinesOf(this->GetKernel())) // Otherwise the parent throws.
      {
        this->SetAlgorithm(chosen);
      }
    });
    this->AnalyzeDeferredKernel();
    this->SetAlgorithm(algorithm);
    this->Modified(); // Or the parent's inner filters would skip all but the first of several streamed pieces.
    TParent::GenerateData();
  }

  CudaDetail::FlatWindow
  GetWindow() const
  {
    const Algorithm algorithm = this->GetParentAlgorithm();
    if (FollowsLines(algorithm) && !CudaDetail::IsPlainBox(this->GetKernel()))
    {
      throw CudaDetail::GpuUnavailable("ITK follows the lines of a polygon or an edited box, not its mask");
    }
    return { CudaDetail::ToElement(this->GetKernel()),
             algorithm == Algorithm::BASIC ? CudaDetail::Infinity::MadeFinite : CudaDetail::Infinity::Kept };
  }

  /** The analysis chooses between BASIC and HISTO, which agree on integers. Small elements are analysed
   * at once, so that GetAlgorithm says what the parent's would. */
  bool
  CanDeferAnalysis(const typename TParent::KernelType & kernel) const override
  {
    constexpr SizeValueType smallElement = 200;
    return std::is_integral_v<typename TParent::InputImageType::PixelType> && kernel.Size() > smallElement &&
           !CudaDetail::LinesOf(kernel) && !FollowsLines(this->GetAlgorithm()) && CudaDetail::HasMembers(kernel);
  }

  /** Where the parent's algorithm is known to go wrong, takes another. */
  void
  GenerateOnCpu() final
  {
    constexpr int dimension = TParent::OutputImageType::ImageDimension;
    const auto &  whole = this->GetOutput()->GetLargestPossibleRegion().GetSize();
    const auto &  part = this->GetOutput()->GetRequestedRegion().GetSize();

    Algorithm algorithm = this->GetParentAlgorithm();
    if (FollowsLines(algorithm) && CudaDetail::IsPlainBox(this->GetKernel()) &&
        (part != whole || !CudaDetail::AreLinesReliable(this->GetKernel().GetRadius(), whole, dimension)))
    {
      algorithm = this->DoesHistogramAgreeWithLines() ? Algorithm::HISTO : Algorithm::BASIC;
    }
    if (algorithm == Algorithm::ANCHOR && CudaDetail::IsPlainBox(this->GetKernel()) &&
        std::is_floating_point_v<typename TParent::InputImageType::PixelType>)
    {
      algorithm = Algorithm::VHGW; // ANCHOR takes numbers that are almost equal for equal.
    }
    if (algorithm == Algorithm::HISTO && !CudaDetail::IsHistogramReliable(part, whole, dimension))
    {
      algorithm = Algorithm::BASIC;
    }
    this->GenerateWith(algorithm);
  }

private:
  static bool
  FollowsLines(Algorithm algorithm)
  {
    return algorithm == Algorithm::ANCHOR || algorithm == Algorithm::VHGW;
  }
};
} // namespace itk

#endif
