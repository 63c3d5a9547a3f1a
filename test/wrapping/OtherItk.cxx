// Loads a plug-in the way that ITK does, and claims another version.
#include <dlfcn.h>

namespace itk
{
struct Version
{
  static const char *
  GetITKVersion();
};

const char *
Version::GetITKVersion()
{
  return "0.1.0";
}
} // namespace itk

extern "C" int
LoadPlugin(const char * path)
{
  void * library = dlopen(path, RTLD_LAZY);
  if (library == nullptr)
  {
    return 1;
  }
  const bool offered = dlsym(library, "itkLoad") != nullptr;
  dlclose(library);
  return offered ? 2 : 0;
}
