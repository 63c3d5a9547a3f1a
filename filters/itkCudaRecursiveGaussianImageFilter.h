#ifndef itkCudaRecursiveGaussianImageFilter_h
#define itkCudaRecursiveGaussianImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaLinearPlans.h"
#include "itkRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaRecursiveGaussianImageFilter
 * \brief Computes RecursiveGaussianImageFilter's pixels on a CUDA device.
 *
 * On the GPU it never runs in place.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<RecursiveGaussianImageFilter<TInputImage, TOutputImage>, CudaDetail::Accepts::Channels>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRecursiveGaussianImageFilter);

  using Self = CudaRecursiveGaussianImageFilter;
  using Superclass = RecursiveGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const CudaDetail::RecursiveGaussianPass pass{
      this->GetDirection(), this->GetSigma(), this->GetOrder(), this->GetNormalizeAcrossScale()
    };
    return CudaDetail::RecursiveGaussian(inputs.front(), pass, CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaRecursiveGaussianImageFilter() = default;
  ~CudaRecursiveGaussianImageFilter() override = default;
};
} // namespace itk

#endif
