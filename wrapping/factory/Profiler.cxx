// Preloaded by `exec --profile`, to take the place of the functions through which ITK runs every filter. It enters all
// child processes, so it links neither ITK nor the C++ library.
#include "wrapping/factory/Profiler.h"

#include <cstdint>
#include <cstring>
#include <dlfcn.h>

namespace profiler = cudafilters::profiler;

extern "C" {
profiler::Watcher cudafiltersWatcher = nullptr;
}

namespace
{
struct Original
{
  const void *     table;
  profiler::Update update;
  bool             isOfSharedItk;
};

/** A process may hold several copies of ITK. The right one is what the library with the filter's class links. */
Original
FindOriginal(const void * table, const char * symbol)
{
  void * update = nullptr;
  if (Dl_info owner{}; dladdr(table, &owner) != 0)
  {
    if (void * library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD))
    {
      update = dlsym(library, symbol);
      dlclose(library);
    }
  }
  if (update == nullptr || update == dlsym(RTLD_DEFAULT, symbol))
  {
    update = dlsym(RTLD_NEXT, symbol);
  }
  Dl_info    library{};
  const bool isShared = dladdr(update, &library) != 0 && std::strstr(library.dli_fname, "/libITKCommon") != nullptr;
  return { table, reinterpret_cast<profiler::Update>(update), isShared };
}

/** The search is slow, so each function remembers its results by the classes' virtual tables. */
template <int VFunction>
void
Forward(const char * symbol, void * filter, void * output)
{
  constexpr std::size_t        size = 251;
  static thread_local Original known[size]{};
  const void *                 table = *static_cast<const void * const *>(filter);
  Original &                   original = known[reinterpret_cast<std::uintptr_t>(table) % size];
  if (original.table != table)
  {
    original = FindOriginal(table, symbol);
  }
  original.isOfSharedItk && cudafiltersWatcher != nullptr ? cudafiltersWatcher(original.update, filter, output)
                                                          : original.update(filter, output);
}
} // namespace

#define OF_FILTERS "_ZN3itk13ProcessObject16UpdateOutputDataEPNS_10DataObjectE"
#define OF_SINKS "_ZN3itk22StreamingProcessObject16UpdateOutputDataEPNS_10DataObjectE"

void
UpdateFilter(void * filter, void * output) asm(OF_FILTERS);
void
UpdateSink(void * filter, void * output) asm(OF_SINKS);

void
UpdateFilter(void * filter, void * output)
{
  Forward<0>(OF_FILTERS, filter, output);
}

void
UpdateSink(void * filter, void * output)
{
  Forward<1>(OF_SINKS, filter, output);
}
