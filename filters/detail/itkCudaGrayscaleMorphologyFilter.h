#ifndef itkCudaGrayscaleMorphologyFilter_h
#define itkCudaGrayscaleMorphologyFilter_h

#include "detail/itkCudaKernelFilter.h"
#include "detail/itkCudaNans.h"
#include "plans/itkCudaMorphologyPlans.h"

namespace itk
{
/** \class CudaGrayscaleMorphologyFilter
 * \brief Internal. The base of grey morphology, where ITK's choice of algorithm can show in the pixels.
 *
 * VFirst is the operation that the filter does to its input first. The gradient, which does both, has none.
 *
 * \ingroup CudaFilters */
template <typename TParent, CudaDetail::Morphology... VFirst>
class ITK_TEMPLATE_EXPORT CudaGrayscaleMorphologyFilter : public CudaKernelFilter<TParent>
{
public:
  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    const auto radius = CudaDetail::ToTriple<std::int64_t>(this->GetKernel().GetRadius());
    return CudaDetail::FindMorphologyDifference(input, Dimension, radius, this->GetParentAlgorithm());
  }

  /** Internal. Throws GpuUnavailable. */
  CudaDetail::FlatWindow
  GetWindow() const
  {
    const Algorithm algorithm = this->GetParentAlgorithm();
    if (CudaDetail::FollowsLines(algorithm) && !CudaDetail::IsPlainBox(this->GetKernel()))
    {
      throw CudaDetail::GpuUnavailable("ITK follows the lines of a polygon or an edited box, not its mask");
    }
    return CudaDetail::ToWindow(CudaDetail::ToElement(this->GetKernel()), algorithm);
  }

protected:
  using Algorithm = MathematicalMorphologyEnums::Algorithm;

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
      if (!CudaDetail::FollowsLines(chosen) || CudaDetail::LinesOf(this->GetKernel())) // Otherwise the parent throws.
      {
        this->SetAlgorithm(chosen);
      }
    });
    this->AnalyzeDeferredKernel();
    this->SetAlgorithm(algorithm);
    this->Modified(); // Or the parent's inner filters would skip all but the first of several streamed pieces.
    TParent::GenerateData();
  }

  /** The analysis chooses between BASIC and HISTO, which agree on integers. Small elements are analysed
   * at once, so that GetAlgorithm says what the parent's would. */
  bool
  CanDeferAnalysis(const typename TParent::KernelType & kernel) const override
  {
    constexpr SizeValueType smallElement = 200;
    return std::is_integral_v<typename TParent::InputImageType::PixelType> && kernel.Size() > smallElement &&
           !CudaDetail::LinesOf(kernel) && !CudaDetail::FollowsLines(this->GetAlgorithm()) &&
           CudaDetail::HasMembers(kernel);
  }

  /** Only BASIC ignores NaNs. For the faster algorithms, each NaN is replaced by the operation's neutral value. */
  void
  GenerateOnCpu() override
  {
    if constexpr (CudaDetail::MayHoldNan<typename TParent::InputImageType>)
    {
      using Pixel = typename TParent::InputImageType::PixelType;
      if (CudaDetail::HasNan(*this->GetInput()))
      {
        if constexpr (sizeof...(VFirst) > 0)
        {
          const auto neutral =
            CudaDetail::NeutralValue(VFirst..., CudaDetail::PixelTypeOf<Pixel>()).template As<Pixel>();
          CudaDetail::WithChangedInput(
            *this,
            [neutral](Pixel value) { return std::isnan(value) ? neutral : value; },
            [this] { this->GenerateWith(this->ChooseReliableAlgorithm()); });
        }
        else
        {
          this->GenerateWith(Algorithm::BASIC);
        }
        return;
      }
    }
    this->GenerateWith(this->ChooseReliableAlgorithm());
  }

private:
  static constexpr int Dimension = TParent::OutputImageType::ImageDimension;

  /** The parent's algorithm, unless that is known to go wrong on this region. */
  Algorithm
  ChooseReliableAlgorithm() const
  {
    const auto & kernel = this->GetKernel();
    const auto   radius = kernel.GetRadius();
    return CudaDetail::ReliableAlgorithm(this->GetParentAlgorithm(),
                                         CudaDetail::IsPlainBox(kernel) ? &radius : nullptr,
                                         this->GetOutput()->GetRequestedRegion().GetSize(),
                                         this->GetOutput()->GetLargestPossibleRegion().GetSize(),
                                         Dimension,
                                         std::is_floating_point_v<typename TParent::InputImageType::PixelType>,
                                         this->DoesHistogramAgreeWithLines());
  }
};
} // namespace itk

#endif
