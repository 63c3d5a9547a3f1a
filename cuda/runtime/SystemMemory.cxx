// The calls of System.h that concern memory.
#include "cuda/runtime/System.h"

#include <algorithm>
#include <fstream>
#include <memory>
#include <new>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace cudafilters::internal
{
#ifdef _WIN32

std::byte *
MapPages(std::size_t bytes)
{
  void * pages = VirtualAlloc(nullptr, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  if (pages == nullptr)
  {
    throw std::bad_alloc();
  }
  return static_cast<std::byte *>(pages);
}

void
UnmapPages(std::byte * pages, std::size_t)
{
  VirtualFree(pages, 0, MEM_RELEASE);
}

void
PreparePages(std::byte *, std::size_t)
{}

void
OfferPagesToSystem(std::byte *, std::size_t)
{}

void
ShowPagesToChildren(std::byte *, std::size_t, bool)
{}

std::size_t
UsableMemoryBytes()
{
  MEMORYSTATUSEX status{ sizeof(MEMORYSTATUSEX) };
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

#else

namespace
{
void
AdviseWholePages(void * begin, std::size_t bytes, std::size_t pageBytes, int advice)
{
  if (std::align(pageBytes, pageBytes, begin, bytes) != nullptr)
  {
    madvise(begin, bytes / pageBytes * pageBytes, advice);
  }
}
} // namespace

std::byte *
MapPages(std::size_t bytes)
{
  void * pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
  {
    throw std::bad_alloc();
  }
  madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte *>(pages);
}

void
PreparePages(std::byte * begin, std::size_t bytes)
{
  constexpr int populateWrite = 23; // Linux has it from 5.14 on, and older ones refuse it.
  AdviseWholePages(begin, bytes, sysconf(_SC_PAGESIZE), populateWrite);
}

void
OfferPagesToSystem(std::byte * begin, std::size_t bytes)
{
  AdviseWholePages(begin, bytes, HugePageBytes, MADV_FREE);
}

void
UnmapPages(std::byte * pages, std::size_t bytes)
{
  munmap(pages, bytes);
}

void
ShowPagesToChildren(std::byte * pages, std::size_t bytes, bool areShown)
{
  madvise(pages, bytes, areShown ? MADV_DOFORK : MADV_DONTFORK);
}

std::size_t
UsableMemoryBytes()
{
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  for (const auto resource : { RLIMIT_AS, RLIMIT_DATA })
  {
    rlimit limit{};
    bytes = getrlimit(resource, &limit) == 0 ? std::min<std::size_t>(bytes, limit.rlim_cur) : bytes;
  }
  const auto obey = [&bytes](const std::filesystem::path & file) {
    if (std::size_t limit = 0; std::ifstream(file) >> limit)
    {
      bytes = std::min(bytes, limit);
    }
  };
  obey("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  std::filesystem::path group = "/sys/fs/cgroup";
  obey(group / "memory.max");
  if (std::string own; std::getline(std::ifstream("/proc/self/cgroup"), own) && own.rfind("0::/", 0) == 0)
  {
    for (const std::filesystem::path & part : std::filesystem::path(own.substr(4)))
    {
      obey((group /= part) / "memory.max");
    }
  }
  return bytes;
}

#endif
} // namespace cudafilters::internal
