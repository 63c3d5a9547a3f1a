#ifndef itkCudaGrayscaleMorphologyFilter_h
#define itkCudaGrayscaleMorphologyFilter_h

#include "cuda/morphology/Morphology.h"
#include "itkCudaKernelFilter.h"
#include "itkCudaNans.h"
#include "itkMathematicalMorphologyEnums.h"

namespace itk
{
/** \class CudaGrayscaleMorphologyFilter
 * \brief Internal. The base of grey morphology, where ITK's choice of algorithm can show in the pixels.
 * \ingroup CudaFilters */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaGrayscaleMorphologyFilter : public CudaKernelFilter<TParent>
{
public:
  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    const CudaDetail::Extent size = input.region.Size();
    const Algorithm          algorithm = this->GetParentAlgorithm();
    const auto               radius = CudaDetail::ToTriple<std::int64_t>(this->GetKernel().GetRadius());
    if (FollowsLines(algorithm) ? !CudaDetail::AreLinesReliable(radius, size, Dimension)
                                : !CudaDetail::IsHistogramReliable(size, size, Dimension))
    {
      return "the image or the box is thin";
    }
    const std::string_view unordered = CudaDetail::FindUnorderedValues(input);
    if (unordered.empty() && FollowsLines(algorithm) && CudaDetail::IsFloatingPoint(input.format.type))
    {
      // ANCHOR takes numbers for equal that lie within 4 steps of rounding, or within a tenth of epsilon.
      const auto [lowest, highest] = CudaDetail::FindRange(input);
      const bool areApart = std::max({ -lowest, highest, 1.0L }) < 0x1p20L * CudaDetail::FindQuantum(input);
      return areApart && !CudaDetail::FindSpecialValues(input).hasInfinity ? "" : "values may be almost equal";
    }
    return unordered;
  }

protected:
  using Algorithm = MathematicalMorphologyEnums::Algorithm;

  /** What is done to the input; nothing if both operations are. */
  virtual std::optional<CudaDetail::Morphology>
  GetFirstOperation() const = 0;

  bool
  DoesParentDifferWhenStreamed() const override
  {
    return true;
  }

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

  /** Only BASIC passes over a NaN. The faster algorithms get the value that loses to all others in its place. */
  void
  GenerateOnCpu() override
  {
    if constexpr (CudaDetail::MayHoldNan<typename TParent::InputImageType>)
    {
      using Pixel = typename TParent::InputImageType::PixelType;
      if (CudaDetail::HasNan(*this->GetInput()))
      {
        if (const std::optional<CudaDetail::Morphology> first = this->GetFirstOperation())
        {
          const auto neutral = CudaDetail::NeutralValue(*first, CudaDetail::PixelTypeOf<Pixel>()).template As<Pixel>();
          CudaDetail::WithChangedInput(
            *this,
            [neutral](Pixel value) { return std::isnan(value) ? neutral : value; },
            [this] { this->GenerateWith(this->ChooseReliableAlgorithm()); });
          return;
        }
        this->GenerateWith(Algorithm::BASIC);
        return;
      }
    }
    this->GenerateWith(this->ChooseReliableAlgorithm());
  }

private:
  static constexpr int Dimension = TParent::OutputImageType::ImageDimension;

  /** The parent's, unless that is known to go wrong here. */
  Algorithm
  ChooseReliableAlgorithm() const
  {
    const auto & whole = this->GetOutput()->GetLargestPossibleRegion().GetSize();
    const auto & part = this->GetOutput()->GetRequestedRegion().GetSize();

    Algorithm algorithm = this->GetParentAlgorithm();
    if (FollowsLines(algorithm) && CudaDetail::IsPlainBox(this->GetKernel()) &&
        (part != whole || !CudaDetail::AreLinesReliable(this->GetKernel().GetRadius(), whole, Dimension)))
    {
      algorithm = this->DoesHistogramAgreeWithLines() ? Algorithm::HISTO : Algorithm::BASIC;
    }
    if (algorithm == Algorithm::ANCHOR && CudaDetail::IsPlainBox(this->GetKernel()) &&
        std::is_floating_point_v<typename TParent::InputImageType::PixelType>)
    {
      algorithm = Algorithm::VHGW; // ANCHOR takes numbers that are almost equal for equal.
    }
    if (algorithm == Algorithm::HISTO && !CudaDetail::IsHistogramReliable(part, whole, Dimension))
    {
      algorithm = Algorithm::BASIC;
    }
    return algorithm;
  }

  static bool
  FollowsLines(Algorithm algorithm)
  {
    return algorithm == Algorithm::ANCHOR || algorithm == Algorithm::VHGW;
  }
};
} // namespace itk

#endif
