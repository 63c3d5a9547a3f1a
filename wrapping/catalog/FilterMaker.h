#ifndef cudafilters_FilterMaker_h
#define cudafilters_FilterMaker_h

#include "wrapping/catalog/AllFilters.h"
#include "wrapping/catalog/TypedCatalog.h"

namespace cudafilters::catalog
{
/** Makes one filter from its settings. */
template <typename TImage>
class FilterMaker
{
public:
  FilterMaker(const FilterSettings & settings, bool cuda)
    : m_Settings(settings)
    , m_Cuda(cuda)
  {}

  MadeFilter
  Make()
  {
    switch (m_Settings.filter)
    {
      case Filter::Median:
        New<itk::CudaMedianImageFilter>().SetRadius(Radius());
        break;
      case Filter::Mean:
        New<itk::CudaMeanImageFilter>().SetRadius(Radius());
        break;
      case Filter::BoxMean:
        New<itk::CudaBoxMeanImageFilter>().SetRadius(Radius());
        break;
      case Filter::Noise:
        New<itk::CudaNoiseImageFilter>().SetRadius(Radius());
        break;
      case Filter::BinaryMedian:
        WithLabels(New<itk::CudaBinaryMedianImageFilter>()).SetRadius(Radius());
        break;
      case Filter::Rank:
        NewFlat<itk::CudaRankImageFilter>().SetRank(m_Settings.rank);
        break;
      case Filter::DiscreteGaussian:
        SetUpDiscrete(New<itk::CudaDiscreteGaussianImageFilter>());
        break;
      case Filter::RecursiveGaussian:
        SetUpRecursive(New<itk::CudaRecursiveGaussianImageFilter>());
        break;
      case Filter::SmoothingRecursiveGaussian:
        SetUpSmoothing(New<itk::CudaSmoothingRecursiveGaussianImageFilter>());
        break;
      case Filter::Convolution:
        SetUpConvolution(NewOf<itk::CudaConvolutionImageFilter<TImage, KernelImage, TImage>>());
        break;
      case Filter::NeighborhoodOperator:
        WithBorder(New<itk::CudaNeighborhoodOperatorImageFilter, double>()).SetOperator(KernelAs<Values>());
        break;
      case Filter::GrayscaleDilate:
        SetUpGrayscale(NewFlat<itk::CudaGrayscaleDilateImageFilter>());
        break;
      case Filter::GrayscaleErode:
        SetUpGrayscale(NewFlat<itk::CudaGrayscaleErodeImageFilter>());
        break;
      case Filter::GrayscaleMorphologicalOpening:
        WithAlgorithm(NewFlat<itk::CudaGrayscaleMorphologicalOpeningImageFilter>())
          .SetSafeBorder(m_Settings.safeBorder);
        break;
      case Filter::GrayscaleMorphologicalClosing:
        WithAlgorithm(NewFlat<itk::CudaGrayscaleMorphologicalClosingImageFilter>())
          .SetSafeBorder(m_Settings.safeBorder);
        break;
      case Filter::WhiteTopHat:
        SetUpTopHat(NewFlat<itk::CudaWhiteTopHatImageFilter>());
        break;
      case Filter::BlackTopHat:
        SetUpTopHat(NewFlat<itk::CudaBlackTopHatImageFilter>());
        break;
      case Filter::MorphologicalGradient:
        WithAlgorithm(NewFlat<itk::CudaMorphologicalGradientImageFilter>());
        break;
      case Filter::GrayscaleFunctionDilate:
        WithBorder(New<itk::CudaGrayscaleFunctionDilateImageFilter, Values>()).SetKernel(KernelAs<Values>());
        break;
      case Filter::GrayscaleFunctionErode:
        WithBorder(New<itk::CudaGrayscaleFunctionErodeImageFilter, Values>()).SetKernel(KernelAs<Values>());
        break;
      case Filter::BinaryDilate:
        SetUpBinary(NewFlat<itk::CudaBinaryDilateImageFilter>());
        break;
      case Filter::BinaryErode:
        SetUpBinary(NewFlat<itk::CudaBinaryErodeImageFilter>());
        break;
      case Filter::BinaryMorphologicalOpening:
        WithLabels(NewFlat<itk::CudaBinaryMorphologicalOpeningImageFilter>());
        break;
      case Filter::BinaryMorphologicalClosing:
        WithForeground(NewFlat<itk::CudaBinaryMorphologicalClosingImageFilter>()).SetSafeBorder(m_Settings.safeBorder);
        break;
    }
    return m_Made;
  }

private:
  static constexpr unsigned int Dimension = TImage::ImageDimension;
  using Pixel = typename TImage::PixelType;
  using Flat = itk::FlatStructuringElement<Dimension>;
  using Values = itk::Neighborhood<double, Dimension>;
  using KernelImage = itk::Image<double, Dimension>;

  template <typename TCuda>
  typename TCuda::Superclass &
  NewOf()
  {
    using Parent = typename TCuda::Superclass;
    const typename Parent::Pointer filter =
      m_Cuda ? typename Parent::Pointer(TCuda::New().GetPointer()) : Parent::New();
    m_Made.filter = filter.GetPointer();
    return *filter;
  }

  template <template <typename...> typename TCuda, typename... TMore>
  auto &
  New()
  {
    return NewOf<TCuda<TImage, TImage, TMore...>>();
  }

  template <template <typename...> typename TCuda>
  auto &
  NewFlat()
  {
    auto & filter = New<TCuda, Flat>();
    filter.SetKernel(m_Settings.kernel ? KernelAs<Flat>() : Flat::Box(Radius()));
    return filter;
  }

  static itk::Size<Dimension>
  ToSize(const Extent & size)
  {
    return ToImageRegion<Dimension>({ {}, size }).GetSize();
  }

  static itk::FixedArray<double, Dimension>
  ToArray(const Triple<double> & values)
  {
    return itk::FixedArray<double, Dimension>(std::array<double, 3>{ values.x, values.y, values.z }.data());
  }

  itk::Size<Dimension>
  Radius() const
  {
    return ToSize(m_Settings.radius);
  }

  const Kernel &
  GetKernel() const
  {
    if (!m_Settings.kernel ||
        Volume(m_Settings.kernel->size) != static_cast<std::int64_t>(m_Settings.kernel->values.size()))
    {
      throw std::invalid_argument("this filter needs a kernel");
    }
    if (Dimension == 2 && m_Settings.kernel->size.z != 1)
    {
      throw std::invalid_argument("a 3-D kernel does not fit a 2-D image");
    }
    return *m_Settings.kernel;
  }

  template <typename TNeighborhood>
  TNeighborhood
  KernelAs() const
  {
    const auto & [size, values] = GetKernel();
    if (Volume(size) % 2 == 0)
    {
      throw std::invalid_argument("the kernel must have an odd number of pixels along every axis");
    }
    TNeighborhood neighborhood;
    neighborhood.SetRadius(ToSize({ size.x / 2, size.y / 2, size.z / 2 }));
    std::copy(values.begin(), values.end(), neighborhood.Begin());
    return neighborhood;
  }

  itk::ImageBoundaryCondition<TImage> *
  NewCondition(const Border & border)
  {
    std::shared_ptr<itk::ImageBoundaryCondition<TImage>> condition =
      std::make_shared<itk::ZeroFluxNeumannBoundaryCondition<TImage>>();
    if (border.kind == Border::Kind::Periodic)
    {
      condition = std::make_shared<itk::PeriodicBoundaryCondition<TImage>>();
    }
    else if (border.kind == Border::Kind::Constant)
    {
      const auto constant = std::make_shared<itk::ConstantBoundaryCondition<TImage>>();
      constant->SetConstant(border.constant.As<Pixel>());
      condition = constant;
    }
    m_Made.boundaryCondition = condition;
    return condition.get();
  }

  template <typename TFilter>
  TFilter &
  WithBorder(TFilter & filter)
  {
    if (m_Settings.border)
    {
      filter.OverrideBoundaryCondition(NewCondition(*m_Settings.border));
    }
    return filter;
  }

  template <typename TFilter>
  TFilter &
  WithForeground(TFilter & filter) const
  {
    if (m_Settings.foreground)
    {
      filter.SetForegroundValue(m_Settings.foreground->template As<Pixel>());
    }
    return filter;
  }

  template <typename TFilter>
  TFilter &
  WithLabels(TFilter & filter) const
  {
    if (m_Settings.background)
    {
      filter.SetBackgroundValue(m_Settings.background->template As<Pixel>());
    }
    return WithForeground(filter);
  }

  template <typename TFilter>
  TFilter &
  WithAlgorithm(TFilter & filter) const
  {
    if (m_Settings.algorithm)
    {
      filter.SetAlgorithm(*m_Settings.algorithm);
    }
    return filter;
  }

  template <typename TFilter>
  void
  SetUpGrayscale(TFilter & filter) const
  {
    if (m_Settings.border)
    {
      filter.SetBoundary(m_Settings.border->constant.template As<Pixel>());
    }
    WithAlgorithm(filter);
  }

  template <typename TFilter>
  void
  SetUpTopHat(TFilter & filter) const
  {
    WithAlgorithm(filter).SetForceAlgorithm(m_Settings.algorithm.has_value());
    filter.SetSafeBorder(m_Settings.safeBorder);
  }

  template <typename TFilter>
  void
  SetUpBinary(TFilter & filter) const
  {
    WithLabels(filter).SetBoundaryToForeground(
      m_Settings.boundaryToForeground.value_or(filter.GetBoundaryToForeground()));
  }

  void
  SetUpDiscrete(itk::DiscreteGaussianImageFilter<TImage> & filter)
  {
    filter.SetVariance(ToArray(m_Settings.variance.value_or(m_Settings.sigma * m_Settings.sigma)));
    filter.SetMaximumError(m_Settings.maximumError);
    filter.SetMaximumKernelWidth(m_Settings.maximumKernelWidth);
    filter.SetFilterDimensionality(std::min(m_Settings.filterDimensionality, Dimension));
    filter.SetUseImageSpacing(m_Settings.useImageSpacing);
    if (m_Settings.border)
    {
      filter.SetInputBoundaryCondition(NewCondition(*m_Settings.border));
      filter.SetRealBoundaryCondition(filter.GetInputBoundaryCondition());
    }
  }

  void
  SetUpRecursive(itk::RecursiveGaussianImageFilter<TImage> & filter) const
  {
    filter.SetDirection(m_Settings.direction);
    filter.SetSigma(m_Settings.sigma[static_cast<int>(m_Settings.direction)]);
    filter.SetOrder(static_cast<itk::GaussianOrderEnum>(m_Settings.order));
    filter.SetNormalizeAcrossScale(m_Settings.normalizeAcrossScale);
  }

  void
  SetUpSmoothing(itk::SmoothingRecursiveGaussianImageFilter<TImage> & filter) const
  {
    filter.SetSigmaArray(ToArray(m_Settings.sigma));
    filter.SetNormalizeAcrossScale(m_Settings.normalizeAcrossScale);
  }

  void
  SetUpConvolution(itk::ConvolutionImageFilter<TImage, KernelImage, TImage> & filter)
  {
    const auto & [size, values] = GetKernel();
    const auto image = KernelImage::New();
    image->SetRegions(ToSize(size));
    image->Allocate();
    std::copy(values.begin(), values.end(), image->GetBufferPointer());
    filter.SetKernelImage(image);
    filter.SetNormalize(m_Settings.normalize);
    if (m_Settings.normalize && !m_Cuda) // As a reference, ITK must add up the kernel as ours does.
    {
      filter.SetNumberOfWorkUnits(1);
    }
    if (m_Settings.validRegionOnly)
    {
      filter.SetOutputRegionModeToValid();
    }
    if (m_Settings.border)
    {
      filter.SetBoundaryCondition(NewCondition(*m_Settings.border));
    }
  }

  const FilterSettings & m_Settings;
  bool                   m_Cuda;
  MadeFilter             m_Made;
};
} // namespace cudafilters::catalog

#endif
