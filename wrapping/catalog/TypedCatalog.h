#ifndef cudafilters_TypedCatalog_h
#define cudafilters_TypedCatalog_h

#include "itkCudaFilterBase.h"
#include "wrapping/catalog/FilterSettings.h"

namespace cudafilters::catalog
{
struct MadeFilter
{
  itk::ProcessObject::Pointer filter;

  /** ITK's filters do not own their boundary conditions. */
  std::shared_ptr<void> boundaryCondition{};
};

/** What a factory needs to answer a parent's New() with its CUDA class. */
struct Override
{
  const char * parentId;
  const char * cudaId;
  itk::LightObject::Pointer (*make)();

  template <typename TCuda>
  static Override
  With()
  {
    return { typeid(typename TCuda::Superclass).name(), typeid(TCuda).name(), [] {
              return itk::LightObject::Pointer(TCuda::New().GetPointer());
            } };
  }
};

/** All that needs ITK's templates, for one pixel type and dimension. Each has a source file of its own. */
class TypedCatalog
{
public:
  TypedCatalog() = default;
  ITK_DISALLOW_COPY_AND_MOVE(TypedCatalog);
  virtual ~TypedCatalog() = default;

  /** A filter of scalar images: the CUDA class, or whatever its parent's New() gives. */
  virtual MadeFilter
  MakeFilter(const FilterSettings & settings, bool cuda) const = 0;

  /** One for each class that MakeFilter makes. */
  virtual std::vector<Override>
  Overrides() const = 0;

  /** A chain, of vector images, that runs these CUDA filters. */
  virtual MadeFilter
  MakeChain(const std::vector<MadeFilter> & steps) const = 0;

  /** A scalar or vector image that shares the pixels. */
  virtual itk::DataObject::Pointer
  ToItk(const AnyImage & image, bool asVectors) const = 0;

  /** Shares the buffered pixels. */
  virtual AnyImage
  FromItk(const itk::DataObject & image) const = 0;

  virtual void
  Connect(const itk::DataObject & input, itk::ProcessObject & filter) const = 0;

  virtual void
  Request(itk::DataObject & image, const Region & region) const = 0;
};

template <typename TPixel, unsigned int VDimension>
const TypedCatalog &
CatalogOf();
} // namespace cudafilters::catalog

#endif
