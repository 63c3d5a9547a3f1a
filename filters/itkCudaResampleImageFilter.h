#ifndef itkCudaResampleImageFilter_h
#define itkCudaResampleImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkBSplineInterpolateImageFunction.h"
#include "itkNearestNeighborInterpolateImageFunction.h"
#include "itkResampleImageFilter.h"
#include "plans/itkCudaResamplePlans.h"

namespace itk
{
/** \class CudaResampleImageFilter
 * \brief Computes ResampleImageFilter's pixels on a CUDA device.
 *
 * The GPU takes linear transforms, with nearest, linear or cubic B-spline interpolation.
 *
 * \ingroup CudaFilters */
template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType = double,
          typename TTransformPrecisionType = TInterpolatorPrecisionType>
class ITK_TEMPLATE_EXPORT CudaResampleImageFilter
  : public CudaAcceleratedFilter<
      ResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>>
{
public:
  itkCudaFilterMacro(CudaResampleImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    constexpr unsigned int dimension = TInputImage::ImageDimension;
    if constexpr ((dimension == 2 || dimension == 3) && dimension == TOutputImage::ImageDimension &&
                  CudaDetail::IsScalarImage<TInputImage> && std::is_same_v<TInterpolatorPrecisionType, double> &&
                  std::is_same_v<TTransformPrecisionType, double>)
    {
      if (this->GetExtrapolator() != nullptr)
      {
        throw CudaDetail::GpuUnavailable("the GPU takes no extrapolator");
      }
      return CudaPlans::Resample(inputs.front(),
                                 dimension,
                                 this->MakeGrid(inputs.front()->GetGrid()),
                                 this->GetTransform(),
                                 this->GetInterpolation(),
                                 CudaDetail::ToPixelValue(this->GetDefaultPixelValue()),
                                 CudaDetail::PixelTypeOfImage<TOutputImage>());
    }
    else
    {
      throw CudaDetail::GpuUnavailable(
        "the GPU resamples only scalar images of two or three dimensions, with coordinates in double");
    }
  }

protected:
  /** When streamed, the parent may request too small a region from its source. */
  bool
  DoesParentDifferWhenStreamed() const override
  {
    return this->GetInput() != nullptr && this->GetInput()->GetSource() != nullptr;
  }

  CudaDetail::Grid
  MakeGrid(const CudaDetail::Grid & /*input*/) const override
  {
    if (this->GetUseReferenceImage() && this->GetReferenceImage() != nullptr)
    {
      return CudaDetail::GridOf(*this->GetReferenceImage());
    }
    return { CudaDetail::ToRegion(typename TOutputImage::RegionType(this->GetOutputStartIndex(), this->GetSize())),
             CudaDetail::ToTriple(this->GetOutputSpacing(), 1.0),
             CudaDetail::ToPlacement(this->GetOutputOrigin(), this->GetOutputDirection()) };
  }

  /** The parent would hand the input to the interpolator, which for a B-spline filters it on one core. What the plan
   * asks for serves the CPU too. */
  void
  RequestInputForCpu(bool hasPlan) override
  {
    hasPlan ? const_cast<TInputImage *>(this->GetInput())->SetRequestedRegion(typename TInputImage::RegionType())
            : Superclass::GenerateInputRequestedRegion();
  }

private:
  /** Compares exact types, since a subclass of an interpolator may compute something else. */
  CudaDetail::Interpolation
  GetInterpolation() const
  {
    using Spline = BSplineInterpolateImageFunction<TInputImage, double, double>;
    const auto * interpolator = this->GetInterpolator();
    const auto & type = interpolator != nullptr ? typeid(*interpolator) : typeid(void);
    if (type == typeid(NearestNeighborInterpolateImageFunction<TInputImage, double>))
    {
      return CudaDetail::Interpolation::Nearest;
    }
    if (type == typeid(LinearInterpolateImageFunction<TInputImage, double>))
    {
      return CudaDetail::Interpolation::Linear;
    }
    if (type == typeid(Spline) && static_cast<const Spline *>(interpolator)->GetSplineOrder() == 3)
    {
      return CudaDetail::Interpolation::CubicSpline;
    }
    throw CudaDetail::GpuUnavailable("the GPU takes only ITK's nearest, linear and cubic B-spline interpolators");
  }
};
} // namespace itk

#endif
