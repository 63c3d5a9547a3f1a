// Compiled once for each CATALOG_PIXEL, CATALOG_DIMENSION and CATALOG_FAMILY, which CATALOG_HEADER lists.
#include "wrapping/catalog/TypedCall.h"

#include CATALOG_HEADER

namespace cudafilters::catalog
{
namespace
{
using Image = itk::Image<CATALOG_PIXEL, CATALOG_DIMENSION>;

/** Calls `visit` with a null pointer to each entry that has a class for this image. */
template <typename TVisit, typename... TEntry>
void
ForEachEntry(TVisit visit, const std::tuple<TEntry...> * /*entries*/)
{
  const auto visitIfBuilt = [&](auto * entry) {
    if constexpr (std::remove_pointer_t<decltype(entry)>::IsBuiltFor(PixelTypeOf<CATALOG_PIXEL>()))
    {
      visit(entry);
    }
  };
  (visitIfBuilt(static_cast<TEntry *>(nullptr)), ...);
}

constexpr const entry::CATALOG_FAMILY * Entries = nullptr;

template <typename TEntry>
MadeFilter
Make(const Call & call, bool cuda)
{
  using Cuda = typename TEntry::template Class<Image>;
  using Parent = typename Cuda::Superclass;
  const typename Parent::Pointer filter = cuda ? typename Parent::Pointer(Cuda::New().GetPointer()) : Parent::New();

  using Output = typename Parent::OutputImageType;
  MadeFilter made{ filter.GetPointer(), Connect<Image, Output>, FromItk<Output>, [](const itk::ProcessObject & ran) {
                    return TEntry::Measure(dynamic_cast<const Parent &>(ran));
                  } };
  TypedCall<Image> typed(call, cuda, made.boundaryCondition);
  TEntry::Apply(*filter, typed);
  return made;
}

class Catalog : public TypedCatalog
{
public:
  bool
  Has(const Filter & filter) const override
  {
    bool has = false;
    ForEachEntry([&](auto * entry) { has = has || typeid(filter) == typeid(std::remove_pointer_t<decltype(entry)>); },
                 Entries);
    return has;
  }

  MadeFilter
  MakeFilter(const Call & call, bool cuda) const override
  {
    const Filter & filter = call.GetFilter();
    MadeFilter     made;
    ForEachEntry(
      [&](auto * entry) {
        using Entry = std::remove_pointer_t<decltype(entry)>;
        if (typeid(filter) == typeid(Entry))
        {
          made = Make<Entry>(call, cuda);
        }
      },
      Entries);
    if (!made.filter)
    {
      throw std::invalid_argument(std::string(filter.command) + " takes no " + NameOf(PixelTypeOf<CATALOG_PIXEL>()) +
                                  " pixels");
    }
    return made;
  }

  std::vector<Override>
  Overrides() const override
  {
    std::vector<Override> overrides;
    ForEachEntry(
      [&](auto * entry) {
        using Entry = std::remove_pointer_t<decltype(entry)>;
        if constexpr (Entry::IsInFactory)
        {
          overrides.push_back(Override::With<typename Entry::template Class<Image>>());
        }
      },
      Entries);
    return overrides;
  }

  itk::DataObject::Pointer
  ToItk(const AnyImage & image) const override
  {
    return catalog::ToItk<Image>(image).GetPointer();
  }
};
} // namespace
} // namespace cudafilters::catalog

const cudafilters::catalog::TypedCatalog *
CudaFiltersTypedCatalog()
{
  static const auto * const catalog = new cudafilters::catalog::Catalog;
  return catalog;
}
