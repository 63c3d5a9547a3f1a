#include "wrapping/jobs/Batch.h"

#include "wrapping/files/Errors.h"

#include <map>

namespace cudafilters::jobs
{
namespace fs = std::filesystem;

fs::path
OutputNameFor(const fs::path & input, const std::string & extension)
{
  const fs::path    whole = fs::absolute(input).lexically_normal();
  const std::string name = (whole.has_filename() ? whole : whole.parent_path()).filename().string();
  const std::string own = fs::is_directory(input) ? "" : ExtensionOf(input);
  const std::string stem = name.substr(0, name.size() - own.size());
  if (!extension.empty())
  {
    return stem + (extension.front() == '.' ? "" : ".") + extension;
  }
  return own.empty() || own == ".dcm" ? stem + ".nrrd" : name;
}

std::vector<Request>
PairFiles(Request request, const std::vector<fs::path> & inputs, const fs::path & output, const std::string & extension)
{
  if (request.writing.isDicomSeries && inputs.size() == 1)
  {
    request.input = inputs.front();
    request.output = output.has_filename() ? output : output.parent_path();
    return { request };
  }
  if (output.has_filename() && !fs::is_directory(output))
  {
    if (inputs.size() > 1 || !extension.empty())
    {
      throw std::invalid_argument(std::string(inputs.size() > 1 ? "several inputs need" : "--extension needs") +
                                  " a folder to write to, and '" + output.string() +
                                  "' is none; end it with / to make it");
    }
    request.input = inputs.front();
    request.output = output;
    return { request };
  }

  std::vector<Request>         requests;
  std::map<fs::path, fs::path> sources;
  for (const fs::path & input : inputs)
  {
    request.input = input;
    request.output = output / OutputNameFor(input, extension);
    if (request.writing.isDicomSeries)
    {
      request.output.replace_extension();
    }
    if (const auto [other, isNew] = sources.emplace(request.output, input); !isNew)
    {
      throw std::invalid_argument("'" + other->second.string() + "' and '" + input.string() +
                                  "' would both be written to '" + request.output.string() + "'");
    }
    if (std::error_code missing; fs::equivalent(input, request.output, missing))
    {
      throw std::invalid_argument("'" + input.string() + "' would be replaced by its result; choose another folder");
    }
    requests.push_back(request);
  }
  AboutFile("make", output, [&] { fs::create_directories(output); });
  return requests;
}
} // namespace cudafilters::jobs
