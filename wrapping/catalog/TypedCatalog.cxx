// Compiled once for each CATALOG_PIXEL and CATALOG_DIMENSION.
#include "itkCudaChainImageFilter.h"
#include "wrapping/catalog/FilterMaker.h"
#include "wrapping/catalog/Overrides.h"

namespace cudafilters::catalog
{
namespace
{
constexpr unsigned int Dimension = CATALOG_DIMENSION;
using Scalars = itk::Image<CATALOG_PIXEL, Dimension>;
using Vectors = itk::VectorImage<CATALOG_PIXEL, Dimension>;

template <typename TImage>
itk::DataObject::Pointer
Share(const AnyImage & image)
{
  const auto shared = TImage::New();
  shared->SetRegions(ToImageRegion<Dimension>(image.region));
  shared->SetSpacing(std::array<double, 3>{ image.spacing.x, image.spacing.y, image.spacing.z }.data());
  shared->SetNumberOfComponentsPerPixel(image.format.channels);
  AdoptPixels(*shared, image.pixels);
  return shared.GetPointer();
}

/** Calls `visit` with the image in its own type. */
template <typename TVisit>
auto
VisitImage(const itk::DataObject & image, TVisit visit)
{
  const auto * vectors = dynamic_cast<const Vectors *>(&image);
  return vectors != nullptr ? visit(*vectors) : visit(dynamic_cast<const Scalars &>(image));
}

class Catalog : public TypedCatalog
{
public:
  MadeFilter
  MakeFilter(const FilterSettings & settings, bool cuda) const override
  {
    return FilterMaker<Scalars>(settings, cuda).Make();
  }

  std::vector<Override>
  Overrides() const override
  {
    using Heights = itk::Neighborhood<double, Dimension>;
    std::vector<Override> overrides;
    AddFlatOverrides<Scalars, itk::FlatStructuringElement<Dimension>>(overrides);
    AddSmoothingOverrides<Scalars, Scalars>(overrides);
    AddOverrides<itk::CudaBinaryMedianImageFilter<Scalars, Scalars>,
                 itk::CudaConvolutionImageFilter<Scalars, itk::Image<double, Dimension>>,
                 itk::CudaGrayscaleFunctionDilateImageFilter<Scalars, Scalars, Heights>,
                 itk::CudaGrayscaleFunctionErodeImageFilter<Scalars, Scalars, Heights>,
                 itk::CudaNeighborhoodOperatorImageFilter<Scalars, Scalars, double>>(overrides);
    return overrides;
  }

  MadeFilter
  MakeChain(const std::vector<MadeFilter> & steps) const override
  {
    const auto chain = itk::CudaChainImageFilter<Vectors>::New();
    for (const MadeFilter & step : steps)
    {
      chain->AddFilter(dynamic_cast<itk::CudaFilterBase *>(step.filter.GetPointer()));
    }
    return { chain.GetPointer() };
  }

  itk::DataObject::Pointer
  ToItk(const AnyImage & image, bool asVectors) const override
  {
    return asVectors ? Share<Vectors>(image) : Share<Scalars>(image);
  }

  AnyImage
  FromItk(const itk::DataObject & image) const override
  {
    return VisitImage(image, [](const auto & typed) {
      const View  view = ViewOf(typed);
      const Block pixels(view.data, [owner = itk::Object::ConstPointer(typed.GetPixelContainer())](std::byte *) {});
      return AnyImage{ view.format, Dimension, view.region, ToTriple(typed.GetSpacing(), 1.0), pixels };
    });
  }

  void
  Connect(const itk::DataObject & input, itk::ProcessObject & filter) const override
  {
    VisitImage(input, [&filter](const auto & typed) {
      using Image = std::decay_t<decltype(typed)>;
      dynamic_cast<itk::ImageToImageFilter<Image, Image> &>(filter).SetInput(&typed);
    });
  }

  void
  Request(itk::DataObject & image, const Region & region) const override
  {
    dynamic_cast<itk::ImageBase<Dimension> &>(image).SetRequestedRegion(ToImageRegion<Dimension>(region));
  }
};
} // namespace

template <>
const TypedCatalog &
CatalogOf<CATALOG_PIXEL, Dimension>()
{
  static const Catalog catalog;
  return catalog;
}
} // namespace cudafilters::catalog
