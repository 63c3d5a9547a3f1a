#ifndef cudafilters_Table_h
#define cudafilters_Table_h

#include "wrapping/catalog/Filter.h"

/** The one table of filters, which every host reads. Its entries are in entries/. */
namespace cudafilters::catalog
{
const std::vector<const Filter *> &
Filters();

/** Throws std::logic_error. */
const Filter &
FilterNamed(std::string_view name);

/** The filters that users know under one name. */
struct FilterCommand
{
  using Arguments = std::map<std::string_view, Argument>;

  std::string_view            name;
  std::vector<const Filter *> filters{};

  /** The parameters that users may set, from all of its filters. */
  std::vector<Parameter> parameters{};

  /** Throws std::invalid_argument, as does the next. */
  const Parameter &
  ParameterNamed(std::string_view option) const;

  /** Chooses the filter, and checks all that needs no image. */
  Call
  MakeCall(const Arguments & arguments) const;
};

const std::vector<FilterCommand> &
Commands();

/** Throws std::invalid_argument. */
const FilterCommand &
CommandNamed(std::string_view name);

/** From a command's name, and the name and the text of each option. */
Call
ParseCall(std::string_view command, const std::map<std::string, std::string> & options);
} // namespace cudafilters::catalog

#endif
