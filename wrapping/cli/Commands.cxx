#include "wrapping/cli/Commands.h"

#include "cuda/runtime/Device.h"
#include "cuda/runtime/System.h"
#include "itkVersion.h"
#include "itksys/SystemTools.hxx"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/jobs/FilterFiles.h"
#include "wrapping/jobs/Stores.h"
#include "wrapping/jobs/Viewer.h"

#include <iostream>

namespace cudafilters::cli
{
namespace
{
std::string
CudaVersion(int number)
{
  return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

/** At a terminal, a forgotten output turns the last input into one. Throws unless the user agrees. */
void
AskBeforeReplacing(const std::vector<Request> & requests)
{
  std::vector<std::string> names;
  for (const Request & request : requests)
  {
    for (const Path & file : { request.output, request.preview })
    {
      if (std::error_code missing; !request.force && (is_regular_file(file, missing) || IsStore(file)) &&
                                   exists(file, missing) && !is_empty(file, missing))
      {
        names.push_back("'" + file.string() + "'");
      }
    }
  }
  if (names.empty() || !IsStandardInputATerminal())
  {
    return;
  }

  const std::string others =
    names.size() == 2 ? " and " + names.back() : " and " + std::to_string(names.size() - 1) + " other files";
  Print(std::cerr, "cudafilters: replace " + names.front() + (names.size() > 1 ? others : "") + "? [y/N] ");
  std::string answer;
  std::getline(std::cin, answer);
  answer = itksys::SystemTools::LowerCase(std::string(Trimmed(answer)));
  if (answer != "y" && answer != "yes")
  {
    throw std::runtime_error("nothing was written; name another output, or give --force");
  }
}

void
Report(const Request & request, const Totals & totals, const std::string & prefix)
{
  for (const std::string & warning : totals.warnings)
  {
    PrintWarning(prefix + warning);
  }
  for (const std::string & measure : totals.measures)
  {
    Print(std::cout, prefix + measure + '\n');
  }
  if (!request.quiet || request.verify)
  {
    Print(std::cout, prefix + DescribeRun(request, totals) + '\n');
  }
  if (request.verify)
  {
    Print(std::cout,
          prefix + "ITK took " + ToText(totals.itkTime) + "; " + std::to_string(totals.differences) +
            " differing pixels\n");
  }
}
} // namespace

ExitStatus
PrintInfo()
{
  CheckEnvironment();
  const DeviceMode   mode = GetDefaultDeviceMode();
  const std::size_t  limit = GetMemoryLimit();
  const DeviceInfo & device = GetDeviceInfo();
  std::cout << "cudafilters:  " << CUDAFILTERS_VERSION << ", built with ITK " << itk::Version::GetITKVersion()
            << " and CUDA " << CudaVersion(device.runtimeVersion) << " for architectures " << CUDAFILTERS_ARCHITECTURES
            << '\n'
            << "device mode:  " << mode << '\n'
            << "memory limit: " << (limit == 0 ? "none" : std::to_string(limit) + " bytes") << '\n';
  if (!device.problem.empty())
  {
    std::cout << "device:       none (" << device.problem << "); filters run on the CPU\n";
    return Failure;
  }
  std::cout << "device:       " << device.name << " (card " << device.card << ")" << ", compute capability "
            << device.computeCapability / 10 << '.' << device.computeCapability % 10 << ", "
            << (device.memoryBytes >> 20) << " MiB\n"
            << "driver:       CUDA " << CudaVersion(device.driverVersion) << '\n';
  return Success;
}

ExitStatus
RunFilters(const std::vector<Request> & requests)
{
  CheckEnvironment();
  AskBeforeReplacing(requests);
  const auto prefixOf = [&](const Request & request) {
    return requests.size() > 1 ? request.input.string() + ": " : "";
  };

  std::size_t          failures = 0;
  std::vector<Request> files;
  for (const Request & request : requests)
  {
    if (!request.scheduler.empty() && !IsStore(request.input))
    {
      throw std::invalid_argument("--scheduler is for Zarr stores, and '" + request.input.string() + "' is none");
    }
    if (!NeedsPython(request))
    {
      files.push_back(request);
    }
    else if (!RunInPython(request, prefixOf(request)))
    {
      ++failures;
    }
  }

  TemporaryFolder::RemoveAllOnInterruption();
  bool differ = false;
  FilterFiles(files, [&](const Request & request, std::future<Totals> outcome) {
    const std::string prefix = prefixOf(request);
    try
    {
      const Totals totals = outcome.get();
      Report(request, totals, prefix);
      differ = differ || totals.differences != 0;
    }
    catch (const std::exception & error)
    {
      const std::string message = OneLine(error);
      PrintError(std::runtime_error(message.rfind("cannot read", 0) == 0 ? message : prefix + message));
      ++failures;
    }
  });
  if (failures > 0 && requests.size() > 1)
  {
    std::cout << failures << " of " << requests.size() << " inputs failed\n";
  }
  return failures > 0 ? Failure : differ ? PixelsDiffer : Success;
}

ExitStatus
RunTable(const TableRequest & request)
{
  CheckEnvironment();
  AskBeforeReplacing({ request });
  const std::string extension = ExtensionOf(request.output);
  if (!request.output.empty() && extension != ".csv" && extension != ".json")
  {
    throw std::invalid_argument("--output " + request.output.string() + ": expected a name that ends in .csv or .json");
  }
  const std::string name = request.compares ? "compare" : "measure";
  if (IsStore(request.input) || IsStore(request.second))
  {
    std::string labels;
    std::for_each(
      request.labels.begin(), request.labels.end(), [&](Number label) { labels += std::to_string(label) + ' '; });
    return RunInPython(request, "", { "table=" + name, "second=" + request.second.string(), "labels=" + labels })
             ? Success
             : Failure;
  }

  TemporaryFolder::RemoveAllOnInterruption();
  const Totals totals = WriteTable(request);
  std::for_each(totals.warnings.begin(), totals.warnings.end(), PrintWarning);
  if (!request.quiet && !request.output.empty())
  {
    std::cout << name << " ran on " << totals.lastRun << " in " << ToText(totals.time) << '\n';
  }
  return Success;
}

ExitStatus
RunRegistration(const RegistrationRequest & request)
{
  CheckEnvironment();
  if (NeedsPython(request) || IsStore(request.fixed) || IsStore(request.field))
  {
    throw std::invalid_argument("register needs whole images, and takes no Zarr store; convert it first");
  }
  Request outputs = request;
  outputs.preview = request.field;
  AskBeforeReplacing({ outputs });
  TemporaryFolder::RemoveAllOnInterruption();
  Report(request, RegisterFiles(request), "");
  return Success;
}

ExitStatus
RunViewer(const Request & request)
{
  CheckEnvironment();
  if (NeedsPython(request))
  {
    throw std::invalid_argument("view does not take a Zarr store; crop a part of it into a .tif, and view that");
  }
  AskBeforeReplacing({ request });
  TemporaryFolder::RemoveAllOnInterruption();
  const Viewer & viewer = LoadViewer("view");
  if (!request.output.empty())
  {
    const ImageWriter probe(request.output);
  }
  const std::future<void> started = StartDevice(request);
  const ImageReader       reader = OpenInput(request);
  const ImageFile         image = [&] {
    const QuietLibraries quiet;
    return reader.Read();
  }();
  std::for_each(reader.Warnings().begin(), reader.Warnings().end(), PrintWarning);
  started.wait();
  viewer.Show(request, image);
  return Success;
}
} // namespace cudafilters::cli
