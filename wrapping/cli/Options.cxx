#include "wrapping/cli/Options.h"

#include "wrapping/jobs/Batch.h"

#include <charconv>

namespace cudafilters::cli
{
namespace
{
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

/** Whole numbers from zero on, with commas between them. */
std::vector<std::int64_t>
ParseIndices(const std::string & option, const std::string & text, std::size_t most)
{
  const Words               parts = CLI::detail::split(text, ',');
  std::vector<std::int64_t> indices;
  for (const std::string & part : parts)
  {
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), indices.emplace_back());
    if (error != std::errc() || end != part.data() + part.size() || indices.back() < 0 ||
        (parts.size() != 1 && parts.size() != most))
    {
      throw CLI::ValidationError(std::string(option).append(" ").append(text),
                                 "expected a whole number, counting from 0");
    }
  }
  return indices;
}

void
AddIndex(CLI::App & app, const std::string & option, std::optional<std::size_t> & index, const std::string & help)
{
  const auto parse = [option, &index](const std::string & text) { index = ParseIndices(option, text, 1).front(); };
  app.add_option_function<std::string>(option, parse, help)->type_name("N");
}
} // namespace

void
AddInputOptions(CLI::App & app, Request & request)
{
  AddIndex(app, "--channel", request.picks.channel, "Take only this channel of the input; the first is 0");
  AddIndex(app, "--time", request.picks.time, "Take only this time point of the input; the first is 0");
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
}

void
AddDeviceOption(CLI::App & app, Request & request)
{
  app
    .add_option_function<std::string>(
      "--device",
      [&request](const std::string & mode) { request.device = ParseDeviceMode(mode); },
      "gpu makes falling back to the CPU an error; the default is CUDAFILTERS_DEVICE, or auto")
    ->check(CLI::IsMember({ "auto", "gpu", "cpu" }))
    ->type_name("");
}

void
AddRunOptions(CLI::App & app, Request & request)
{
  AddDeviceOption(app, request);
  AddWindow(app, request);
}

void
CommonOptions::AddFilesTo(CLI::App & app)
{
  app
    .add_option("FILES",
                m_Files,
                "Images, DICOM folders or Zarr stores to read; then the image, the folder or a template such as "
                "'{folder}/{name}_out.nii.gz'")
    ->type_name("");
}

void
CommonOptions::AddOutputOptions(CLI::App & app)
{
  app.add_flag("--force", m_Request.force, "Do not ask before replacing a file");
  app.add_flag("--skip-existing", m_SkipsExisting, "Leave out the inputs whose outputs are there already");
  app.add_flag("--quiet", m_Request.quiet, "Do not say where the filter ran");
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
      "Filter a larger MetaImage in slabs; by default half of the machine's memory. For Zarr, the memory of each "
      "worker")
    ->type_name("SIZE");
  app.add_option("--scheduler", m_Request.scheduler, "The Dask cluster for a Zarr store; by default a local one")
    ->type_name("ADDRESS");
}

void
CommonOptions::AddOptionsTo(CLI::App & app)
{
  AddInputOptions(app, m_Request);
  AddRunOptions(app, m_Request);
  app.add_flag("--keep-alpha", m_Request.keepAlpha, "Leave the last of two or four channels as it is");
  app.add_flag(
    "--verify", m_Request.verify, "Also run ITK's filter; print both times and the count of differing pixels");
  app.add_option("--preview", m_Request.preview, "Also draw before and after into this picture")->type_name("FILE.png");
  app
    .add_option_function<std::string>(
      "--preview-slice",
      [this](const std::string & text) { m_Request.previewSlice = ParseIndices("--preview-slice", text, 3); },
      "The slice to draw, counting from 0; or X,Y,Z for all three planes")
    ->type_name("N");
  AddIndex(app, "--preview-channel", m_Request.previewChannel, "The channel of the input to draw");
  AddOutputOptions(app);
}

void
CommonOptions::AddConversionTo(CLI::App & app)
{
  app
    .add_option_function<std::string>(
      "--voxel-size",
      [this](const std::string & text) { m_Request.voxelSize = VoxelSize.Parse(text); },
      "What the output's header says, such as 0.3,0.3,1um along x,y,z; the pixels stay as they are")
    ->type_name("S");
  AddInputOptions(app, m_Request);
  AddOutputOptions(app);
}

void
CommonOptions::AddFieldTo(CLI::App & app)
{
  app.add_option("--field", m_Field, "Also write the field that the input is divided by")->type_name("FILE");
}

void
CommonOptions::Check() const
{
  if (m_Files.size() < 2)
  {
    throw CLI::RequiredError(m_Files.empty() ? "INPUT" : "OUTPUT");
  }
  if (std::count(m_Files.begin(), m_Files.end(), "") > 0)
  {
    throw CLI::ValidationError("a file's name is empty");
  }
  if (m_Files.size() > 2 && !m_Request.preview.empty() && !IsTemplate(m_Request.preview))
  {
    throw CLI::ValidationError("--preview",
                               "draws one input, not several, unless it is a template such as '{folder}/{name}.png'");
  }
  if ((m_Request.window || m_Request.previewChannel || !m_Request.previewSlice.empty()) && m_Request.preview.empty())
  {
    throw CLI::RequiresError(m_Request.window           ? "--window"
                             : m_Request.previewChannel ? "--preview-channel"
                                                        : "--preview-slice",
                             "--preview");
  }
  if (m_Request.writing.isDicomSeries && !m_Extension.empty())
  {
    throw CLI::ExcludesError("--dicom-series", "--extension");
  }
}

ExitStatus
CommonOptions::Run(std::vector<Call> calls)
{
  m_Request.calls = std::move(calls);
  const std::vector<Path> files(m_Files.begin(), m_Files.end() - 1);
  std::vector<Request>    requests = PairFiles(m_Request, files, m_Files.back(), m_Extension, m_SkipsExisting);
  if (const std::size_t inputs = m_Files.size() - 1; requests.size() < inputs && !m_Request.quiet)
  {
    std::cout << "skipped " << inputs - requests.size() << " of " << inputs << " inputs, which are done\n";
  }
  if (!m_Field.empty())
  {
    // They come first, since an output may replace its input.
    const std::vector<Request> fields =
      PairFiles(ForBiasField(m_Request), files, m_Field, m_Extension, m_SkipsExisting);
    for (const Request & field : fields)
    {
      const auto isTaken = [name = weakly_canonical(absolute(field.output))](const Request & other) {
        return name == weakly_canonical(absolute(other.input)) || name == weakly_canonical(absolute(other.output));
      };
      if (std::any_of(requests.begin(), requests.end(), isTaken))
      {
        throw std::invalid_argument("--field " + m_Field + ": that is an input or an output");
      }
    }
    requests.insert(requests.begin(), fields.begin(), fields.end());
  }
  return requests.empty() ? Success : RunFilters(requests);
}

FilterOptions::FilterOptions(CLI::App & app, const FilterCommand & command)
  : m_App(app)
  , m_Command(command)
{
  std::for_each(command.parameters.begin(), command.parameters.end(), [this](const Parameter & each) { Add(each); });
}

Call
FilterOptions::MakeCall() const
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

void
FilterOptions::Add(const Parameter & parameter)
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

  if (parameter.Takes<Seeds>() || parameter.Takes<Transforms>())
  {
    // Not a list of CLI11's, which would split [FILE,1].
    const auto append = [this, &parameter](const std::string & value) {
      const char * separator = m_Texts.count(parameter.name) == 0 ? "" : parameter.Takes<Seeds>() ? ";" : "\n";
      m_Texts[parameter.name].append(separator).append(value);
    };
    m_App.add_option_function<std::string>("--" + name, append, help)
      ->type_name(std::string(parameter.placeholder))
      ->trigger_on_parse()
      ->required(parameter.isRequired);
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

} // namespace cudafilters::cli
