#ifndef cudafilters_TypedCall_h
#define cudafilters_TypedCall_h

#include "itkConstantBoundaryCondition.h"
#include "itkCudaImageViews.h"
#include "itkFlatStructuringElement.h"
#include "itkImageToImageFilter.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkZeroFluxNeumannBoundaryCondition.h"
#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/TypedCatalog.h"

namespace cudafilters::catalog
{
/** Shares the pixels. */
template <typename TImage>
typename TImage::Pointer
ToItk(const AnyImage & image)
{
  auto shared = TImage::New();
  Place(*shared, image.GetGrid());
  shared->SetRegions(shared->GetLargestPossibleRegion());
  shared->SetNumberOfComponentsPerPixel(image.format.channels);
  AdoptPixels(*shared, image.pixels);
  return shared;
}

/** Shares the buffered pixels. */
template <typename TImage>
AnyImage
FromItk(const itk::DataObject & image)
{
  const auto & typed = dynamic_cast<const TImage &>(image);
  const View   view = ViewOf(typed);
  const Block  pixels(view.data, [owner = itk::Object::ConstPointer(typed.GetPixelContainer())](std::byte *) {});
  const Grid   grid = GridOf(typed);
  return { view.format, TImage::ImageDimension, view.region, grid.spacing, pixels, grid.placement };
}

template <typename TInput, typename TOutput>
void
Connect(itk::ProcessObject & filter, const itk::DataObject & input)
{
  dynamic_cast<itk::ImageToImageFilter<TInput, TOutput> &>(filter).SetInput(&dynamic_cast<const TInput &>(input));
}

/** A resolved call's values, in the types that ITK's setters take for one type of image. */
template <typename TImage>
class TypedCall
{
public:
  static constexpr unsigned int Dimension = TImage::ImageDimension;
  using Pixel = typename TImage::PixelType;
  using Flat = itk::FlatStructuringElement<Dimension>;

  /** `condition` gets the boundary condition, if one is made. */
  TypedCall(const Call & call, bool isForCuda, std::shared_ptr<void> & condition)
    : m_Call(call)
    , m_IsForCuda(isForCuda)
    , m_Condition(condition)
  {}

  bool
  IsForCuda() const
  {
    return m_IsForCuda;
  }

  template <typename T>
  const T &
  operator[](const Key<T> & key) const
  {
    return m_Call[key];
  }

  template <typename T>
  bool
  Has(const Key<T> & key) const
  {
    return m_Call.Find(key) != nullptr;
  }

  Pixel
  PixelOr(const Key<Number> & key, Pixel otherwise) const
  {
    return Has(key) ? static_cast<Pixel>(m_Call[key]) : otherwise;
  }

  template <typename TOther>
  typename TOther::Pointer
  ImageOrNull(const Key<AnyImage> & key) const
  {
    return Has(key) && m_Call[key].pixels ? ToItk<TOther>(m_Call[key]) : nullptr;
  }

  itk::Size<Dimension>
  Radius() const
  {
    return ToSize(RadiusOf(m_Call, Dimension));
  }

  Triple<double>
  Sigma() const
  {
    return NumbersOf(m_Call[key::Sigma], Dimension);
  }

  Flat
  Element() const
  {
    const std::optional<Kernel> element = ElementOf(m_Call, Dimension);
    return element ? ToNeighborhood<Flat>(*element) : Flat::Box(Radius());
  }

  itk::Neighborhood<double, Dimension>
  KernelValues() const
  {
    return ToNeighborhood<itk::Neighborhood<double, Dimension>>(m_Call[key::Kernel]);
  }

  typename itk::Image<double, Dimension>::Pointer
  KernelImage() const
  {
    const auto & [size, values] = m_Call[key::Kernel];
    const AnyImage image = AnyImage{ { PixelType::Float64 }, Dimension, { {}, size } }.Allocated();
    std::copy(values.begin(), values.end(), image.Data<double>());
    return ToItk<itk::Image<double, Dimension>>(image);
  }

  itk::ImageBoundaryCondition<TImage> *
  NewBoundaryCondition()
  {
    const auto & [kind, value] = m_Call[key::Boundary];
    std::shared_ptr<itk::ImageBoundaryCondition<TImage>> condition =
      std::make_shared<itk::ZeroFluxNeumannBoundaryCondition<TImage>>();
    if (kind == Border::Kind::Periodic)
    {
      condition = std::make_shared<itk::PeriodicBoundaryCondition<TImage>>();
    }
    else if (kind == Border::Kind::Constant)
    {
      const auto constant = std::make_shared<itk::ConstantBoundaryCondition<TImage>>();
      constant->SetConstant(static_cast<Pixel>(value));
      condition = constant;
    }
    m_Condition = condition;
    return condition.get();
  }

  static itk::FixedArray<double, Dimension>
  ToArray(const Triple<double> & values)
  {
    return ToFixedArray<itk::FixedArray<double, Dimension>>(values);
  }

private:
  static itk::Size<Dimension>
  ToSize(const Extent & size)
  {
    return ToImageRegion<Dimension>({ {}, size }).GetSize();
  }

  template <typename TNeighborhood>
  static TNeighborhood
  ToNeighborhood(const Kernel & kernel)
  {
    TNeighborhood neighborhood;
    neighborhood.SetRadius(ToSize({ kernel.size.x / 2, kernel.size.y / 2, kernel.size.z / 2 }));
    if (neighborhood.Size() != kernel.values.size())
    {
      throw std::logic_error("the kernel does not fit a neighbourhood of this image");
    }
    std::copy(kernel.values.begin(), kernel.values.end(), neighborhood.Begin());
    return neighborhood;
  }

  const Call &            m_Call;
  bool                    m_IsForCuda;
  std::shared_ptr<void> & m_Condition;
};
} // namespace cudafilters::catalog

#endif
