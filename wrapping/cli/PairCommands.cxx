#include "wrapping/cli/PairCommands.h"

#include "wrapping/catalog/Registration.h"

namespace cudafilters::cli
{
namespace
{
CLI::App &
AddCommand(CLI::App & app, const std::string & name, const std::string & files, const std::string & help)
{
  return *app.add_subcommand(name, help)
            ->group("Other commands")
            ->usage("Usage: cudafilters " + name + " " + files + " [options]")
            ->footer("");
}

void
AddFile(CLI::App & app, const std::string & name, Path & path, const std::string & help)
{
  app.add_option(name, path, help)->required()->type_name("");
}

void
AddCommonOptions(CLI::App & app, Request & request)
{
  AddInputOptions(app, request);
  AddDeviceOption(app, request);
  app.add_flag("--force", request.force, "Do not ask before replacing a file");
  app.add_flag("--quiet", request.quiet, "Do not say where it ran");
}
} // namespace

PairCommands::PairCommands(CLI::App & app)
  : m_Measure(AddCommand(app, "measure", "LABELS", "A table with the size, shape and values of each label"))
  , m_Compare(AddCommand(app, "compare", "A B", "A table with the overlap and the distances of each label in two maps"))
  , m_Register(AddCommand(app, "register", "FIXED MOVING OUTPUT", std::string(RegisterCommand().filters.front()->help)))
  , m_Demons(m_Register, RegisterCommand())
{
  AddFile(m_Measure, "LABELS", m_Table.input, "A label map or a mask; 0 is the background");
  m_Measure.add_option("--image", m_Table.second, "On the same grid; adds the mean and more of its values")
    ->type_name("IMAGE");
  AddTableOptions(m_Measure);
  m_Measure.add_option("--scheduler", m_Table.scheduler, "The Dask cluster for a Zarr store; by default a local one")
    ->type_name("ADDRESS");

  AddFile(m_Compare, "A", m_Table.input, "A label map or a mask; 0 is the background");
  AddFile(m_Compare, "B", m_Table.second, "Another on the same grid");
  AddTableOptions(m_Compare);

  AddFile(m_Register, "FIXED", m_Registration.fixed, "The image to match, whose grid the output takes");
  AddFile(m_Register,
          "MOVING",
          m_Registration.input,
          "The image to deform. It has the same contrast, and is roughly aligned");
  AddFile(m_Register, "OUTPUT", m_Registration.output, "The deformed image");
  m_Register.add_option("--field", m_Registration.field, "Also write the displacements, for resample --transform")
    ->type_name("FILE");
  AddCommonOptions(m_Register, m_Registration);
}

void
PairCommands::AddTableOptions(CLI::App & app)
{
  app.add_option("--output", m_Table.output, "A .csv or .json file; by default CSV goes to the standard output")
    ->type_name("FILE");
  const auto parse = [this](const std::string & text) {
    constexpr Key<Number> only("only");
    for (const std::string & word : CLI::detail::split(text, ','))
    {
      const auto label =
        m_Table.labels.emplace_back(std::any_cast<Number>(only.Parse(CLI::detail::trim_copy(word)).value));
      if (!(std::abs(label) < 0x1p64) || label != std::round(label) || label == 0)
      {
        only.Refuse(text, "expected labels other than 0, such as 1,2,5");
      }
    }
  };
  app.add_option_function<std::string>("--only", parse, "Give a row to just these labels, even to an empty one")
    ->type_name("N,N,...");
  AddCommonOptions(app, m_Table);
}

std::optional<ExitStatus>
PairCommands::Run()
{
  if (m_Register.parsed())
  {
    m_Registration.calls = { m_Demons.MakeCall() };
    return RunRegistration(m_Registration);
  }
  m_Table.compares = m_Compare.parsed();
  return m_Measure.parsed() || m_Compare.parsed() ? std::optional(RunTable(m_Table)) : std::nullopt;
}
} // namespace cudafilters::cli
