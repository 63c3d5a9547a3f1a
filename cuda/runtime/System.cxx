#include "cuda/runtime/System.h"

#include <algorithm>
#include <cstdio>
#include <new>
#include <thread>

#ifdef _WIN32
#define NOMINMAX
#include <io.h>
#include <windows.h>
#else
#include <sched.h>
#include <sys/mman.h>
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
KeepPagesAcrossFork(std::byte *, std::size_t)
{}

std::size_t
PhysicalMemoryBytes()
{
  MEMORYSTATUSEX status{ sizeof(MEMORYSTATUSEX) };
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

unsigned int
UsableCores()
{
  return std::max(1U, std::thread::hardware_concurrency());
}

long
ProcessId()
{
  return static_cast<long>(GetCurrentProcessId());
}

bool
IsStandardErrorATerminal()
{
  return _isatty(_fileno(stderr)) != 0;
}

#else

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
UnmapPages(std::byte * pages, std::size_t bytes)
{
  munmap(pages, bytes);
}

void
KeepPagesAcrossFork(std::byte * pages, std::size_t bytes)
{
  madvise(pages, bytes, MADV_DOFORK);
}

std::size_t
PhysicalMemoryBytes()
{
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

unsigned int
UsableCores()
{
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores)
                                                          : std::max(1U, std::thread::hardware_concurrency());
}

long
ProcessId()
{
  return getpid();
}

bool
IsStandardErrorATerminal()
{
  return isatty(STDERR_FILENO) != 0;
}

#endif
} // namespace cudafilters::internal
