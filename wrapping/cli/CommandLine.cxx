#include "wrapping/cli/CommandLine.h"

#include "wrapping/cli/Batch.h"
#include "wrapping/cli/Commands.h"
#include "wrapping/cli/Messages.h"

#include <CLI/CLI.hpp>
#include <list>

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
AddInputOptions(CLI::App & app, Request & request)
{
  app.add_option("--series", request.series, "Which of several in a DICOM folder: its position or UID")->type_name("N");
  app
    .add_option_function<std::string>(
      "--device",
      [&request](const std::string & mode) { request.device = ParseDeviceMode(mode); },
      "gpu makes falling back to the CPU an error; the default is CUDAFILTERS_DEVICE, or auto")
    ->check(CLI::IsMember({ "auto", "gpu", "cpu" }))
    ->type_name("");
}

CLI::Option &
AddWindow(CLI::App & app, Request & request)
{
  const auto parse = [&request](const std::string & text) {
    const std::vector<std::string> parts = CLI::detail::split(text, ',');
    GreyWindow &                   window = request.window.emplace();
    if (parts.size() != 2 || !CLI::detail::lexical_cast(parts[0], window.width) ||
        !CLI::detail::lexical_cast(parts[1], window.level) || !(window.width > 0) ||
        !std::isfinite(window.width + window.level))
    {
      throw CLI::ValidationError("--window " + text, "expected a positive width and a level, such as 400,40");
    }
  };
  return *app.add_option_function<std::string>("--window", parse, "The picture's width and level, such as 400,40")
            ->type_name("W,L");
}

/** One subcommand. Each method adds a group of options. */
class FilterCommand
{
public:
  FilterCommand(CLI::App & app, const std::string & name, Filter filter, const std::string & description)
    : m_App(*app.add_subcommand(name, description)->group("Filters"))
  {
    m_Request.name = name;
    m_Request.settings.filter = filter;
    m_App.usage("Usage: cudafilters " + name + " INPUT OUTPUT [options]\n       cudafilters " + name +
                " INPUT... FOLDER [options]");
    m_App.footer("");
    m_App.add_option("FILES", m_Files, "Images or DICOM folders to read, then the image or the folder to write")
      ->type_name("");
  }

  bool
  IsChosen() const
  {
    return m_App.parsed();
  }

  /** One for each input. */
  std::vector<Request>
  Requests() const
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
    return PairFiles(m_Request, { m_Files.begin(), m_Files.end() - 1 }, m_Files.back(), m_Extension);
  }

  FilterCommand &
  Radius()
  {
    m_App.add_option("--radius", m_Request.radius, "In pixels (2, or 2,2,1 along x,y,z) or millimetres (3mm)")
      ->type_name("R")
      ->capture_default_str();
    return *this;
  }

  FilterCommand &
  Element(const std::string & defaultShape = "ball")
  {
    static const std::map<std::string, Shape> shapes{ { "ball", Shape::Ball },
                                                      { "box", Shape::Box },
                                                      { "cross", Shape::Cross } };
    Radius().m_Request.shape = shapes.at(defaultShape);
    m_App
      .add_option_function<std::string>(
        "--shape", [this](const std::string & name) { m_Request.shape = shapes.at(name); }, "The structuring element")
      ->check(CLI::IsMember(shapes))
      ->type_name("")
      ->default_str(defaultShape);
    AddKernel("An image whose nonzero pixels are the structuring element").excludes("--radius", "--shape");
    return *this;
  }

  FilterCommand &
  Kernel(const std::string & description)
  {
    AddKernel(description).required();
    return Boundary();
  }

  FilterCommand &
  Boundary()
  {
    m_App
      .add_option("--boundary", m_Request.boundary, "What lies beyond the edge: zero-flux, periodic or a pixel value")
      ->type_name("B");
    return *this;
  }

  FilterCommand &
  Binary(bool withBackground = true)
  {
    CLI::Option * binary =
      m_App.add_option("--binary", m_Request.foreground, "Use the binary filter, with this foreground")
        ->type_name("VALUE");
    if (withBackground)
    {
      m_App.add_option("--background", m_Request.background, "What replaces lost foreground")
        ->type_name("VALUE")
        ->capture_default_str()
        ->needs(binary);
    }
    return *this;
  }

  FilterCommand &
  SafeBorder()
  {
    m_App.add_flag_callback(
      "--no-safe-border",
      [this] { m_Request.settings.safeBorder = false; },
      "Do not pad the image between the two passes");
    return *this;
  }

  FilterCommand &
  Sigma()
  {
    m_App.add_option("--sigma", m_Request.sigma, "In physical units (1.5, or 1,1,2.5 along x,y,z)")
      ->type_name("S")
      ->capture_default_str();
    return *this;
  }

  FilterCommand &
  Derivative()
  {
    FilterSettings & settings = m_Request.settings;
    CLI::Option *    axis = m_App.add_option("--axis", settings.direction, "Filter along this axis alone; x is 0")
                           ->check(CLI::Range(0, 2))
                           ->each([&settings](const std::string &) { settings.filter = Filter::RecursiveGaussian; });
    m_App.add_option("--order", settings.order, "Of the derivative along that axis")
      ->check(CLI::Range(0, 2))
      ->capture_default_str()
      ->needs(axis);
    return *this;
  }

  FilterCommand &
  Rank()
  {
    const auto isShare = [](const std::string & text) {
      float rank = 0;
      return CLI::detail::lexical_cast(text, rank) && rank >= 0 && rank <= 1 ? ""
                                                                             : text + " is not a number from 0 to 1";
    };
    m_App.add_option("--rank", m_Request.settings.rank, "0 is the minimum, 1 the maximum")
      ->check(isShare)
      ->capture_default_str();
    return *this;
  }

  FilterCommand &
  ConvolutionModes()
  {
    m_App.add_flag("--normalize", m_Request.settings.normalize, "Divide the kernel by its sum");
    m_App.add_flag(
      "--valid", m_Request.settings.validRegionOnly, "Keep only the pixels whose kernel lies inside the image");
    return *this;
  }

  void
  Common()
  {
    AddInputOptions(m_App, m_Request);
    m_App.add_flag("--keep-alpha", m_Request.keepAlpha, "Leave the last of two or four channels as it is");
    m_App.add_flag(
      "--verify", m_Request.verify, "Also run ITK's filter; print both times and the count of differing pixels");
    m_App.add_flag("--quiet", m_Request.quiet, "Do not say where the filter ran");
    CLI::Option * preview =
      m_App.add_option("--preview", m_Request.preview, "Also draw before and after into this picture")
        ->type_name("FILE.png");
    AddWindow(m_App, m_Request).needs(preview);
    m_App.add_option("--extension", m_Extension, "Of the outputs in a folder; by default each input's own")
      ->type_name(".EXT");
    m_App
      .add_flag("--dicom-series",
                m_Request.writing.isDicomSeries,
                "OUTPUT is a new folder, with a DICOM file for each of the input's")
      ->excludes("--extension");
    m_App.add_flag_function(
      "--compress,!--no-compress",
      [this](std::int64_t votes) { m_Request.writing.compress = votes > 0; },
      "For NRRD, MetaImage and TIFF; by default as an input of the same format is");
    m_App
      .add_option_function<std::string>(
        "--host-memory-limit",
        [this](const std::string & size) { m_Request.hostMemoryLimit = ParseSize("--host-memory-limit", size); },
        "Filter a larger MetaImage in slabs; by default half of the machine's memory")
      ->type_name("SIZE");
  }

private:
  CLI::Option &
  AddKernel(const std::string & description)
  {
    return *m_App.add_option("--kernel", m_Request.kernelName, description)->type_name("IMAGE");
  }

  CLI::App &               m_App;
  Request                  m_Request;
  std::vector<std::string> m_Files;
  std::string              m_Extension;
};

std::list<FilterCommand>
AddFilters(CLI::App & app)
{
  std::list<FilterCommand> commands;
  const auto               add = [&](const char * name, Filter filter, const char * description) -> FilterCommand & {
    return commands.emplace_back(app, name, filter, description);
  };
  const std::string heights = "An image of heights; those above zero are the element";
  add("median", Filter::Median, "The median of a box").Radius().Binary();
  add("rank", Filter::Rank, "Any quantile of a window").Element("box").Rank();
  add("mean", Filter::Mean, "The mean of a box").Radius();
  add("box-mean", Filter::BoxMean, "The mean of a box that shrinks at the edge").Radius();
  add("noise", Filter::Noise, "The standard deviation of a box").Radius();
  add("gaussian", Filter::DiscreteGaussian, "Blur with a discrete Gaussian").Sigma().Boundary();
  add("recursive-gaussian", Filter::SmoothingRecursiveGaussian, "Blur or differentiate, as fast at any sigma")
    .Sigma()
    .Derivative();
  add("convolve", Filter::Convolution, "Convolve with a kernel").Kernel("An image of weights").ConvolutionModes();
  add("correlate", Filter::NeighborhoodOperator, "The same without flipping the kernel")
    .Kernel("An image of weights, odd in size");
  add("dilate", Filter::GrayscaleDilate, "Grow bright objects").Element().Binary();
  add("erode", Filter::GrayscaleErode, "Shrink bright objects").Element().Binary();
  add("open", Filter::GrayscaleMorphologicalOpening, "Remove small bright objects").Element().Binary().SafeBorder();
  add("close", Filter::GrayscaleMorphologicalClosing, "Fill small dark holes").Element().Binary(false).SafeBorder();
  add("white-top-hat", Filter::WhiteTopHat, "The image minus its opening").Element().SafeBorder();
  add("black-top-hat", Filter::BlackTopHat, "The closing minus the image").Element().SafeBorder();
  add("gradient", Filter::MorphologicalGradient, "The dilation minus the erosion").Element();
  add("function-dilate", Filter::GrayscaleFunctionDilate, "Dilate by an element with heights").Kernel(heights);
  add("function-erode", Filter::GrayscaleFunctionErode, "Erode by an element with heights").Kernel(heights);
  for (FilterCommand & command : commands)
  {
    command.Common();
  }
  return commands;
}

int
ParseAndRun(int argc, char ** argv)
{
  CLI::App app("ITK's neighbourhood filters on the GPU, with the same pixels.", "cudafilters");
  app.usage("Usage: cudafilters FILTER INPUT OUTPUT [options]");
  app.footer("Example: cudafilters median ct.nii.gz out.nii.gz --radius 2\nEach filter has its own --help.");
  app.set_version_flag("--version", CUDAFILTERS_VERSION);
  app.require_subcommand(0, 1);
  const std::list<FilterCommand> commands = AddFilters(app);
  const CLI::App & info = *app.add_subcommand("info", "Describe the device and the build")->group("Other commands");

  Request    viewed;
  CLI::App & view = *app.add_subcommand("view", "Try filters on an image in a window")->group("Other commands");
  view.usage("Usage: cudafilters view IMAGE [options]")->footer("");
  view.add_option("IMAGE", viewed.input, "An image or a DICOM folder")->required()->type_name("");
  view.add_option("--output", viewed.output, "Where Save writes; by default a new file in this folder")
    ->type_name("FILE");
  AddInputOptions(view, viewed);
  AddWindow(view, viewed);

  CLI::App & exec =
    *app.add_subcommand("exec", "Run any program so that its ITK filters use the GPU")->group("Other commands");
  exec.usage("Usage: cudafilters exec PROGRAM ARGS...")
    ->footer("The program must use a shared ITK of the version that info shows.");

  if (argc > 2 && argv[1] == exec.get_name() && argv[2][0] != '-')
  {
    return Exec(argv + 2); // The rest is not ours to parse.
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

  for (const FilterCommand & command : commands)
  {
    if (command.IsChosen())
    {
      return RunFilters(command.Requests());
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

Request
ParseFilterCommand(const std::vector<std::string> & words)
{
  CLI::App                       app;
  const std::list<FilterCommand> commands = AddFilters(app);
  app.require_subcommand(1);
  app.parse(std::vector(words.rbegin(), words.rend()));
  return std::find_if(commands.begin(), commands.end(), std::mem_fn(&FilterCommand::IsChosen))->Requests().front();
}

int
Main(int argc, char ** argv)
{
  try
  {
    return ParseAndRun(argc, argv);
  }
  catch (const CLI::Error & error)
  {
    std::cerr << "cudafilters: " << error.what() << "; see --help\n";
    return BadUsage;
  }
  catch (const std::exception & error)
  {
    PrintError(error);
    return Failure;
  }
}
} // namespace cudafilters::cli
