// The plug-in for ITK_AUTOLOAD_PATH. It links no ITK, since a second version's start-up alone could crash the host,
// and loads the factory's library only for an ITK that is compatible with the one that it was built for.
#include "cuda/runtime/Settings.h"
#include "wrapping/factory/Profiler.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <string_view>

namespace
{
using LoadFunction = void * (*)();
using MakeFunction = void * (*)(bool (*isHostCompatible)(), const char ** problem);

void * factory = nullptr;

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

/** These releases differ in the layout of no class that our filters use. Before you add one, compare its headers. */
bool
IsOfCompatibleReleases(std::string_view version)
{
  return version.size() == 5 && version >= "5.4.1" && version <= "5.4.7";
}

/** The names of all that a loaded object exports or imports. */
std::string_view
SymbolNamesOf(const dl_phdr_info & object)
{
  ElfW(Addr) address = 0;
  std::size_t bytes = 0;
  for (const ElfW(Phdr) * segment = object.dlpi_phdr; segment < object.dlpi_phdr + object.dlpi_phnum; ++segment)
  {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto * entry = reinterpret_cast<const ElfW(Dyn) *>(object.dlpi_addr + segment->p_vaddr);
    for (; segment->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; ++entry)
    {
      address = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : address;
      bytes = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : bytes;
    }
  }
  address += address < object.dlpi_addr ? object.dlpi_addr : 0; // The loader does not relocate a read-only table.
  return { reinterpret_cast<const char *>(address), bytes };    // NOLINT(performance-no-int-to-ptr)
}

/** ITK 5.4.1 gave transforms further virtual functions, for the names of their spaces, and kept its libraries' names.
 * So a program compiled against 5.4.0 runs with a later ITK, and our code would call the wrong functions of its
 * transforms. Returns the first loaded object that makes transforms without those, or null. */
const char *
FindObjectOfOlderItk()
{
  const char * found = nullptr;
  dl_iterate_phdr(
    [](dl_phdr_info * object, std::size_t, void * result) {
      const std::string_view names = SymbolNamesOf(*object);
      const auto             has = [&](std::string_view name) {
        return memmem(names.data(), names.size(), name.data(), name.size()) != nullptr;
      };
      const bool isOfItkOrOurs = std::strstr(object->dlpi_name, "/libITK") != nullptr ||
                                 std::strstr(object->dlpi_name, "/libCudaFilters") != nullptr;
      const bool isOlder = !isOfItkOrOurs && has("_ZTIN3itk21TransformBaseTemplateIdEE") && !has("SpaceName");
      *static_cast<const char **>(result) = !isOlder                  ? nullptr
                                            : *object->dlpi_name != 0 ? object->dlpi_name
                                                                      : "this program";
      return isOlder ? 1 : 0;
    },
    static_cast<void *>(&found));
  return found;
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

/** Looks again whenever the program has loaded another library. */
bool
IsHostCompatible()
{
  static std::atomic<unsigned long long> seenLoads{ 0 };
  static std::atomic<bool>               isCompatible{ true };
  unsigned long long                     loads = 0;
  dl_iterate_phdr(
    [](dl_phdr_info * object, std::size_t, void * count) {
      *static_cast<unsigned long long *>(count) = object->dlpi_adds;
      return 1;
    },
    &loads);
  if (isCompatible && seenLoads != loads && std::strcmp(BUILT_FOR_ITK, "5.4.0") != 0)
  {
    if (const char * older = FindObjectOfOlderItk(); older != nullptr && isCompatible.exchange(false))
    {
      Decline("ITK 5.4.0, whose transforms differ, was used to compile ", older);
    }
    seenLoads = loads;
  }
  return isCompatible;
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
  if (std::strcmp(version, BUILT_FOR_ITK) != 0 &&
      !(IsOfCompatibleReleases(version) && IsOfCompatibleReleases(BUILT_FOR_ITK)))
  {
    return Decline("is not known to be binary compatible with this program, which uses ITK ", version);
  }
  // Beside incompatible code the factory makes nothing, but the profile still needs its library.
  const bool isCompatible = IsHostCompatible();
  if (!isCompatible && dlsym(RTLD_DEFAULT, cudafilters::profiler::WatcherSymbol) == nullptr)
  {
    return nullptr;
  }
  void *       library = dlopen(FACTORY_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  void *       make = library != nullptr ? dlsym(library, "cudafiltersMakeFactory") : nullptr;
  const char * problem = make == nullptr ? dlerror() : "";
  factory = make != nullptr ? reinterpret_cast<MakeFunction>(make)(IsHostCompatible, &problem) : nullptr;
  if (factory == nullptr)
  {
    return Decline("loading its filters failed: ", problem);
  }
  if (isCompatible)
  {
    Tally("loaded");
  }
  return [] { return factory; };
}

/** ITK crashes if this returns null, but skips a library that lacks it. So the symbol is chosen when it is looked up.
 */
[[gnu::ifunc("ChooseLoadFunction")]] void *
itkLoad(); // NOLINT(readability-identifier-naming)
}
