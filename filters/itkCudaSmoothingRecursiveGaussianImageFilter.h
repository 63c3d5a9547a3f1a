#ifndef itkCudaSmoothingRecursiveGaussianImageFilter_h
#define itkCudaSmoothingRecursiveGaussianImageFilter_h

#include "itkCudaAcceleratedFilter.h"
#include "itkCudaLinearPlans.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"

namespace itk
{
/** \class CudaSmoothingRecursiveGaussianImageFilter
 * \brief Computes SmoothingRecursiveGaussianImageFilter's pixels on a CUDA device.
 *
 * On the GPU it never runs in place.
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaSmoothingRecursiveGaussianImageFilter
  : public CudaAcceleratedFilter<SmoothingRecursiveGaussianImageFilter<TInputImage, TOutputImage>,
                                 CudaDetail::Accepts::Channels>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaSmoothingRecursiveGaussianImageFilter);

  using Self = CudaSmoothingRecursiveGaussianImageFilter;
  using Superclass = SmoothingRecursiveGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaSmoothingRecursiveGaussianImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    constexpr unsigned int dimension = TInputImage::ImageDimension;
    CudaDetail::Plan       plan = inputs.front();
    for (unsigned int pass = 0; pass < dimension; ++pass)
    {
      const unsigned int axis = (pass + dimension - 1) % dimension; // ITK takes the last axis first.
      plan = CudaDetail::RecursiveGaussian(
        plan,
        { axis, this->GetSigmaArray()[axis], GaussianOrderEnum::ZeroOrder, this->GetNormalizeAcrossScale() },
        CudaDetail::PixelTypeOfImage<typename Superclass::RealImageType>());
    }
    return plan;
  }

protected:
  CudaSmoothingRecursiveGaussianImageFilter() = default;
  ~CudaSmoothingRecursiveGaussianImageFilter() override = default;
};
} // namespace itk

#endif
