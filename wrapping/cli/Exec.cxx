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

/** A private file, to which the plug-in and every filter run add a line. */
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
      else if (line == "plug-in loaded")
      {
        loaded = true;
      }
      else
      {
        reasons.insert("the " + line);
      }
    }

    std::string summary = std::to_string(gpuRuns) + (gpuRuns == 1 ? " filter" : " filters") + " ran on the GPU";
    summary += cpuRuns > 0 ? " and " + std::to_string(cpuRuns) + " on the CPU" : "";
    if (gpuRuns == 0 && reasons.empty())
    {
      reasons.insert(loaded
                       ? "the program ran no filter that the plug-in has for its image types"
                       : "the program never loaded the plug-in; it may use no ITK, or one without plug-ins such as "
                         "pip's itk, whose users can import cudafilters");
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

  const char *      others = std::getenv("ITK_AUTOLOAD_PATH");
  const std::string plugin = FindLibrary("cudafilters-plugin", "exec: this build lacks the plug-in").string();
  const Tally       tally;
  const int         status =
    RunProgram(command,
               { { "ITK_AUTOLOAD_PATH", others != nullptr && *others != 0 ? plugin + ':' + others : plugin },
                 { TallyVariable, tally.Path().string() } });
  std::cerr << "cudafilters: " << tally.Summarize() << '\n';
  return status;
}
} // namespace cudafilters::cli
