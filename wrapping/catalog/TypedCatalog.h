#ifndef cudafilters_TypedCatalog_h
#define cudafilters_TypedCatalog_h

#include "itkCudaFilterBase.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog
{
struct MadeFilter
{
  itk::ProcessObject::Pointer filter;

  /** Sets the first input, which must be of the filter's type. */
  void (*connect)(itk::ProcessObject & filter, const itk::DataObject & input) = nullptr;

  /** Shares the buffered pixels of an image of the filter's output type. */
  AnyImage (*fromItk)(const itk::DataObject & image) = nullptr;

  Measures (*measure)(const itk::ProcessObject & filter) = nullptr;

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

/** All that needs ITK's templates, for one family, pixel type and dimension. Each is a module of its own, so that a
 * program neither loads nor waits to build those that it does not use. */
class TypedCatalog
{
public:
  TypedCatalog() = default;
  ITK_DISALLOW_COPY_AND_MOVE(TypedCatalog);
  virtual ~TypedCatalog() = default;

  /** Whether an entry of the family has a class for this pixel type. */
  virtual bool
  Has(const Filter & filter) const = 0;

  /** For a resolved call: the CUDA class, or whatever its parent's New() gives. */
  virtual MadeFilter
  MakeFilter(const Call & call, bool cuda) const = 0;

  virtual std::vector<Override>
  Overrides() const = 0;

  /** Shares the pixels of an image of one channel. */
  virtual itk::DataObject::Pointer
  ToItk(const AnyImage & image) const = 0;
};

/** Such as "ranks-int16-3d". */
std::string
ModuleNameOf(Family family, PixelType type, int dimension);

/** Whether this build has the filters for a pixel type. */
bool
IsInCatalog(PixelType type);

/** For a program that does not know of us. See internal::UseCardProcess. */
void
KeepCudaOutOfThisProcess();

/** Throws std::invalid_argument if it has not. */
const TypedCatalog &
CatalogFor(Family family, PixelType type, int dimension);
} // namespace cudafilters::catalog

/** A module's entry point. */
extern "C" const cudafilters::catalog::TypedCatalog *
CudaFiltersTypedCatalog();

#endif
