#ifndef itkCudaOverride_h
#define itkCudaOverride_h

#include "itkLightObject.h"

#include <typeinfo>
#include <vector>

namespace cudafilters::internal
{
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

template <typename... TCuda>
void
AddOverrides(std::vector<Override> & overrides)
{
  (overrides.push_back(Override::With<TCuda>()), ...);
}
} // namespace cudafilters::internal

#endif
