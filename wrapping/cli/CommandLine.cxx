#include "wrapping/cli/PairCommands.h"
#include "wrapping/jobs/Messages.h"

#include <list>

namespace cudafilters::cli
{
namespace
{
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
             "Except for --slices, the options above may stand anywhere, and count for the whole chain.");
  CommonOptions common;
  common.AddFilesTo(app);
  common.AddOptionsTo(app);
  const CLI::Option * slices = app.add_flag(
    "--slices", "Before the first filter: all filter each slice by itself. After a filter: only that one does");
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
  for (Call & call : calls)
  {
    if (*slices)
    {
      call.GetFilter().Check(call.SetArgument(key::Slices, key::Slices.Parse("true")));
    }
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
    name == "n4" ? common.AddFieldTo(filter) : void();
    common.AddOptionsTo(filter);
  }
  const CLI::App & chain = *app.add_subcommand("chain", ChainHelp)->group("Other commands");

  PairCommands pairs(app);

  CLI::App & convert =
    *app.add_subcommand("convert", "Change the format of an image, or its voxel size")->group("Other commands");
  convert.usage("Usage: cudafilters convert INPUT OUTPUT [options]")->footer("");
  common.AddFilesTo(convert);
  common.AddConversionTo(convert);

  Request    described;
  Words      images;
  CLI::App & info =
    *app.add_subcommand("info", "Describe images, or else the device and the build")->group("Other commands");
  info.usage("Usage: cudafilters info [IMAGE...] [options]")->footer("");
  info.add_option("IMAGE", images, "Images, DICOM folders or Zarr stores")->type_name("");
  AddInputOptions(info, described);

  std::int64_t side = 256;
  CLI::App &   benchmark =
    *app.add_subcommand("benchmark", "Time some filters on this GPU, beside ITK")->group("Other commands");
  benchmark.usage("Usage: cudafilters benchmark [--size N]")->footer("");
  benchmark.add_option("--size", side, "The side of the test volume, in voxels; 256 by default")
    ->check(CLI::Range(8, 1024).description(""))
    ->type_name("N");

  Request    viewed;
  CLI::App & view = *app.add_subcommand("view", "Try filters on an image in a window")->group("Other commands");
  view.usage("Usage: cudafilters view IMAGE [options]")->footer("");
  view.add_option("IMAGE", viewed.input, "An image or a DICOM folder")->required()->type_name("");
  view.add_option("--output", viewed.output, "Where Save writes; by default a new file in this folder")
    ->type_name("FILE");
  view.add_flag("--force", viewed.force, "Do not ask before replacing a file");
  AddInputOptions(view, viewed);
  AddRunOptions(view, viewed);

  CLI::App & exec =
    *app.add_subcommand("exec", "Run any program so that its ITK filters use the GPU")->group("Other commands");
  exec.usage("Usage: cudafilters exec [--profile] PROGRAM ARGS...")
    ->footer("A Python script needs only SimpleITK or itk, from pip or conda, and its child processes gain too.\n"
             "A C++ program gains if it loads ITK 5.4's libraries, as conda's ANTs does.");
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
  if (const std::optional<ExitStatus> status = pairs.Run())
  {
    return *status;
  }
  if (view.parsed())
  {
    viewed.isViewed = true;
    return RunViewer(viewed);
  }
  if (info.parsed())
  {
    return images.empty() ? PrintInfo() : DescribeImages(described, { images.begin(), images.end() });
  }
  if (benchmark.parsed())
  {
    return RunBenchmark(side);
  }
  if (convert.parsed())
  {
    common.Check();
    return common.Run({});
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
