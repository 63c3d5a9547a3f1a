#ifndef cudafilters_entries_Resample_h
#define cudafilters_entries_Resample_h

#include "itkCudaResampleImageFilter.h"
#include "itkWindowedSincInterpolateImageFunction.h"
#include "wrapping/catalog/GreySteps.h"

namespace cudafilters::catalog::entry
{
/** A resolved call has its output's grid in key::Like. */
struct Resample : Filter
{
  /** Further matrices like that of key::Affine, which the points pass after it. */
  static constexpr Key<Lengths> LaterAffines{ "later-affines" };

  /** The part of the output that lies within the input, if the rest is to repeat its edge. */
  static constexpr Key<Region> Covered{ "covered" };

  Resample()
    : Filter({ "Resample",
               "resample",
               "Move the image to another grid",
               Gives::SameUnits,
               { key::Like,
                 key::Spacing,
                 key::Straighten.Excludes(key::Like),
                 key::Labels.Help("The pixels are labels, so take the nearest"),
                 key::Interpolation,
                 key::Outside.Help("The value of the pixels beyond the input; by default its lowest").Default(""),
                 key::Affine,
                 LaterAffines,
                 Covered,
                 key::SincWindow } },
             Span::WholeImage)
  {
    blurs = true;
  }

  template <typename TImage>
  using Class = itk::CudaResampleImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    constexpr unsigned int dimension = TCall::Dimension;
    const auto             grid = itk::ImageBase<dimension>::New();
    Place(*grid, call[key::Like].grid);
    filter.SetOutputParametersFromImage(grid);
    filter.SetDefaultPixelValue(call.PixelOr(key::Outside, 0));
    filter.SetInterpolator(NewInterpolator<typename TFilter::InputImageType>(
      call[call.Has(key::SincWindow) ? key::SincWindow : key::Interpolation].word));
    if (call.Has(key::Affine))
    {
      filter.SetTransform(
        NewTransform<dimension>(call[key::Affine], call.Has(LaterAffines) ? call[LaterAffines] : Lengths()));
    }
  }

  void
  Check(const Call & call) const override;

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override;

  void
  ChooseDefaults(Call & call, const Subject & input) const override;

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override;

  Gaps
  GapsOf(const Call & call) const override
  {
    return Interpolates(call, "bspline") ? Gaps::Spread : Gaps::StayNear;
  }

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override;

  bool
  TakesLabels(const Call & call) const override
  {
    return call[key::Labels] || Interpolates(call, "nearest");
  }

private:
  static bool
  Interpolates(const Call & call, std::string_view how)
  {
    return call.Find(key::Interpolation) != nullptr && call[key::Interpolation].word == how;
  }

  template <unsigned int VDimension>
  static typename itk::Transform<double, VDimension, VDimension>::Pointer
  NewTransform(const Lengths & first, const Lengths & later);

  template <typename TImage>
  static typename itk::InterpolateImageFunction<TImage>::Pointer
  NewInterpolator(const std::string & name)
  {
    using Pointer = typename itk::InterpolateImageFunction<TImage>::Pointer;
    if constexpr (std::is_same_v<TImage, itk::Image<double, 3>>)
    {
      constexpr unsigned int radius = 3;
      const auto             sinc = [](auto window) -> Pointer {
        return itk::WindowedSincInterpolateImageFunction<TImage, radius, decltype(window)>::New();
      };
      namespace function = itk::Function;
      if (Pointer windowed = name == "hamming"    ? sinc(function::HammingWindowFunction<radius>())
                             : name == "cosine"   ? sinc(function::CosineWindowFunction<radius>())
                             : name == "welch"    ? sinc(function::WelchWindowFunction<radius>())
                             : name == "lanczos"  ? sinc(function::LanczosWindowFunction<radius>())
                             : name == "blackman" ? sinc(function::BlackmanWindowFunction<radius>())
                                                  : nullptr)
      {
        return windowed;
      }
    }
    return name == "nearest"   ? Pointer(itk::NearestNeighborInterpolateImageFunction<TImage>::New())
           : name == "bspline" ? Pointer(itk::BSplineInterpolateImageFunction<TImage>::New())
                               : Pointer(itk::LinearInterpolateImageFunction<TImage>::New());
  }
};
} // namespace cudafilters::catalog::entry

#endif
