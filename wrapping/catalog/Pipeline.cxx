#include "wrapping/catalog/Pipeline.h"

#include "itkCudaImageViews.h"

namespace cudafilters::catalog
{
namespace
{
template <typename T, typename... TBuilt>
constexpr bool IsAmong = (std::is_same_v<T, TBuilt> || ...);

itk::DataObject &
OutputOf(itk::ProcessObject & filter)
{
  return *filter.GetIndexedOutputs().front();
}

template <unsigned int VDimension>
Region
DomainOf(const itk::DataObject & image)
{
  return ToRegion(dynamic_cast<const itk::ImageBase<VDimension> &>(image).GetLargestPossibleRegion());
}
} // namespace

const TypedCatalog *
FindCatalog(PixelType type, int dimension)
{
  return VisitPixelType(type, [dimension](auto zero) -> const TypedCatalog * {
    using Pixel = decltype(zero);
    if constexpr (IsAmong<Pixel, CATALOG_PIXELS>)
    {
      return dimension == 2 ? &CatalogOf<Pixel, 2>() : &CatalogOf<Pixel, 3>();
    }
    else
    {
      return nullptr;
    }
  });
}

bool
IsInCatalog(PixelType type)
{
  return FindCatalog(type, 2) != nullptr;
}

Pipeline::Pipeline(const Steps & steps, const AnyImage & input, Classes classes)
  : m_Catalog(FindCatalog(input.format.type, input.dimension))
  , m_Classes(classes)
{
  if (m_Catalog == nullptr)
  {
    throw std::invalid_argument("this build leaves out " + NameOf(input.format.type) +
                                " pixels; see CudaFilters_PIXEL_TYPES");
  }
  if (steps.empty() || (input.format.channels > 1 && classes != Classes::Chain))
  {
    throw std::invalid_argument("a pipeline needs a step, and a chain for several channels");
  }

  const WithoutFactory withoutFactory;
  for (const FilterSettings & settings : steps)
  {
    m_Steps.push_back(m_Catalog->MakeFilter(settings, classes != Classes::Itk));
  }
  m_Connected = classes == Classes::Chain ? std::vector{ m_Catalog->MakeChain(m_Steps) } : m_Steps;

  itk::DataObject::Pointer image = m_Catalog->ToItk(input, classes == Classes::Chain);
  for (const MadeFilter & made : m_Connected)
  {
    m_Catalog->Connect(*image, *made.filter);
    image = &OutputOf(*made.filter);
  }
}

void
Pipeline::SetDeviceMode(DeviceMode mode) const
{
  for (const MadeFilter & made : m_Connected)
  {
    dynamic_cast<itk::CudaFilterBase &>(*made.filter).SetDeviceMode(mode);
  }
}

Plan
Pipeline::MakePlan(const AnyImage & input) const
{
  return Cast(LastCuda().MakePlan(Source(input.format, input.region, input.spacing)), input.format.type);
}

Region
Pipeline::OutputRegion() const
{
  Last().UpdateOutputInformation();
  const itk::DataObject & image = OutputOf(Last());
  const Region            region =
    dynamic_cast<const itk::ImageBase<2> *>(&image) != nullptr ? DomainOf<2>(image) : DomainOf<3>(image);
  if (region.IsEmpty())
  {
    throw std::invalid_argument("--valid: the kernel is larger than the image, so no pixel is valid");
  }
  return region;
}

Extent
Pipeline::Reach(const AnyImage & input) const
{
  Extent reach{ -1, -1, -1 };
  try
  {
    const Plan   plan = MakePlan(input);
    const Index  middle = plan->domain.begin + DivideUp(plan->domain.Size() - Extent{ 1, 1, 1 }, { 2, 2, 2 });
    const Region needed = NeededRegions(InOrder(plan), { middle, middle + Extent{ 1, 1, 1 } }).front();
    for (int axis = 0; axis < 3; ++axis)
    {
      if (needed.begin[axis] > input.region.begin[axis] && needed.end[axis] < input.region.end[axis])
      {
        reach[axis] = std::max(middle[axis] - needed.begin[axis], needed.end[axis] - 1 - middle[axis]);
      }
    }
  }
  catch (const GpuUnavailable &) // NOLINT(bugprone-empty-catch): without a plan, any pixel may matter.
  {}
  return reach;
}

void
Pipeline::OfferOutput(const AnyImage & image) const
{
  OutputOf(Last()).Graft(m_Catalog->ToItk(image, m_Classes == Classes::Chain));
}

AnyImage
Pipeline::Update(const std::optional<Region> & region) const
{
  std::optional<WithoutFactory> withoutFactory;
  if (m_Classes == Classes::Itk)
  {
    withoutFactory.emplace();
  }

  itk::DataObject & output = OutputOf(Last());
  output.UpdateOutputInformation();
  region ? m_Catalog->Request(output, *region) : output.SetRequestedRegionToLargestPossibleRegion();
  output.PropagateRequestedRegion();
  output.UpdateOutputData();
  return m_Catalog->FromItk(output);
}

AnyImage
FilterWithItk(const Steps & steps, const AnyImage & input)
{
  if (input.format.channels == 1)
  {
    return Pipeline(steps, input, Classes::Itk).Update();
  }

  AnyImage output;
  for (int channel = 0; channel < input.format.channels; ++channel)
  {
    const AnyImage plane = FilterWithItk(steps, input.Channel(channel));
    if (channel == 0)
    {
      output = AnyImage{ input.format, plane.dimension, plane.region, plane.spacing }.Allocated();
    }
    CopyOnHost(plane.GetView(), output.GetView().Channel(channel));
  }
  return output;
}
} // namespace cudafilters::catalog
