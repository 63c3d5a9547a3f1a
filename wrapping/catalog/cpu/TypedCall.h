#ifndef cudafilters_TypedCall_h
#define cudafilters_TypedCall_h

#include "detail/itkCudaImageViews.h"
#include "itkConstantBoundaryCondition.h"
#include "itkFlatStructuringElement.h"
#include "itkImageToImageFilter.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkZeroFluxNeumannBoundaryCondition.h"
#include "wrapping/catalog/Elements.h"
#include "wrapping/catalog/cpu/ItkClasses.h"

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

template <typename TImage>
itk::DataObject::Pointer
ToDataObject(const AnyImage & image)
{
  return ToItk<TImage>(image).GetPointer();
}

template <typename TInput, typename TOutput>
void
Connect(itk::ProcessObject & filter, const itk::DataObject & input)
{
  dynamic_cast<itk::ImageToImageFilter<TInput, TOutput> &>(filter).SetInput(&dynamic_cast<const TInput &>(input));
}

/** A resolved call's values, in the types that ITK's setters take for one type of image. A parameter whose key stands
 * beside its entry is named again here, as in `call[Key<int>("bins")]`. */
template <typename TImage>
class TypedCall : public Call
{
public:
  static constexpr unsigned int Dimension = TImage::ImageDimension;
  using Pixel = typename TImage::PixelType;
  using Flat = itk::FlatStructuringElement<Dimension>;

  /** `condition` gets the boundary condition, if one is made. */
  TypedCall(const Call & call, bool isForCuda, std::shared_ptr<void> & condition)
    : Call(call)
    , m_IsForCuda(isForCuda)
    , m_Condition(condition)
  {}

  bool
  IsForCuda() const
  {
    return m_IsForCuda;
  }

  Pixel
  PixelOr(const Key<Number> & key, Pixel otherwise) const
  {
    return Has(key) ? static_cast<Pixel>((*this)[key]) : otherwise;
  }

  template <typename TOther>
  typename TOther::Pointer
  ImageOrNull(const Key<AnyImage> & key) const
  {
    return Has(key) && (*this)[key].pixels ? ToItk<TOther>((*this)[key]) : nullptr;
  }

  itk::Size<Dimension>
  Radius() const
  {
    return ToSize(RadiusOf(*this, Dimension));
  }

  Triple<double>
  Sigma() const
  {
    return NumbersOf((*this)[key::Sigma], Dimension);
  }

  Flat
  Element() const
  {
    const std::optional<Kernel> element = ElementOf(*this, Dimension);
    return element ? ToNeighborhood<Flat>(*element) : Flat::Box(Radius());
  }

  itk::Neighborhood<double, Dimension>
  KernelValues() const
  {
    return ToNeighborhood<itk::Neighborhood<double, Dimension>>((*this)[key::Kernel]);
  }

  typename itk::Image<double, Dimension>::Pointer
  KernelImage() const
  {
    const auto & [size, values] = (*this)[key::Kernel];
    const AnyImage image = AnyImage{ { PixelType::Float64 }, Dimension, { {}, size } }.Allocated();
    std::copy(values.begin(), values.end(), image.Data<double>());
    return ToItk<itk::Image<double, Dimension>>(image);
  }

  itk::ImageBoundaryCondition<TImage> *
  NewBoundaryCondition()
  {
    const auto & [kind, value] = (*this)[key::Boundary];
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
    neighborhood.SetRadius(ToSize(kernel.Radius()));
    if (neighborhood.Size() != kernel.values.size())
    {
      throw std::logic_error("the kernel does not fit a neighbourhood of this image");
    }
    std::copy(kernel.values.begin(), kernel.values.end(), neighborhood.Begin());
    return neighborhood;
  }

  bool                    m_IsForCuda;
  std::shared_ptr<void> & m_Condition;
};

template <typename TImage, typename TPixel>
using ImageLike = itk::Image<TPixel, TImage::ImageDimension>;

struct NoMeasures
{
  Measures
  operator()(const itk::ProcessObject & /*filter*/) const
  {
    return {};
  }
};

/** Adds the class of the table's filter `name`. `setUp(parent, typedCall)` calls its setters, and `measure(parent)` its
 * getters after a run.  */
template <typename TCuda, typename TSetUp, typename TMeasure = NoMeasures>
void
Add(ItkClasses & classes, std::string_view name, TSetUp setUp, TMeasure measure = {})
{
  using Parent = typename TCuda::Superclass;
  using Input = typename Parent::InputImageType;
  const auto make = [setUp, measure](const Call & call, bool cuda) {
    const typename Parent::Pointer filter = cuda ? typename Parent::Pointer(TCuda::New().GetPointer()) : Parent::New();
    MadeFilter                     made{ filter.GetPointer(),
                                         ToDataObject<Input>,
                                         Connect<Input, typename Parent::OutputImageType>,
                                         FromItk<typename Parent::OutputImageType>,
                                         [measure, parent = filter.GetPointer()] { return measure(*parent); } };
    TypedCall<Input>               typed(call, cuda, made.boundaryCondition);
    setUp(*filter, typed);
    return made;
  };
  classes[name] = { make, Override::With<TCuda>() };
}
} // namespace cudafilters::catalog

#endif
