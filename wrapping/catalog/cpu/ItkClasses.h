#ifndef cudafilters_ItkClasses_h
#define cudafilters_ItkClasses_h

#include "detail/itkCudaOverride.h"
#include "itkCudaFilterBase.h"
#include "wrapping/catalog/Filter.h"

/** ITK's classes for the table's filters, which the CPU path and the factory need. They are compiled into a module for
 * each file of families/, dimension and group of pixel types. A run on the GPU loads none of them. */
namespace cudafilters::catalog
{
struct MadeFilter
{
  itk::ProcessObject::Pointer filter;

  /** Shares the pixels of an image of one channel, as one of the filter's input type. */
  itk::DataObject::Pointer (*toItk)(const AnyImage & image) = nullptr;

  /** Sets the first input, which must be of the filter's type. */
  void (*connect)(itk::ProcessObject & filter, const itk::DataObject & input) = nullptr;

  /** Shares the buffered pixels of an image of the filter's output type. */
  std::function<AnyImage(const itk::DataObject & image)> fromItk{};

  /** Reads the getters after a run. */
  std::function<Measures()> measure{};

  /** ITK's filters do not own their boundary conditions. */
  std::shared_ptr<void> boundaryCondition{};
};

struct ItkClass
{
  /** For a resolved call: the CUDA class, or whatever its parent's New() gives. */
  std::function<MadeFilter(const Call & call, bool cuda)> make;
  Override                                                forFactory;
};

/** By the filter's name. */
using ItkClasses = std::map<std::string_view, ItkClass>;

/** Loads the modules for this type of image. Empty if the build leaves it out. */
const ItkClasses &
ItkClassesFor(PixelType type, int dimension);

/** Throws std::invalid_argument if there is none. */
const ItkClass &
ItkClassFor(const Filter & filter, PixelType type, int dimension);
} // namespace cudafilters::catalog

/** A module's entry point. */
extern "C" void
CudaFiltersAddClasses(cudafilters::catalog::PixelType type, cudafilters::catalog::ItkClasses & classes);

#endif
