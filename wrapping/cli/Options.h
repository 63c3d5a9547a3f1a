#ifndef cudafilters_Options_h
#define cudafilters_Options_h

#include "wrapping/cli/Commands.h"

#include <CLI/CLI.hpp>

/** The options that several commands have. */
namespace cudafilters::cli
{
using Words = std::vector<std::string>;

/** Those that say what to read of an input. */
void
AddInputOptions(CLI::App & app, Request & request);

void
AddDeviceOption(CLI::App & app, Request & request);

/** Those of the viewer and of filters alike. */
void
AddRunOptions(CLI::App & app, Request & request);

/** The files, and the options that every filter has. Several parsers may fill them in. */
class CommonOptions
{
public:
  void
  AddFilesTo(CLI::App & app);

  /** For filters. */
  void
  AddOptionsTo(CLI::App & app);

  void
  AddConversionTo(CLI::App & app);

  /** For `n4`. */
  void
  AddFieldTo(CLI::App & app);

  ExitStatus
  Run(std::vector<Call> calls);

  void
  Check() const;

private:
  void
  AddOutputOptions(CLI::App & app);

  Request     m_Request;
  Words       m_Files;
  std::string m_Extension;
  std::string m_Field;
  bool        m_SkipsExisting = false;
};

/** The options of one filter, from the table. */
class FilterOptions
{
public:
  FilterOptions(CLI::App & app, const FilterCommand & command);
  ITK_DISALLOW_COPY_AND_MOVE(FilterOptions);
  ~FilterOptions() = default;

  bool
  IsChosen() const
  {
    return m_App.parsed();
  }

  /** A bad length or pixel value fails as one does that does not suit the image; other values are bad usage. */
  Call
  MakeCall() const;

private:
  void
  Add(const Parameter & parameter);

  CLI::App &                              m_App;
  const FilterCommand &                   m_Command;
  std::map<std::string_view, std::string> m_Texts;
};
} // namespace cudafilters::cli

#endif
