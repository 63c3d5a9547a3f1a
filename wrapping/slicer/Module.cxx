#include "wrapping/slicer/Module.h"

#include "itkCudaFilterBase.h"
#include "itkDOMNodeXMLReader.h"
#include "itksys/SystemTools.hxx"
#include "wrapping/files/TemporaryFolder.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/jobs/Batch.h"
#include "wrapping/jobs/FilterFile.h"

#include <fstream>
#include <iostream>
#include <set>
#include <sstream>

namespace cudafilters::slicer
{
namespace
{
using namespace jobs; // NOLINT(google-build-using-namespace)

/** Slicer names a file under this flag, for the results that are not images. */
constexpr const char * ResultsFlag = "--returnparameterfile";

std::string
TextOf(const itk::DOMNode & parent, const std::string & tag)
{
  const itk::DOMNode * child = parent.GetChild(tag);
  return child != nullptr && child->GetTextChild() != nullptr ? child->GetTextChild()->GetText() : "";
}

/** What a module's XML says of its command line. */
class Description
{
public:
  explicit Description(const char * xml)
  {
    std::istringstream stream(xml);
    const auto         reader = itk::DOMNodeXMLReader::New();
    reader->Update(stream);
    const itk::DOMNode & root = *reader->GetOutput();
    m_Title = TextOf(root, "title");

    itk::DOMNode::ConstChildrenListType groups;
    root.GetChildren("parameters", groups);
    for (const itk::DOMNode * group : groups)
    {
      itk::DOMNode::ConstChildrenListType parameters;
      group->GetAllChildren(parameters);
      std::for_each(parameters.begin(), parameters.end(), [this](const itk::DOMNode * parameter) { Add(*parameter); });
    }
  }

  const std::string &
  Title() const
  {
    return m_Title;
  }

  std::string
  Help() const
  {
    return m_Title + "\nArguments: [options] INPUT OUTPUT\n" + m_Help +
           "  --xml\n      Print the description for 3D Slicer.\n";
  }

  Values
  Parse(const std::vector<std::string> & arguments) const
  {
    Values      values = m_Defaults;
    std::size_t files = 0;
    for (auto word = arguments.begin(); word != arguments.end(); ++word)
    {
      if (const auto name = m_NamesByFlag.find(*word); name != m_NamesByFlag.end())
      {
        if (m_Switches.count(name->second) > 0)
        {
          values[name->second] = "true";
          continue;
        }
        if (++word == arguments.end())
        {
          throw std::invalid_argument(name->first + " needs a value");
        }
        values[name->second] = *word;
      }
      else if (word->rfind('-', 0) == 0)
      {
        throw std::invalid_argument(*word + " is not an option; see --help");
      }
      else
      {
        values[files++ == 0 ? "inputVolume" : "outputVolume"] = *word;
      }
    }
    if (files != 2)
    {
      throw std::invalid_argument("expected an input and an output volume; see --help");
    }
    return values;
  }

private:
  void
  Add(const itk::DOMNode & parameter)
  {
    const std::string name = TextOf(parameter, "name");
    if (parameter.GetName() == "boolean") // Slicer passes the flag alone for true, whatever the default is.
    {
      m_Switches.insert(name);
    }
    if (const std::string flag = TextOf(parameter, "flag"); !flag.empty())
    {
      m_NamesByFlag["-" + flag] = name;
    }
    if (const std::string flag = TextOf(parameter, "longflag"); !flag.empty())
    {
      m_NamesByFlag["--" + flag] = name;
      m_Defaults[name] = m_Switches.count(name) > 0 ? "" : TextOf(parameter, "default");
      m_Help += "  --" + flag + " " + m_Defaults[name] + "\n      " + TextOf(parameter, "description") + "\n";
    }
  }

  std::string                        m_Title;
  std::string                        m_Help;
  Values                             m_Defaults;
  std::set<std::string>              m_Switches;
  std::map<std::string, std::string> m_NamesByFlag{ { ResultsFlag, ResultsFlag } };
};

void
FilterVolume(const Description & description, const Values & values, const Call & call)
{
  Request request;
  request.calls = { call };
  request.input = values.at("inputVolume");
  request.output = values.at("outputVolume");
  if (values.at("device") != "auto")
  {
    request.device = ParseDeviceMode(values.at("device"));
  }
  request = PairFiles(request, { request.input }, request.output, "", false).front();
  CheckEnvironment();
  TemporaryFolder::RemoveAllOnInterruption();

  // Slicer logs all that arrives on the error stream as an error, even a warning.
  const OnExit restore([errors = std::cerr.rdbuf(std::cout.rdbuf())] { std::cerr.rdbuf(errors); });
  std::cout << std::unitbuf;

  const std::string       name = "<filter-name>" + description.Title() + "</filter-name>\n";
  const Clock::time_point start = Clock::now();
  std::cout << "<filter-start>\n" + name + "<filter-comment>" + request.Name() + "</filter-comment>\n</filter-start>\n";
  if (const auto field = values.find("outputBiasField"); field != values.end() && !field->second.empty())
  {
    FilterFile(PairFiles(ForBiasField(request), { request.input }, field->second, "", false).front(),
               [](double) { return true; });
  }
  const Totals      totals = FilterFile(request, [shown = -1](double share) mutable {
    if (const auto percent = static_cast<int>(100 * share); percent > shown)
    {
      shown = percent;
      std::cout << "<filter-progress>" + std::to_string(percent / 100.0) + "</filter-progress>\n";
    }
    return true;
  });
  const std::string seconds = std::to_string(std::chrono::duration<double>(Clock::now() - start).count());
  std::cout << "<filter-end>\n" + name + "<filter-time>" + seconds + "</filter-time>\n</filter-end>\n"
            << DescribeRun(request, totals) << '\n';

  if (const auto file = values.find(ResultsFlag); file != values.end())
  {
    std::ofstream(file->second) << "lastRun = " << totals.lastRun << '\n';
  }
}
} // namespace

int
RunModule(const std::vector<std::string> & arguments, std::string_view module, const char * description)
{
  const auto has = [&](const char * flag) { return std::count(arguments.begin(), arguments.end(), flag) > 0; };
  if (has("--xml"))
  {
    std::cout << description;
    return EXIT_SUCCESS;
  }

  // The plug-ins there belong to Slicer's own ITK.
  itksys::SystemTools::UnPutEnv("ITK_AUTOLOAD_PATH");
  try
  {
    const Description parsed(description);
    if (has("--help") || has("-h"))
    {
      std::cout << parsed.Help();
      return EXIT_SUCCESS;
    }
    const Values values = parsed.Parse(arguments);
    FilterVolume(parsed, values, Translate(module, values));
    return EXIT_SUCCESS;
  }
  catch (const std::exception & error)
  {
    PrintError(error);
    return EXIT_FAILURE;
  }
}
} // namespace cudafilters::slicer
