// cudafilters-card LIBRARY ARGUMENT: the process that holds the card for a program. See cuda/runtime/CardProcess.h.
#include <cstdlib>
#include <dirent.h>
#include <dlfcn.h>
#include <unistd.h>

namespace
{
/** A pipe or a lock of the program's must not stay open here. The first four descriptors are ours. */
void
CloseInheritedFiles()
{
  if (DIR * list = opendir("/proc/self/fd"))
  {
    while (const dirent * entry = readdir(list))
    {
      if (const auto file = static_cast<int>(std::strtol(entry->d_name, nullptr, 10)); file > 3 && file != dirfd(list))
      {
        close(file);
      }
    }
    closedir(list);
  }
}
} // namespace

int
main(int argc, char ** argv)
{
  // The program waits only for this first process, and so never meets the second among its children.
  if (argc != 3 || fork() != 0)
  {
    return argc == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  setsid(); // Ctrl-C is for the program, which may well go on afterwards.
  CloseInheritedFiles();
  void * library = dlopen(argv[1], RTLD_NOW);
  if (void * serve = library != nullptr ? dlsym(library, "CudaFiltersServeCard") : nullptr)
  {
    reinterpret_cast<void (*)(const char *)>(serve)(argv[2]);
  }
  _exit(EXIT_SUCCESS); // Other threads may still be inside CUDA.
}
