#include "wrapping/jobs/Batch.h"

#include "wrapping/files/Errors.h"
#include "wrapping/jobs/Stores.h"

#include <map>
#include <regex>
#include <set>

namespace cudafilters::jobs
{
namespace fs = std::filesystem;

namespace
{
/** A folder's path may end in a slash. */
fs::path
WithoutLastSlash(const fs::path & path)
{
  return path.has_filename() ? path : path.parent_path();
}

fs::path
Canonical(const fs::path & path)
{
  return WithoutLastSlash(fs::weakly_canonical(fs::absolute(path)));
}

/** The name of an input in two parts. A folder of DICOM files has no extension. */
std::pair<std::string, std::string>
StemAndExtensionOf(const fs::path & input)
{
  const fs::path    whole = WithoutLastSlash(fs::absolute(input).lexically_normal());
  const std::string name = whole.filename().string();
  std::size_t       length = fs::is_directory(input) && !IsStore(whole) ? 0 : ExtensionOf(whole).size();
  length += ExtensionOf(name.substr(0, name.size() - length)) == ".ome" && length > 0 ? 4 : 0;
  return { name.substr(0, name.size() - length), name.substr(name.size() - length) };
}

std::string
FillIn(const std::string & text, const fs::path & input)
{
  if (!IsTemplate(text))
  {
    return text;
  }
  const fs::path                           folder = WithoutLastSlash(input).parent_path();
  const std::string                        stem = StemAndExtensionOf(input).first;
  const std::map<std::string, std::string> fields{
    { "{folder}", folder.empty() ? "." : folder.string() },
    { "{parent}", WithoutLastSlash(fs::absolute(input).lexically_normal()).parent_path().filename().string() },
    { "{name}", stem },
    { "{extension}", OutputNameFor(input).string().substr(stem.size()) }
  };

  static const std::regex anyField(R"(\{\w+\})");
  std::string             filled;
  std::string             rest = text;
  for (std::smatch match; std::regex_search(rest, match, anyField); rest = match.suffix())
  {
    if (fields.count(match.str()) == 0)
    {
      throw std::invalid_argument("'" + text + "': a template takes {folder}, {parent}, {name} and {extension}, not " +
                                  match.str());
    }
    filled += match.prefix().str() + fields.at(match.str());
  }
  return filled + rest;
}

Request
ForInput(Request request, const fs::path & input, const fs::path & output)
{
  request.input = input;
  request.output = request.writing.isDicomSeries || IsStore(output) ? WithoutLastSlash(output) : output;
  request.preview = FillIn(request.preview.string(), input);
  for (Call & call : request.calls)
  {
    for (const Parameter & parameter : call.GetFilter().parameters)
    {
      if (const Argument & argument = call.ArgumentOf(parameter); parameter.NamesFile())
      {
        call.SetArgument(parameter, { argument.value, FillIn(argument.spelling, input) });
      }
    }
  }
  return request;
}

/** Refuses results that would replace inputs or each other. */
void
CheckOutputs(const std::vector<Request> & requests)
{
  std::map<fs::path, fs::path> inputs;
  std::map<fs::path, fs::path> sources;
  for (const Request & request : requests)
  {
    inputs.emplace(Canonical(request.input), request.input);
  }
  for (const Request & request : requests)
  {
    for (const fs::path & output : { request.output, request.preview })
    {
      if (output.empty())
      {
        continue;
      }
      if (const auto [other, isNew] = sources.emplace(Canonical(output), request.input); !isNew)
      {
        throw std::invalid_argument("'" + other->second.string() + "' and '" + request.input.string() +
                                    "' would both be written to '" + output.string() +
                                    "'; name the output with a template, such as '{folder}/{name}_filtered.nii.gz'");
      }
      if (std::error_code missing; fs::equivalent(request.input, output, missing))
      {
        throw std::invalid_argument("'" + request.input.string() +
                                    "' would be replaced by its result; choose another folder");
      }
      if (inputs.count(Canonical(output)) > 0)
      {
        throw std::invalid_argument("'" + output.string() + "' is an input, and would be replaced by the result of '" +
                                    request.input.string() + "'; to resume a run, give --skip-existing");
      }
    }
  }
}

template <typename TPredicate>
void
EraseIf(std::vector<Request> & requests, TPredicate predicate)
{
  requests.erase(std::remove_if(requests.begin(), requests.end(), predicate), requests.end());
}

/** A pattern of inputs may also match the results of the run that is resumed. */
void
DropEarlierResults(std::vector<Request> & requests)
{
  std::set<fs::path> results;
  for (const Request & request : requests)
  {
    if (Canonical(request.output) != Canonical(request.input))
    {
      results.insert(Canonical(request.output));
    }
  }
  EraseIf(requests, [&](const Request & request) { return results.count(Canonical(request.input)) > 0; });
}

bool
IsFinished(const Request & request)
{
  std::error_code missing;
  return fs::exists(request.output, missing) && !fs::is_empty(request.output, missing);
}
} // namespace

bool
IsTemplate(const fs::path & name)
{
  static const std::regex field(R"(\{(folder|parent|name|extension)\})");
  return std::regex_search(name.string(), field);
}

fs::path
OutputNameFor(const fs::path & input, const std::string & extension)
{
  const auto [stem, own] = StemAndExtensionOf(input);
  if (!extension.empty())
  {
    const bool keepsOme =
      own.size() > ExtensionOf(WithoutLastSlash(input)).size() && extension.find("ome.") == std::string::npos;
    return stem + (keepsOme ? own.substr(0, 4) : "") + (extension.front() == '.' ? "" : ".") + extension;
  }
  return stem + (own.empty() || ExtensionOf(input) == ".dcm" ? ".nrrd" : own);
}

std::vector<Request>
PairFiles(const Request &               request,
          const std::vector<fs::path> & inputs,
          const fs::path &              output,
          const std::string &           extension,
          bool                          skipsExisting)
{
  const bool namesFolder = (!output.has_filename() || fs::is_directory(output)) && !IsStore(output);
  const bool isOneFile = !IsTemplate(output) && (request.writing.isDicomSeries ? inputs.size() == 1 : !namesFolder);
  if ((isOneFile && inputs.size() > 1) || (!namesFolder && !extension.empty()))
  {
    throw std::invalid_argument(std::string(extension.empty() ? "several inputs need" : "--extension needs") +
                                " a folder to write to, and '" + output.string() +
                                "' is none; end it with / to make it");
  }

  std::vector<Request> requests;
  for (const fs::path & input : inputs)
  {
    fs::path name = FillIn(output.string(), input);
    if (!isOneFile && (namesFolder || !IsTemplate(output)))
    {
      name /= OutputNameFor(input, extension);
      name = request.writing.isDicomSeries ? name.replace_extension() : name;
    }
    requests.push_back(ForInput(request, input, name));
  }
  if (skipsExisting)
  {
    DropEarlierResults(requests);
  }
  if (!isOneFile)
  {
    CheckOutputs(requests);
  }
  if (skipsExisting)
  {
    EraseIf(requests, IsFinished);
  }
  for (const Request & each : isOneFile ? std::vector<Request>() : requests)
  {
    for (const fs::path & folder :
         { each.output.parent_path(), IsTemplate(request.preview) ? each.preview.parent_path() : "" })
    {
      AboutFile("make", folder, [&] { return folder.empty() || fs::create_directories(folder); });
    }
  }
  return requests;
}
} // namespace cudafilters::jobs
