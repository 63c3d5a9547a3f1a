// The plug-in for ITK_AUTOLOAD_PATH. It links no ITK, since a second version's start-up alone could crash the host,
// and loads the factory's library only for the ITK that it was built for.
#include "cuda/runtime/Settings.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>

namespace
{
using LoadFunction = void * (*)();

/** The version of the shared ITK that is calling, or null if the caller is anything else. */
const char *
FindCallersVersion()
{
  std::array<void *, 16> frames{};
  const int              count = backtrace(frames.data(), frames.size());
  for (int i = 0; i < count; ++i)
  {
    Dl_info caller{};
    if (dladdr(frames[i], &caller) != 0 && std::strstr(caller.dli_fname, "/libITKCommon") != nullptr)
    {
      void * library = dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
      void * getVersion = library != nullptr ? dlsym(library, "_ZN3itk7Version13GetITKVersionEv") : nullptr;
      return getVersion != nullptr ? reinterpret_cast<const char * (*)()>(getVersion)() : nullptr;
    }
  }
  return nullptr;
}

/** Returns whether `cudafilters exec` hears it. */
bool
Tally(const char * event, const char * detail = "")
{
  const char * path = std::getenv(cudafilters::internal::TallyVariable);
  FILE *       tally = path != nullptr ? std::fopen(path, "a") : nullptr;
  if (tally == nullptr)
  {
    return false;
  }
  std::fprintf(tally, "plug-in %s%s\n", event, detail);
  std::fclose(tally);
  return true;
}

LoadFunction
Decline(const char * cause, const char * detail)
{
  std::array<char, 512> reason{};
  std::snprintf(
    reason.data(), reason.size(), "it is built for a shared ITK %s, and %s%s", BUILT_FOR_ITK, cause, detail);
  if (!Tally("stayed off: ", reason.data())) // Under exec, the accelerator may step in.
  {
    std::fprintf(stderr, "cudafilters: the plug-in stays off: %s\n", reason.data());
  }
  return nullptr;
}
} // namespace

extern "C" {
[[gnu::visibility("hidden")]] LoadFunction
ChooseLoadFunction()
{
  const char * version = FindCallersVersion();
  if (version == nullptr)
  {
    return Decline("this program has ITK linked in statically", "");
  }
  if (std::strcmp(version, BUILT_FOR_ITK) != 0)
  {
    return Decline("this program uses ITK ", version);
  }
  void * library = dlopen(FACTORY_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  void * load = library != nullptr ? dlsym(library, "cudafiltersLoadFactory") : nullptr;
  if (load == nullptr)
  {
    return Decline("loading its filters failed: ", dlerror());
  }
  Tally("loaded");
  return reinterpret_cast<LoadFunction>(load);
}

/** ITK crashes if this returns null, but skips a library that lacks it. So the symbol is chosen when it is looked up.
 */
[[gnu::ifunc("ChooseLoadFunction")]] void *
itkLoad(); // NOLINT(readability-identifier-naming)
}
