#ifndef cudafilters_PairCommands_h
#define cudafilters_PairCommands_h

#include "wrapping/cli/Options.h"

namespace cudafilters::cli
{
/** The commands that take two images side by side: `measure`, `compare` and `register`. */
class PairCommands
{
public:
  explicit PairCommands(CLI::App & app);
  ITK_DISALLOW_COPY_AND_MOVE(PairCommands);
  ~PairCommands() = default;

  /** Runs the one that was parsed, if any. */
  std::optional<ExitStatus>
  Run();

private:
  void
  AddTableOptions(CLI::App & app);

  CLI::App &          m_Measure;
  CLI::App &          m_Compare;
  CLI::App &          m_Register;
  TableRequest        m_Table;
  RegistrationRequest m_Registration;
  FilterOptions       m_Demons;
};
} // namespace cudafilters::cli

#endif
