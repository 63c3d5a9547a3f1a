#ifndef cudafilters_Interpolators_h
#define cudafilters_Interpolators_h

#include "cuda/resample/Resample.h"
#include "detail/itkCudaImageViews.h"
#include "itkBSplineInterpolateImageFunction.h"
#include "itkLabelImageGaussianInterpolateImageFunction.h"
#include "itkLinearInterpolateImageFunction.h"
#include "itkNearestNeighborInterpolateImageFunction.h"
#include "itkWindowedSincInterpolateImageFunction.h"
#include "wrapping/catalog/AnyImage.h"

#if __has_include("itkLabelImageGenericInterpolateImageFunction.h") // It is in a remote module.
#include "itkLabelImageGenericInterpolateImageFunction.h"
#endif

namespace cudafilters::catalog
{
template <typename TImage>
using InterpolatorPointer = typename itk::InterpolateImageFunction<TImage>::Pointer;

template <typename TImage, unsigned int VRadius>
InterpolatorPointer<TImage>
NewSinc(SincRule::Window window)
{
  const auto with = [](auto function) -> InterpolatorPointer<TImage> {
    return itk::WindowedSincInterpolateImageFunction<TImage, VRadius, decltype(function)>::New();
  };
  using Window = SincRule::Window;
  return window == Window::Hamming   ? with(itk::Function::HammingWindowFunction<VRadius>())
         : window == Window::Cosine  ? with(itk::Function::CosineWindowFunction<VRadius>())
         : window == Window::Welch   ? with(itk::Function::WelchWindowFunction<VRadius>())
         : window == Window::Lanczos ? with(itk::Function::LanczosWindowFunction<VRadius>())
                                     : with(itk::Function::BlackmanWindowFunction<VRadius>());
}

template <typename TGaussian>
typename TGaussian::Pointer
NewGaussian(const GaussianRule & rule)
{
  auto gaussian = TGaussian::New();
  gaussian->SetSigma(ToFixedArray<typename TGaussian::ArrayType>(rule.sigma));
  gaussian->SetAlpha(rule.alpha);
  return gaussian;
}

/** Those beyond the B-spline compute in `double` whatever the pixels are, so they are compiled for that type alone. */
template <typename TImage>
InterpolatorPointer<TImage>
NewInterpolator(const Interpolator & rule)
{
  if constexpr (std::is_same_v<typename TImage::PixelType, double>)
  {
    switch (rule.kind)
    {
      case Interpolation::Sinc:
        return rule.sinc.radius == 3 ? NewSinc<TImage, 3>(rule.sinc.window) : NewSinc<TImage, 5>(rule.sinc.window);
      case Interpolation::Gaussian:
        return NewGaussian<itk::GaussianInterpolateImageFunction<TImage>>(rule.gaussian);
      case Interpolation::LabelGaussian:
        return NewGaussian<itk::LabelImageGaussianInterpolateImageFunction<TImage>>(rule.gaussian);
#if __has_include("itkLabelImageGenericInterpolateImageFunction.h")
      case Interpolation::LabelLinear:
        return itk::LabelImageGenericInterpolateImageFunction<TImage, itk::LinearInterpolateImageFunction>::New();
#endif
      default:
        break;
    }
  }
  switch (rule.kind)
  {
    case Interpolation::Nearest:
      return itk::NearestNeighborInterpolateImageFunction<TImage>::New();
    case Interpolation::Linear:
      return itk::LinearInterpolateImageFunction<TImage>::New();
    case Interpolation::CubicSpline:
      return itk::BSplineInterpolateImageFunction<TImage>::New();
    default:
      throw std::invalid_argument("this build's ITK lacks that interpolator, from its module GenericLabelInterpolator");
  }
}
} // namespace cudafilters::catalog

#endif
