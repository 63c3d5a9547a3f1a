#include "cuda/runtime/System.h"
#include "wrapping/catalog/Profile.h"
#include "wrapping/cli/Commands.h"
#include "wrapping/files/TemporaryFolder.h"
#include "wrapping/jobs/Installation.h"

#include <chrono>
#include <fstream>
#include <iostream>

#include <set>
#include <utility>

namespace cudafilters::cli
{
namespace
{
namespace fs = std::filesystem;

/** A private file, to which the plug-in, the accelerator and every filter run add a line. */
class Tally
{
public:
  fs::path
  Path(const char * name = "tally") const
  {
    return m_Folder.Path() / name;
  }

  std::string
  Summarize() const
  {
    const std::string     onCpu = " ran on cpu (";
    std::size_t           gpuRuns = 0;
    std::size_t           cpuRuns = 0;
    std::set<std::string> reasons;
    std::set<std::string> refusals;
    bool                  loaded = false;
    std::ifstream         file(Path());
    for (std::string line; std::getline(file, line);)
    {
      if (const std::size_t at = line.find(onCpu); at != std::string::npos)
      {
        ++cpuRuns;
        reasons.insert(line.substr(at + onCpu.size(), line.size() - at - onCpu.size() - 1));
      }
      else if (line.find(" ran on gpu (") != std::string::npos)
      {
        ++gpuRuns;
      }
      else if (line == "plug-in loaded" || line == "accelerator loaded")
      {
        loaded = true;
      }
      else
      {
        refusals.insert("the " + line);
      }
    }

    std::string summary = std::to_string(gpuRuns) + (gpuRuns == 1 ? " filter" : " filters") + " ran on the GPU";
    summary += cpuRuns > 0 ? " and " + std::to_string(cpuRuns) + " on the CPU" : "";
    if (!loaded)
    {
      reasons.merge(refusals);
    }
    if (gpuRuns == 0 && reasons.empty())
    {
      reasons.insert(
        loaded ? "the program ran no filter that we have for its image types"
        : FindLibrary("cudafilters-plugin").empty()
          ? "the program imported no library that the accelerator serves, and this installation has no plug-in for "
            "others"
          : "the program never loaded the plug-in or the accelerator; it may use no ITK, or one without plug-ins");
    }
    const char * separator = ": ";
    for (const std::string & reason : reasons)
    {
      summary += std::exchange(separator, "; ") + reason;
    }
    return summary;
  }

private:
  TemporaryFolder m_Folder;
};

/** For a variable that holds a list. */
std::string
Prepended(const fs::path & item, const char * variable)
{
  const char * others = std::getenv(variable);
  return item.string() + (others != nullptr && *others != 0 ? std::string(":") + others : "");
}
} // namespace

int
Exec(char ** command, bool profiles)
{
  GetDefaultDeviceMode(); // A malformed variable should fail here, not inside the program.
  GetMemoryLimit();

  // A Python program gets both, and the accelerator leaves a library alone that has loaded the plug-in.
  const Tally                        tally;
  std::map<std::string, std::string> variables{ { TallyVariable, tally.Path().string() } };
  for (const auto & [name, folder] : { std::pair("ITK_AUTOLOAD_PATH", FindLibrary("cudafilters-plugin")),
                                       std::pair("PYTHONPATH", FindInPythonPackage("accel/_startup")) })
  {
    if (!folder.empty())
    {
      variables[name] = Prepended(folder, name);
    }
  }
  if (variables.size() == 1)
  {
    throw std::runtime_error("exec: this build lacks the plug-in, which belongs in lib/cudafilters-plugin");
  }

  // With the filters gone, programs spend much of their time on the page faults of new images. The user's own setting
  // comes last, and wins.
  const char * tunables = std::getenv("GLIBC_TUNABLES");
  variables["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1" + (tunables != nullptr ? std::string(":") + tunables : "");
  if (profiles)
  {
    variables[catalog::ProfileVariable] = tally.Path("profile").string();
    std::ofstream(tally.Path("profile")).flush();
    if (const fs::path profiler = FindLibrary("libCudaFiltersProfiler.so"); !profiler.empty())
    {
      fs::create_symlink(profiler, tally.Path("profiler.so")); // The loader would split a path at its spaces.
      variables["LD_PRELOAD"] = Prepended(tally.Path("profiler.so"), "LD_PRELOAD");
    }
  }
  const auto began = std::chrono::steady_clock::now();
  const int  status = RunProgram(command, variables);
  if (profiles)
  {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - began;
    std::cerr << catalog::FormatProfile(tally.Path("profile"), "The program", time.count());
  }
  std::cerr << "cudafilters: " << tally.Summarize() << '\n';
  return status;
}
} // namespace cudafilters::cli
