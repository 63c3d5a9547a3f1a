#ifndef cudafilters_entries_Linear_h
#define cudafilters_entries_Linear_h

#include "itkCudaBoxMeanImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaNeighborhoodOperatorImageFilter.h"
#include "itkCudaNoiseImageFilter.h"
#include "itkCudaRecursiveGaussianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::entry
{
template <template <typename, typename> typename TCuda>
struct BoxStatistic : Filter
{
  BoxStatistic(std::string_view name, std::string_view command, std::string_view help, Gives gives)
    : Filter({ name, command, help, gives, { key::Radius } })
  {
    blurs = gives == Gives::SameUnits;
  }

  template <typename TImage>
  using Class = TCuda<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetRadius(call.Radius());
  }
};

struct Mean : BoxStatistic<itk::CudaMeanImageFilter>
{
  Mean()
    : BoxStatistic("Mean", "mean", "The mean of a box", Gives::SameUnits)
  {}
};

struct BoxMean : BoxStatistic<itk::CudaBoxMeanImageFilter>
{
  BoxMean()
    : BoxStatistic("BoxMean", "box-mean", "The mean of a box that shrinks at the edge", Gives::SameUnits)
  {}
};

struct Noise : BoxStatistic<itk::CudaNoiseImageFilter>
{
  Noise()
    : BoxStatistic("Noise", "noise", "The standard deviation of a box", Gives::OtherUnits)
  {
    gaps = Gaps::Spread; // They do not, but no NaN must pass for that of a flat window.
  }

  void
  ChooseDefaults(Call & call, const Subject & input) const override;

  /** Rounding can make a flat window's variance negative, and ITK's result NaN. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override;
};

struct DiscreteGaussian : Filter
{
  DiscreteGaussian()
    : Filter({ "DiscreteGaussian",
               "gaussian",
               "Blur with a discrete Gaussian",
               Gives::SameUnits,
               { key::Sigma,
                 key::Boundary,
                 key::Variance,
                 key::MaximumError,
                 key::MaximumKernelWidth,
                 key::FilterDimensionality,
                 key::UseImageSpacing } })
  {
    blurs = true;
  }

  template <typename TImage>
  using Class = itk::CudaDiscreteGaussianImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetVariance(call.ToArray(call.Has(key::Variance) ? call[key::Variance] : call.Sigma() * call.Sigma()));
    filter.SetMaximumError(call[key::MaximumError]);
    filter.SetMaximumKernelWidth(call.Has(key::MaximumKernelWidth) ? call[key::MaximumKernelWidth]
                                                                   : filter.GetMaximumKernelWidth());
    filter.SetFilterDimensionality(std::min<unsigned int>(call[key::FilterDimensionality], TCall::Dimension));
    filter.SetUseImageSpacing(call[key::UseImageSpacing]);
    if (call.Has(key::Boundary))
    {
      filter.SetInputBoundaryCondition(call.NewBoundaryCondition());
      filter.SetRealBoundaryCondition(filter.GetInputBoundaryCondition());
    }
  }

  void
  Check(const Call & call) const override;

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  /** Where ITK would cut its kernel off, the weights are samples of the Gaussian. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override;
};

struct SmoothingRecursiveGaussian : Filter
{
  SmoothingRecursiveGaussian()
    : Filter({ "SmoothingRecursiveGaussian",
               "recursive-gaussian",
               "Blur or differentiate, as fast at any sigma",
               Gives::SameUnits,
               { key::Sigma, key::NormalizeAcrossScale } })
  {
    blurs = true;
    gaps = Gaps::Spread;
  }

  template <typename TImage>
  using Class = itk::CudaSmoothingRecursiveGaussianImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetSigmaArray(call.ToArray(call.Sigma()));
    filter.SetNormalizeAcrossScale(call[key::NormalizeAcrossScale]);
  }

  void
  Check(const Call & call) const override;

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  /** ITK takes no sigma of zero, so that becomes the passes that it makes along the other axes. */
  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override;

  /** The recursion overshoots at edges, where integers would wrap. */
  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override;
};

struct RecursiveGaussian : Filter
{
  RecursiveGaussian()
    : Filter({ "RecursiveGaussian",
               "recursive-gaussian",
               "",
               Gives::SameUnits,
               { key::Sigma, key::Axis, key::Order, key::NormalizeAcrossScale },
               key::Axis.name })
  {
    blurs = true;
    gaps = Gaps::Spread;
  }

  template <typename TImage>
  using Class = itk::CudaRecursiveGaussianImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    const int axis = call.Has(key::Axis) ? call[key::Axis] : 0;
    filter.SetDirection(axis);
    filter.SetSigma(call.Sigma()[axis]);
    filter.SetOrder(static_cast<itk::GaussianOrderEnum>(call[key::Order]));
    filter.SetNormalizeAcrossScale(call[key::NormalizeAcrossScale]);
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  void
  ChooseDefaults(Call & call, const Subject & input) const override;

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override
  {
    return AppendSaturating(recipe, call, operands.front(), PixelType::Float64);
  }

  bool
  KeepsUnits(const Call & call) const override
  {
    return call[key::Order] == 0;
  }
};

/** A kernel that averages is a blur. Any other may give results that the input's type lacks. */
struct WithWeights : Filter
{
  explicit WithWeights(Description description)
    : Filter(std::move(description))
  {
    blurs = true;
  }

  void
  ChooseDefaults(Call & call, const Subject & input) const override;

  Slot
  AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const override;
};

struct Convolution : WithWeights
{
  Convolution()
    : WithWeights({ "Convolution",
                    "convolve",
                    "Convolve with a kernel",
                    Gives::OtherUnits,
                    { key::Kernel.Help("An image of weights").Required(), key::Boundary, key::Normalize, key::Valid } })
  {}

  template <typename TImage>
  using Class = itk::CudaConvolutionImageFilter<TImage, itk::Image<double, TImage::ImageDimension>, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetKernelImage(call.KernelImage());
    filter.SetNormalize(call[key::Normalize]);
    if (call[key::Normalize] && !call.IsForCuda()) // As a reference, ITK must add up the kernel as ours does.
    {
      filter.SetNumberOfWorkUnits(1);
    }
    if (call[key::Valid])
    {
      filter.SetOutputRegionModeToValid();
    }
    if (call.Has(key::Boundary))
    {
      filter.SetBoundaryCondition(call.NewBoundaryCondition());
    }
  }

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  AnyImage
  DescribeOutput(const Call & call, const Images & inputs) const override;

  bool
  KeepsUnits(const Call & call) const override
  {
    return call[key::Normalize];
  }
};

struct NeighborhoodOperator : WithWeights
{
  NeighborhoodOperator()
    : WithWeights({ "NeighborhoodOperator",
                    "correlate",
                    "The same without flipping the kernel",
                    Gives::OtherUnits,
                    { key::Kernel.Help("An image of weights, odd in size").Required(), key::Boundary } })
  {}

  template <typename TImage>
  using Class = itk::CudaNeighborhoodOperatorImageFilter<TImage, TImage, double>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetOperator(call.KernelValues());
    if (call.Has(key::Boundary))
    {
      filter.OverrideBoundaryCondition(call.NewBoundaryCondition());
    }
  }
};
} // namespace cudafilters::catalog::entry

#endif
