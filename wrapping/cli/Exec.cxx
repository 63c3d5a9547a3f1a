#include "cuda/runtime/System.h"
#include "wrapping/cli/Commands.h"
#include "wrapping/files/TemporaryFolder.h"
#include "wrapping/jobs/Installation.h"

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
  Path() const
  {
    return m_Folder.Path() / "tally";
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
          ? "the program imported neither SimpleITK nor itk, and this installation has no plug-in for others"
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
} // namespace

int
Exec(char ** command)
{
  GetDefaultDeviceMode(); // A malformed variable should fail here, not inside the program.
  GetMemoryLimit();

  // A Python program gets both, and the accelerator leaves a library alone that has loaded the plug-in.
  const Tally                        tally;
  std::map<std::string, std::string> variables{ { TallyVariable, tally.Path().string() } };
  for (const auto & [name, folder] : { std::pair("ITK_AUTOLOAD_PATH", FindLibrary("cudafilters-plugin")),
                                       std::pair("PYTHONPATH", FindInPythonPackage("accel/_startup")) })
  {
    const char * others = std::getenv(name);
    if (!folder.empty())
    {
      variables[name] = folder.string() + (others != nullptr && *others != 0 ? std::string(":") + others : "");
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
  const int status = RunProgram(command, variables);
  std::cerr << "cudafilters: " << tally.Summarize() << '\n';
  return status;
}
} // namespace cudafilters::cli
