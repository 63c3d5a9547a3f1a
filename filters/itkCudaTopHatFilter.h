#ifndef itkCudaTopHatFilter_h
#define itkCudaTopHatFilter_h

#include "itkCudaGrayscaleMorphologyFilter.h"

namespace itk
{
/** \class CudaTopHatFilter
 * \brief Internal. The base of the top-hats, whose parents leave the algorithm to a TInner unless it is forced.
 * \ingroup CudaFilters */
template <typename TParent, typename TInner>
class ITK_TEMPLATE_EXPORT CudaTopHatFilter : public CudaGrayscaleMorphologyFilter<TParent>
{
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

  void
  GenerateWith(Algorithm algorithm) override
  {
    const CudaDetail::OnExit restore([this, forced = this->GetForceAlgorithm()] { this->SetForceAlgorithm(forced); });
    this->ForceAlgorithmOn();
    CudaGrayscaleMorphologyFilter<TParent>::GenerateWith(algorithm);
  }
};
} // namespace itk

#endif
