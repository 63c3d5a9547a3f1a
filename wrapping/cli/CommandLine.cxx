#include "wrapping/cli/Commands.h"
#include "wrapping/jobs/Batch.h"
#include "wrapping/jobs/Messages.h"

#include <CLI/CLI.hpp>
#include <list>

namespace cudafilters::cli
{
namespace
{
using Words = std::vector<std::string>;

std::size_t
ParseSize(const std::string & option, const std::string & text)
{
  try
  {
    return ParseByteCount(text);
  }
  catch (const std::invalid_argument & error)
  {
    throw CLI::ValidationError(option, error.what());
  }
}

void
AddSharedOptions(CLI::App & app, Request & request)
{
  app.add_option("--series", request.series, "Which of several in a DICOM folder: its position or UID")->type_name("N");
  app
    .add_option_function<std::string>(
      "--uneven-slices",
      [&request](const std::string & how) {
        request.unevenSlices = how == "stack" ? UnevenSlices::Stack : UnevenSlices::Interpolate;
      },
      "For a DICOM series with missing or uneven slices; stack takes them for even, and so distorts it")
    ->check(CLI::IsMember({ "interpolate", "stack" }))
    ->type_name("");
  app.add_flag("--force", request.force, "Do not ask before replacing a file");
  app
    .add_option_function<std::string>(
      "--device",
      [&request](const std::string & mode) { request.device = ParseDeviceMode(mode); },
      "gpu makes falling back to the CPU an error; the default is CUDAFILTERS_DEVICE, or auto")
    ->check(CLI::IsMember({ "auto", "gpu", "cpu" }))
    ->type_name("");
}

void
AddWindow(CLI::App & app, Request & request)
{
  const auto parse = [&request](const std::string & text) {
    const Words  parts = CLI::detail::split(text, ',');
    GreyWindow & window = request.window.emplace();
    if (parts.size() != 2 || !CLI::detail::lexical_cast(parts[0], window.width) ||
        !CLI::detail::lexical_cast(parts[1], window.level) || !(window.width > 0) ||
        !std::isfinite(window.width + window.level))
    {
      throw CLI::ValidationError("--window " + text, "expected a positive width and a level, such as 400,40");
    }
  };
  app.add_option_function<std::string>("--window", parse, "The picture's width and level, such as 400,40")
    ->type_name("W,L");
}

/** The files, and the options that every filter has. Several parsers may fill them in. */
class CommonOptions
{
public:
  void
  AddFilesTo(CLI::App & app)
  {
    app.add_option("FILES", m_Files, "Images or DICOM folders to read, then the image or the folder to write")
      ->type_name("");
  }

  void
  AddOptionsTo(CLI::App & app)
  {
    AddSharedOptions(app, m_Request);
    app.add_flag("--keep-alpha", m_Request.keepAlpha, "Leave the last of two or four channels as it is");
    app.add_flag(
      "--verify", m_Request.verify, "Also run ITK's filter; print both times and the count of differing pixels");
    app.add_flag("--quiet", m_Request.quiet, "Do not say where the filter ran");
    app.add_option("--preview", m_Request.preview, "Also draw before and after into this picture")
      ->type_name("FILE.png");
    AddWindow(app, m_Request);
    app.add_option("--extension", m_Extension, "Of the outputs in a folder; by default each input's own")
      ->type_name(".EXT");
    app.add_flag("--dicom-series",
                 m_Request.writing.isDicomSeries,
                 "OUTPUT is a new folder, with a DICOM file for each of the input's");
    app.add_flag_function(
      "--compress,!--no-compress",
      [this](std::int64_t votes) { m_Request.writing.compress = votes > 0; },
      "For NRRD, MetaImage and TIFF; by default as an input of the same format is");
    app
      .add_option_function<std::string>(
        "--host-memory-limit",
        [this](const std::string & size) { m_Request.hostMemoryLimit = ParseSize("--host-memory-limit", size); },
        "Filter a larger MetaImage in slabs; by default half of the machine's memory")
      ->type_name("SIZE");
  }

  void
  Check() const
  {
    if (m_Files.size() < 2)
    {
      throw CLI::RequiredError(m_Files.empty() ? "INPUT" : "OUTPUT");
    }
    if (std::count(m_Files.begin(), m_Files.end(), "") > 0)
    {
      throw CLI::ValidationError("a file's name is empty");
    }
    if (m_Files.size() > 2 && !m_Request.preview.empty())
    {
      throw CLI::ValidationError("--preview", "draws one input, not several");
    }
    if (m_Request.window && m_Request.preview.empty())
    {
      throw CLI::RequiresError("--window", "--preview");
    }
    if (m_Request.writing.isDicomSeries && !m_Extension.empty())
    {
      throw CLI::ExcludesError("--dicom-series", "--extension");
    }
  }

  ExitStatus
  Run(std::vector<Call> calls)
  {
    m_Request.calls = std::move(calls);
    return RunFilters(PairFiles(m_Request, { m_Files.begin(), m_Files.end() - 1 }, m_Files.back(), m_Extension));
  }

private:
  Request     m_Request;
  Words       m_Files;
  std::string m_Extension;
};

/** The options of one filter, from the table. */
class FilterOptions
{
public:
  FilterOptions(CLI::App & app, const FilterCommand & command)
    : m_App(app)
    , m_Command(command)
  {
    std::for_each(command.parameters.begin(), command.parameters.end(), [this](const Parameter & each) { Add(each); });
  }
  ITK_DISALLOW_COPY_AND_MOVE(FilterOptions);
  ~FilterOptions() = default;

  bool
  IsChosen() const
  {
    return m_App.parsed();
  }

  /** A bad length or pixel value fails as one does that does not suit the image; other values are bad usage. */
  Call
  MakeCall() const
  {
    FilterCommand::Arguments arguments;
    for (const auto & [name, text] : m_Texts)
    {
      const Parameter & parameter = m_Command.ParameterNamed(name);
      try
      {
        arguments[name] = parameter.Parse(text);
      }
      catch (const std::invalid_argument & error)
      {
        if (parameter.Takes<Number>() || parameter.Takes<Boundary>())
        {
          throw;
        }
        throw CLI::ValidationError(error.what());
      }
    }
    return m_Command.MakeCall(arguments);
  }

private:
  void
  Add(const Parameter & parameter)
  {
    const std::string name(parameter.name);
    const std::string help(parameter.help);
    if (parameter.Takes<bool>())
    {
      const bool negates = parameter.defaultText == "true";
      const auto set = [this, &parameter, negates](std::int64_t votes) {
        m_Texts[parameter.name] = (votes > 0) != negates ? "true" : "false";
      };
      m_App.add_flag_function((negates ? "--no-" : "--") + name, set, help);
      return;
    }

    if (parameter.Takes<Seeds>())
    {
      const auto set = [this, &parameter](const Words & seeds) {
        m_Texts[parameter.name] = CLI::detail::join(seeds, ";");
      };
      m_App.add_option_function<Words>("--" + name, set, help)
        ->type_name(std::string(parameter.placeholder))
        ->allow_extra_args(false)
        ->required();
      return;
    }

    // A script's empty variable stands for no value, where that is the default.
    const auto set = [this, &parameter](const std::string & text) {
      const bool isOptionalValue = parameter.Takes<Number>() || parameter.Takes<Boundary>() ||
                                   parameter.Takes<Kernel>() || parameter.Takes<Reference>();
      if (!text.empty() || !isOptionalValue || parameter.isRequired || !parameter.defaultText.empty())
      {
        m_Texts[parameter.name] = text;
      }
    };
    CLI::Option * option = m_App.add_option_function<std::string>("--" + name, set, help)
                             ->type_name(std::string(parameter.placeholder))
                             ->default_str(std::string(parameter.defaultText))
                             ->required(parameter.isRequired);
    if (!parameter.needs.empty())
    {
      option->needs("--" + std::string(parameter.needs));
    }
    for (const std::string_view other : parameter.excludes)
    {
      if (!other.empty())
      {
        option->excludes("--" + std::string(other));
      }
    }
  }

  CLI::App &                              m_App;
  const FilterCommand &                   m_Command;
  std::map<std::string_view, std::string> m_Texts;
};

void
Parse(CLI::App & app, Words::const_iterator begin, Words::const_iterator end)
{
  app.parse(Words(std::make_reverse_iterator(end), std::make_reverse_iterator(begin)));
}

/** The words after the files: each step's filter and options, with "then" between the steps. */
std::vector<Call>
ParseSteps(Words::const_iterator begin, Words::const_iterator end, CommonOptions & common)
{
  std::vector<Call> calls;
  for (;;)
  {
    const auto next = std::find(begin, end, "then");
    if (begin == next)
    {
      throw CLI::ValidationError("step " + std::to_string(calls.size() + 1), "expected the name of a filter");
    }
    CLI::App app("", "cudafilters chain INPUT OUTPUT " + *begin);
    try
    {
      const FilterOptions options(app, CommandNamed(*begin));
      common.AddOptionsTo(app);
      Parse(app, begin + 1, next);
      calls.push_back(options.MakeCall());
    }
    catch (const CLI::Success &)
    {
      std::cout << app.help();
      return {};
    }
    catch (const std::exception & error)
    {
      throw CLI::ValidationError(NameOfCall(calls.size(), *begin), error.what());
    }
    if (next == end)
    {
      return calls;
    }
    begin = next + 1;
  }
}

/** The first name of a filter after two files. Without one, the word after two files, which is then reported. */
Words::const_iterator
FindFirstStep(const Words & words, const CLI::App & app)
{
  std::vector<Words::const_iterator> plain;
  for (auto word = words.begin(); word != words.end() && *word != "then"; ++word)
  {
    const CLI::Option * option = word->rfind("--", 0) == 0 ? app.get_option_no_throw(*word) : nullptr;
    if (option != nullptr && option->get_expected_min() > 0 && word + 1 != words.end())
    {
      ++word;
    }
    else if (word->rfind('-', 0) != 0)
    {
      plain.push_back(word);
    }
  }
  const auto isFilter = [](Words::const_iterator word) {
    return std::any_of(Commands().begin(), Commands().end(), [&](const auto & each) { return each.name == *word; });
  };
  const auto afterTwo = plain.begin() + std::min<std::ptrdiff_t>(2, plain.end() - plain.begin());
  for (const auto & found :
       { std::find_if(afterTwo, plain.end(), isFilter), std::find_if(plain.begin(), plain.end(), isFilter), afterTwo })
  {
    if (found != plain.end())
    {
      return *found;
    }
  }
  return std::find(words.begin(), words.end(), "then");
}

constexpr const char * ChainHelp = "Run several filters with one upload and one download";

int
RunChain(const Words & words)
{
  CLI::App app(ChainHelp, "cudafilters chain");
  app.usage("Usage: cudafilters chain INPUT OUTPUT FILTER [options] then FILTER [options] ...\n"
            "       cudafilters chain INPUT... FOLDER FILTER [options] then ...");
  app.footer("Example: cudafilters chain ct.nii.gz bone.nii.gz median --radius 2 then threshold --lower 300\n"
             "The options above may stand anywhere, and count for the whole chain.");
  CommonOptions common;
  common.AddFilesTo(app);
  common.AddOptionsTo(app);
  const auto firstStep = FindFirstStep(words, app);
  try
  {
    Parse(app, words.begin(), firstStep);
  }
  catch (const CLI::Success & request)
  {
    return app.exit(request);
  }
  std::vector<Call> calls = ParseSteps(firstStep, words.end(), common);
  if (calls.empty())
  {
    return Success;
  }
  common.Check();
  return common.Run(std::move(calls));
}

int
ParseAndRun(int argc, char ** argv)
{
  CLI::App app("ITK's filters on the GPU, with the same pixels.", "cudafilters");
  app.usage("Usage: cudafilters FILTER INPUT OUTPUT [options]");
  app.footer("Example: cudafilters median ct.nii.gz out.nii.gz --radius 2\nEach filter has its own --help.");
  app.set_version_flag("--version", CUDAFILTERS_VERSION);
  app.require_subcommand(0, 1);

  CommonOptions            common;
  std::list<FilterOptions> filters;
  for (const FilterCommand & command : Commands())
  {
    const std::string name(command.name);
    CLI::App &        filter = *app.add_subcommand(name, std::string(command.filters.front()->help))->group("Filters");
    filter
      .usage(std::string("Usage: cudafilters ")
               .append(name)
               .append(" INPUT OUTPUT [options]\n       cudafilters ")
               .append(name)
               .append(" INPUT... FOLDER [options]"))
      ->footer("");
    common.AddFilesTo(filter);
    filters.emplace_back(filter, command);
    common.AddOptionsTo(filter);
  }
  const CLI::App & chain = *app.add_subcommand("chain", ChainHelp)->group("Other commands");
  const CLI::App & info = *app.add_subcommand("info", "Describe the device and the build")->group("Other commands");

  Request    viewed;
  CLI::App & view = *app.add_subcommand("view", "Try filters on an image in a window")->group("Other commands");
  view.usage("Usage: cudafilters view IMAGE [options]")->footer("");
  view.add_option("IMAGE", viewed.input, "An image or a DICOM folder")->required()->type_name("");
  view.add_option("--output", viewed.output, "Where Save writes; by default a new file in this folder")
    ->type_name("FILE");
  AddSharedOptions(view, viewed);
  AddWindow(view, viewed);

  CLI::App & exec =
    *app.add_subcommand("exec", "Run any program so that its ITK filters use the GPU")->group("Other commands");
  exec.usage("Usage: cudafilters exec [--profile] PROGRAM ARGS...")
    ->footer("The program may use SimpleITK or itk in Python, or a shared ITK of the series that info shows.");
  exec.add_flag("--profile", "Show where each filter ran, its time, and why");

  const bool profiles = argc > 2 && std::string_view(argv[2]) == "--profile";
  if (const int program = profiles ? 3 : 2; argc > program && argv[1] == exec.get_name() && argv[program][0] != '-')
  {
    return Exec(argv + program, profiles); // The rest is not ours to parse.
  }
  if (argc > 1 && argv[1] == chain.get_name())
  {
    return RunChain({ argv + 2, argv + argc });
  }
  if (argc > 1 && argv[1][0] != '-' && app.get_subcommand_no_throw(argv[1]) == nullptr)
  {
    throw CLI::ValidationError("'" + std::string(argv[1]) + "' is not a filter");
  }
  try
  {
    app.parse(argc, argv);
  }
  catch (const CLI::Success & request)
  {
    return app.exit(request);
  }

  for (const FilterOptions & filter : filters)
  {
    if (filter.IsChosen())
    {
      common.Check();
      return common.Run({ filter.MakeCall() });
    }
  }
  if (view.parsed())
  {
    return RunViewer(viewed);
  }
  if (info.parsed())
  {
    return PrintInfo();
  }
  if (exec.parsed())
  {
    throw CLI::RequiredError("exec: PROGRAM");
  }
  std::cerr << app.help();
  return BadUsage;
}
} // namespace
} // namespace cudafilters::cli

int
main(int argc, char ** argv)
try
{
  return cudafilters::cli::ParseAndRun(argc, argv);
}
catch (const CLI::Error & error)
{
  std::cerr << "cudafilters: " << error.what() << "; see --help\n";
  return cudafilters::cli::BadUsage;
}
catch (const std::exception & error)
{
  cudafilters::jobs::PrintError(error);
  return cudafilters::cli::Failure;
}
