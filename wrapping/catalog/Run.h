#ifndef cudafilters_Run_h
#define cudafilters_Run_h

#include "detail/itkCudaWork.h"
#include "wrapping/catalog/Filter.h"

/** Runs recipes. Their inputs here are the images that they were made for, with pixels. */
namespace cudafilters::catalog
{
/** Gets the share of the work that is done. Returning false aborts with itk::ProcessAborted. */
using Progress = std::function<bool(double)>;

/** The same as the executor takes it, which throws to abort. It refers to `progress`. */
std::function<void(double)>
Aborting(const Progress & progress);

struct RunOptions
{
  std::optional<DeviceMode> mode{};
  Progress                  progress = [](double) { return true; };

  /** Where the result's pixels go. Without it they get new memory. */
  Block output{};

  /** Receives each measure that is shown to users, such as Otsu's threshold. Only for an image of one channel. */
  std::function<void(std::string_view name, Number value)> onMeasure = [](std::string_view, Number) {};
};

struct Outcome
{
  AnyImage  image;
  RunReport report;
  /** The getters' values of all filters. Where names are equal, the last filter's value counts. */
  Measures measures{};
};

/** Runs on the GPU with one upload and one download, or else call by call with ITK's code. */
Outcome
Run(const Recipe & recipe, const Images & inputs, const RunOptions & options = {});

/** For a host that has a CPU path of its own: where Run would take the CPU, or would correct ITK's pixels, this only
 * says why. `allocate` gives the memory for the result's pixels, once the GPU is chosen. */
Outcome
TryOnGpu(const Recipe &                 recipe,
         const Images &                 inputs,
         const std::string &            className,
         const std::function<Block()> & allocate,
         const Progress &               progress);

/** The reference: ITK's own classes, with algorithms that are reliable on these images. */
AnyImage
RunWithItk(const Recipe & recipe, const Images & inputs);

/** What the GPU would run. Throws GpuUnavailable if it cannot. */
Graph
MakeGraph(const Recipe & recipe);

/** How far from an output pixel the steps read any input; -1 where they need the whole axis. */
Extent
ReachOf(const Recipe & recipe);

/** What to call the first filter that needs the whole image. Empty if there is none. */
std::string_view
GlobalFilterOf(const Recipe & recipe);

/** The class name under which the log lists the recipe. */
std::string
ClassNameOf(const Recipe & recipe);
} // namespace cudafilters::catalog

#endif
