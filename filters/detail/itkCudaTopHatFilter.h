#ifndef itkCudaTopHatFilter_h
#define itkCudaTopHatFilter_h

#include "cuda/pixel/Operations.h"
#include "detail/itkCudaGrayscaleMorphologyFilter.h"
#include "itkIndexRange.h"

namespace itk
{
/** \class CudaTopHatFilter
 * \brief Internal. The base of the top-hats, whose parents leave the algorithm to a TInner unless it is forced.
 * \ingroup CudaFilters */
template <typename TParent, typename TInner, CudaDetail::Morphology VFirst>
class ITK_TEMPLATE_EXPORT CudaTopHatFilter : public CudaGrayscaleMorphologyFilter<TParent, VFirst>
{
public:
  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::TopHat(inputs.front(),
                             VFirst,
                             this->GetWindow(),
                             this->GetSafeBorder(),
                             CudaDetail::PixelTypeOfImage<typename TParent::OutputImageType>());
  }

protected:
  using Algorithm = MathematicalMorphologyEnums::Algorithm;

  Algorithm
  GetParentAlgorithm() const override
  {
    if (this->GetForceAlgorithm())
    {
      return this->GetAlgorithm();
    }
    if (CudaDetail::LinesOf(this->GetKernel()))
    {
      return Algorithm::ANCHOR;
    }
    if (std::is_integral_v<typename TParent::InputImageType::PixelType>)
    {
      return Algorithm::HISTO; // BASIC gives the same, and asking is slow.
    }
    const CudaDetail::WithoutFactory withoutFactory;
    const auto                       inner = TInner::New();
    inner->SetKernel(this->GetKernel());
    return inner->GetAlgorithm();
  }

  /** Where the input is a NaN, so is the result. The parent got a number in its place, so this restores it. */
  void
  GenerateOnCpu() override
  {
    CudaGrayscaleMorphologyFilter<TParent, VFirst>::GenerateOnCpu();
    using Output = typename TParent::OutputImageType;
    if constexpr (CudaDetail::MayHoldNan<typename TParent::InputImageType> && CudaDetail::HaveScalarViews<Output>)
    {
      if (CudaDetail::HasNan(*this->GetInput()))
      {
        for (const auto & at : ImageRegionIndexRange<Output::ImageDimension>(this->GetOutput()->GetRequestedRegion()))
        {
          if (const auto value = this->GetInput()->GetPixel(at); std::isnan(value))
          {
            this->GetOutput()->SetPixel(at, CudaDetail::CastPixel<typename Output::PixelType>(value));
          }
        }
      }
    }
  }

  void
  GenerateWith(Algorithm algorithm) override
  {
    const CudaDetail::OnExit restore([this, forced = this->GetForceAlgorithm()] { this->SetForceAlgorithm(forced); });
    this->ForceAlgorithmOn();
    CudaGrayscaleMorphologyFilter<TParent, VFirst>::GenerateWith(algorithm);
  }
};
} // namespace itk

#endif
