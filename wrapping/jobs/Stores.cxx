#include "wrapping/jobs/Stores.h"

#include "cuda/runtime/System.h"
#include "wrapping/jobs/Installation.h"

#include <sstream>

namespace cudafilters::jobs
{
namespace
{
namespace fs = std::filesystem;

/** A word for each setting, as `name=text`. Then one for each step, and `kind:name=text` for each of its options. */
std::vector<std::string>
ToWords(const Request & request, const std::string & prefix)
{
  const auto textOf = [](const auto & value) {
    std::ostringstream text;
    if (value)
    {
      text << *value;
    }
    return text.str();
  };
  const char *             unevenSlices[]{ "", "interpolate", "stack" };
  std::vector<std::string> words{ "input=" + request.input.string(),
                                  "output=" + request.output.string(),
                                  "prefix=" + prefix,
                                  "series=" + request.series,
                                  "uneven_slices=" + std::string(unevenSlices[static_cast<int>(request.unevenSlices)]),
                                  "channel=" + textOf(request.picks.channel),
                                  "time=" + textOf(request.picks.time),
                                  "voxel_size=" + request.voxelSize.spelling,
                                  "compress=" + textOf(request.writing.compress),
                                  "scheduler=" + request.scheduler,
                                  "memory_limit=" + textOf(request.hostMemoryLimit),
                                  "device=" + textOf(request.device),
                                  "keep_alpha=" + std::string(request.keepAlpha ? "1" : ""),
                                  "takes_labels=" + std::string(request.TakesLabels() ? "1" : ""),
                                  "quiet=" + std::string(request.quiet ? "1" : "") };
  for (const Call & call : request.calls)
  {
    words.push_back("step=" + std::string(call.GetFilter().command));
    for (const Parameter & parameter : call.GetFilter().parameters)
    {
      const std::string kind = parameter.Takes<Transforms>() ? "transforms:"
                               : parameter.NamesFile()       ? "file:"
                               : parameter.Takes<bool>()     ? "flag:"
                               : parameter.Takes<Lengths>()  ? "lengths:"
                               : parameter.Takes<Seeds>()    ? "seeds:"
                                                             : "value:";
      if (const std::string & text = call.ArgumentOf(parameter).spelling;
          !parameter.help.empty() && !text.empty() && text != parameter.defaultText)
      {
        words.push_back(std::string(kind).append(parameter.name).append("=").append(text));
      }
    }
  }
  return words;
}
} // namespace

bool
IsStore(const fs::path & path)
{
  const auto has = [&](const char * name) {
    std::error_code missing;
    return !path.empty() && fs::exists(path / name, missing);
  };
  return ExtensionOf(path.has_filename() ? path : path.parent_path()) == ".zarr" || has("zarr.json") ||
         has(".zgroup") || has(".zarray");
}

bool
NeedsPython(const Request & request)
{
  const auto readsStore = [](const Call & call) {
    const std::vector<Parameter> & parameters = call.GetFilter().parameters;
    return std::any_of(parameters.begin(), parameters.end(), [&](const Parameter & each) {
      return each.NamesFile() && IsStore(call.ArgumentOf(each).spelling);
    });
  };
  return IsStore(request.input) || IsStore(request.output) ||
         std::any_of(request.calls.begin(), request.calls.end(), readsStore);
}

bool
RunInPython(const Request & request, const std::string & prefix, const std::vector<std::string> & settings)
{
  if (request.verify || !request.preview.empty() || request.writing.isDicomSeries)
  {
    throw std::invalid_argument(std::string(request.verify            ? "--verify"
                                            : request.preview.empty() ? "--dicom-series"
                                                                      : "--preview") +
                                " does not take a Zarr store; crop a part of it into a .tif, and try that");
  }
  const fs::path script = FindInPythonPackage("_stores/start.py");
  if (script.empty())
  {
    throw std::runtime_error("a Zarr store needs the Python package, which this installation lacks");
  }

  std::vector<std::string> words = ToWords(request, prefix);
  words.insert(words.begin(), settings.begin(), settings.end());
  words.insert(words.begin(), { FindPython().string(), script.string() });
  std::vector<char *> command;
  std::transform(
    words.begin(), words.end(), std::back_inserter(command), [](std::string & word) { return word.data(); });
  command.push_back(nullptr);
  const int status = RunProgram(command.data(), {});
  if (status > 128) // A signal ends the whole batch.
  {
    std::exit(status);
  }
  return status == 0;
}
} // namespace cudafilters::jobs
