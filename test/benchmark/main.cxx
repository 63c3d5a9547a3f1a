// Checks workloads against ITK, times them, and writes one line of tab-separated values for each.
#include "cuda/executor/KernelTimes.h"
#include "cuda/runtime/System.h"
#include "test/benchmark/Workload.h"

#include <CLI/CLI.hpp>
#include <chrono>
#include <iomanip>

namespace cudafilters::benchmark
{
namespace
{
struct Options
{
  std::vector<std::string> workloads = WorkloadsOfRecord();
  std::string              image;
  int                      runs = 15;
  bool                     skipItk = false;
  bool                     skipFirstCall = false;
  bool                     firstCallOnly = false;
  bool                     profile = false;
  bool                     abort = false;
};

template <typename TWork>
double
Milliseconds(TWork work)
{
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double
MedianOf(std::vector<double> times)
{
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

Pipeline
MakePipeline(const Workload & workload)
{
  return { workload.steps, workload.input, workload.steps.size() > 1 ? Classes::Chain : Classes::Cuda };
}

Graph
GraphOf(const Workload & workload)
{
  Recipe recipe({ workload.input });
  for (const Call & call : workload.steps)
  {
    recipe.SetResult(recipe.Append(call, { recipe.Result() }));
  }
  return MakeGraph(recipe);
}

/** From New() to valid host pixels. */
double
TimeUpdate(const Workload & workload)
{
  std::optional<Pipeline> pipeline;
  return Milliseconds([&] { pipeline.emplace(MakePipeline(workload)).Update(); });
}

/** In a new process, which pays for starting CUDA and filling the pools. */
std::string
TimeFirstCall(const std::string & program, const std::string & name)
{
  const std::unique_ptr<FILE, int (*)(FILE *)> child(
    popen(("'" + program + "' --first-call-only " + name).c_str(), "r"), pclose);
  std::array<char, 32> text{};
  if (!child || std::fgets(text.data(), text.size(), child.get()) == nullptr)
  {
    throw std::runtime_error("the process for the first call failed");
  }
  return text.data();
}

AnyImage
Cropped(const AnyImage & image, const Region & region)
{
  AnyImage part = AnyImage{ image.format, image.dimension, region }.Allocated();
  CopyOnHost(image.GetView(), part.GetView());
  return part;
}

void
Demand(const AnyImage & actual, const AnyImage & expected, const std::string & what)
{
  if (const std::int64_t count = CountDifferences(actual, expected); count > 0)
  {
    throw std::runtime_error(std::to_string(count) + " pixels differ " + what);
  }
}

/** Compares two corners and the middle, each as large as ITK can do in a moment. */
void
CheckCrops(const Workload & workload, const Graph & graph, const AnyImage & result)
{
  const Region & whole = result.region;
  const Extent   size = whole.Size();
  Extent         crop = Min(size, result.dimension == 2 ? Extent{ 280, 140, 1 } : Extent{ 140, 24, 12 });
  const auto     needed = [&](const Region & part) { return graph.NeededRegions({ part }).front(); };
  if (needed({ {}, crop }) == whole)
  {
    crop = size;
  }

  for (const Index & begin : { Index{}, DivideUp(size - crop, { 2, 2, 2 }), size - crop })
  {
    const Region   part{ begin, begin + crop };
    const AnyImage input = Cropped(workload.input, needed(part).Padded({ 2, 2, 2 }).CroppedTo(whole));
    Steps          steps = workload.steps;
    for (Call & step : steps)
    {
      step.Offer(key::Algorithm, itk::MathematicalMorphologyEnums::Algorithm::HISTO);
    }
    const Pipeline reference(steps, input, Classes::Itk);
    Demand(Cropped(result, part), Cropped(reference.Update(part), part), "from ITK's");
    if (crop == size)
    {
      break;
    }
  }
}

void
Measure(const std::string & name, const Options & options, const std::string & program)
{
  const Workload   workload(name, options.image);
  const AnyImage & input = workload.input;
  const Pipeline   pipeline = MakePipeline(workload);
  const Graph      graph = GraphOf(workload);
  const AnyImage   resident = input.WithType(graph[graph.Results().front()].step->format.type).Allocated();
  const auto       timeKernels = [&] {
    return MedianOf(TimeKernels(graph, { input.GetView() }, { resident.GetView() }, options.runs));
  };
  if (options.profile)
  {
    std::cout << name << '\t' << timeKernels() << "\t-\t-\t-\tunchecked\n";
    return;
  }
  const AnyImage result = pipeline.Update();

  std::optional<double> itkTime;
  if (options.skipItk)
  {
    CheckCrops(workload, graph, result);
  }
  else
  {
    const Pipeline reference(workload.steps, input, Classes::Itk);
    AnyImage       expected;
    itkTime = Milliseconds([&] { expected = reference.Update(); });
    Demand(result, expected, "from ITK's");
  }

  const double kernelTime = timeKernels();
  Demand(resident, result, "when the image stays on the device");
  std::vector<double> updateTimes(options.runs);
  std::generate(updateTimes.begin(), updateTimes.end(), [&] { return TimeUpdate(workload); });

  std::cout << name << '\t' << kernelTime << '\t' << MedianOf(updateTimes) << '\t'
            << (options.skipFirstCall ? "-" : TimeFirstCall(program, name)) << '\t';
  itkTime ? std::cout << *itkTime : std::cout << '-';
  std::cout << '\t' << pipeline.LastCuda().GetLastRun().detail << '\n' << std::flush;
}

/** An abort is heard at the next report of progress, and then takes some time to end the run. */
void
MeasureAbort(const std::string & name, const Options & options)
{
  using Clock = std::chrono::steady_clock;
  using Time = std::chrono::duration<double, std::milli>;

  const Workload          workload(name, options.image);
  const Pipeline          pipeline = MakePipeline(workload);
  itk::ProcessObject &    filter = pipeline.Last();
  const Clock::time_point start = Clock::now();
  Clock::time_point       reported = start;
  std::vector<Time>       silences;
  filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject &) {
    silences.emplace_back(Clock::now() - reported);
    reported = Clock::now();
    filter.SetAbortGenerateData(silences.size() > 2 &&
                                (filter.GetProgress() > 0.5 || reported - start > std::chrono::seconds(2)));
  });
  try
  {
    pipeline.Update();
  }
  catch (const itk::ProcessAborted &) // NOLINT(bugprone-empty-catch): as asked for.
  {}
  const Time toEnd = Clock::now() - reported;
  std::cout << name << '\t' << silences.front().count() << '\t'
            << std::max_element(silences.begin(), silences.end())->count() << '\t' << toEnd.count() << '\n'
            << std::flush;
}

int
Main(int argc, char ** argv)
{
  Options  options;
  CLI::App app("Checks workloads against ITK, and times them in milliseconds.");
  app.add_option("WORKLOADS", options.workloads, "Such as 2d-median-r2-u8; the default is the workloads of record");
  app.add_option("--image", options.image, "Repeat this image instead of the synthetic pattern");
  app.add_option("--runs", options.runs, "Of which the median counts")
    ->check(CLI::PositiveNumber)
    ->capture_default_str();
  app.add_flag("--skip-itk", options.skipItk, "Do not time ITK, and check only crops against it");
  app.add_flag("--skip-first-call", options.skipFirstCall, "Do not start a process for each workload");
  app.add_flag("--profile", options.profile, "For a profiler: run only the kernels on the whole image, unchecked");
  app.add_flag("--abort", options.abort, "Abort each workload, and time the gaps between reports of progress instead");
  app.add_flag("--first-call-only", options.firstCallOnly)->group("");
  CLI11_PARSE(app, argc, argv);

  SetDefaultDeviceMode(DeviceMode::Gpu);
  std::cout << std::setprecision(5);
  if (options.firstCallOnly)
  {
    std::cout << TimeUpdate(Workload(options.workloads.front(), ""));
    return 0;
  }
  if (!GetDeviceInfo().problem.empty())
  {
    throw std::runtime_error(GetDeviceInfo().problem);
  }
  std::cerr << "On " << GetDeviceInfo().name << '\n';
  std::cout << (options.abort ? "workload\tfirst_gap_ms\tlongest_gap_ms\tabort_ms\n"
                              : "workload\tkernel_ms\tupdate_ms\tfirst_call_ms\titk_ms\talgorithm\n");
  int status = 0;
  for (const std::string & name : options.workloads)
  {
    try
    {
      options.abort ? MeasureAbort(name, options) : Measure(name, options, ProgramPath().string());
    }
    catch (const std::exception & error)
    {
      std::cerr << name << ": " << error.what() << '\n';
      status = 1;
    }
  }
  return status;
}
} // namespace
} // namespace cudafilters::benchmark

int
main(int argc, char ** argv)
try
{
  return cudafilters::benchmark::Main(argc, argv);
}
catch (const std::exception & error)
{
  std::cerr << "cudafilters-benchmark: " << error.what() << '\n';
  return 1;
}
