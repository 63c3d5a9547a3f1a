// Succeeds if the plug-in opens and offers nothing.
#include <cstdlib>
#include <string>

extern "C" int
LoadPlugin(const char * path);

int
main()
{
  const char * folder = std::getenv("ITK_AUTOLOAD_PATH");
  return folder == nullptr ? 1 : LoadPlugin((std::string(folder) + "/libCudaFiltersPlugin.so").c_str());
}
