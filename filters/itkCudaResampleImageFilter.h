#ifndef itkCudaResampleImageFilter_h
#define itkCudaResampleImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaHostPixels.h"
#include "itkBSplineInterpolateImageFunction.h"
#include "itkLabelImageGaussianInterpolateImageFunction.h"
#include "itkNearestNeighborExtrapolateImageFunction.h"
#include "itkNearestNeighborInterpolateImageFunction.h"
#include "itkResampleImageFilter.h"
#include "plans/itkCudaResamplePlans.h"

namespace itk
{
/** \class CudaResampleImageFilter
 * \brief Computes ResampleImageFilter's pixels on a CUDA device.
 *
 * The GPU takes linear transforms, cubic B-splines, fields of displacements and composites of those; ITK's usual
 * interpolators; and the nearest-neighbour extrapolator. It takes vectors with nearest or linear interpolation.
 *
 * \ingroup CudaFilters */
template <typename TInputImage,
          typename TOutputImage,
          typename TInterpolatorPrecisionType = double,
          typename TTransformPrecisionType = TInterpolatorPrecisionType>
class ITK_TEMPLATE_EXPORT CudaResampleImageFilter
  : public CudaAcceleratedFilter<
      ResampleImageFilter<TInputImage, TOutputImage, TInterpolatorPrecisionType, TTransformPrecisionType>,
      CudaDetail::Accepts::Channels>
{
public:
  itkCudaFilterMacro(CudaResampleImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    if constexpr (SuitsGpu)
    {
      return CudaPlans::Resample(inputs,
                                 { Dimension,
                                   this->MakeGrid(inputs.front()->GetGrid()),
                                   this->GetTransform(),
                                   this->DescribeInterpolator(),
                                   CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                   this->DescribeOutside() });
    }
    else
    {
      throw CudaDetail::GpuUnavailable(
        "the GPU resamples only plain images of two or three dimensions, with coordinates in double");
    }
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    const auto * interpolator = this->GetInterpolator();
    const bool   votes =
      interpolator != nullptr && std::string_view(interpolator->GetNameOfClass()).rfind("Label", 0) == 0;
    return votes && CudaDetail::FindSpecialValues(input).hasNan ? "a label is NaN" : "";
  }

protected:
  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return SuitsGpu ? CudaDetail::FieldsOf(dynamic_cast<const TransformBase *>(this->GetTransform()), Dimension)
                    : std::vector<CudaDetail::OtherInput>();
  }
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
  static constexpr int  Dimension = TInputImage::ImageDimension;
  static constexpr bool SuitsGpu = (Dimension == 2 || Dimension == 3) && Dimension == TOutputImage::ImageDimension &&
                                   std::is_same_v<TInterpolatorPrecisionType, double> &&
                                   std::is_same_v<TTransformPrecisionType, double>;

  /** Compares exact types, since a subclass of an interpolator may compute something else. */
  CudaDetail::Interpolator
  DescribeInterpolator() const
  {
    using CudaDetail::Interpolation;
    const auto * interpolator = this->GetInterpolator();
    const auto & type = interpolator != nullptr ? typeid(*interpolator) : typeid(void);
    if (type == typeid(NearestNeighborInterpolateImageFunction<TInputImage, double>))
    {
      return { Interpolation::Nearest };
    }
    if (type == typeid(LinearInterpolateImageFunction<TInputImage, double>))
    {
      return { Interpolation::Linear };
    }
    if constexpr (CudaDetail::IsScalarImage<TInputImage>)
    {
      using Spline = BSplineInterpolateImageFunction<TInputImage, double, double>;
      using Gaussian = GaussianInterpolateImageFunction<TInputImage, double>;
      if (type == typeid(Spline) && static_cast<const Spline *>(interpolator)->GetSplineOrder() == 3)
      {
        return { Interpolation::CubicSpline };
      }
      if (type == typeid(Gaussian) || type == typeid(LabelImageGaussianInterpolateImageFunction<TInputImage, double>))
      {
        const auto * gaussian = static_cast<const Gaussian *>(interpolator);
        return { type == typeid(Gaussian) ? Interpolation::Gaussian : Interpolation::LabelGaussian,
                 {},
                 { CudaDetail::ToTriple(gaussian->GetSigma(), 1.0), gaussian->GetAlpha() } };
      }
      return CudaDetail::InterpolatorOfType(type);
    }
    else
    {
      throw CudaDetail::GpuUnavailable("the GPU takes vectors only with nearest or linear interpolation");
    }
  }

  std::vector<CudaDetail::PixelValue>
  DescribeOutside() const
  {
    if (const auto * extrapolator = this->GetExtrapolator())
    {
      if (typeid(*extrapolator) != typeid(NearestNeighborExtrapolateImageFunction<TInputImage, double>))
      {
        throw CudaDetail::GpuUnavailable("the GPU takes only the nearest-neighbour extrapolator");
      }
      return {};
    }

    // The parent takes a vector of no length for zeros.
    using Pixel = typename TOutputImage::PixelType;
    const Pixel &                       pixel = this->GetDefaultPixelValue();
    const unsigned int                  length = NumericTraits<Pixel>::GetLength(pixel);
    std::vector<CudaDetail::PixelValue> outside(std::max(length, 1U));
    if (length != 0 && length != this->GetOutput()->GetNumberOfComponentsPerPixel())
    {
      throw CudaDetail::GpuUnavailable("the default value has another number of channels than the image");
    }
    for (unsigned int channel = 0; channel < length; ++channel)
    {
      outside[channel] = CudaDetail::ToPixelValue(DefaultConvertPixelTraits<Pixel>::GetNthComponent(channel, pixel));
    }
    return outside;
  }
};
} // namespace itk

#endif
