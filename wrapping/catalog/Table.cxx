#include "wrapping/catalog/Table.h"

#include "wrapping/catalog/entries/Entries.h"

namespace cudafilters::catalog
{
namespace
{
template <typename TRange>
auto
FindNamed(TRange & range, std::string_view name)
{
  return std::find_if(range.begin(), range.end(), [name](const auto & each) { return each.name == name; });
}

std::vector<const Filter *>
ListFilters()
{
  std::vector<const Filter *> filters;
  for (entry::Group * group : entry::AllGroups)
  {
    const entry::Entries entries = group();
    filters.insert(filters.end(), entries.begin(), entries.end());
  }
  return filters;
}

std::vector<FilterCommand>
GroupCommands()
{
  std::vector<FilterCommand> commands;
  for (const Filter * filter : Filters())
  {
    if (filter->command.empty())
    {
      continue;
    }
    const auto known = FindNamed(commands, filter->command);
    if ((known == commands.end()) != filter->chosenBy.empty())
    {
      throw std::logic_error("of the filters of " + std::string(filter->command) + ", all but the first need chosenBy");
    }
    FilterCommand & command =
      known != commands.end() ? *known : commands.emplace_back(FilterCommand{ filter->command });
    command.filters.push_back(filter);
    for (const Parameter & parameter : filter->parameters)
    {
      if (!parameter.help.empty() && FindNamed(command.parameters, parameter.name) == command.parameters.end())
      {
        command.parameters.push_back(parameter);
      }
    }
  }
  return commands;
}
} // namespace

const std::vector<const Filter *> &
Filters()
{
  // Never destroyed, since other threads may filter while the process exits.
  static const auto & filters = *new std::vector(ListFilters());
  return filters;
}

const Filter &
FilterNamed(std::string_view name)
{
  for (const Filter * filter : Filters())
  {
    if (filter->name == name)
    {
      return *filter;
    }
  }
  throw std::logic_error("the table has no filter " + std::string(name));
}

const Parameter &
FilterCommand::ParameterNamed(std::string_view option) const
{
  const auto parameter = FindNamed(parameters, option);
  if (parameter == parameters.end())
  {
    throw std::invalid_argument(std::string(name) + " has no option --" + std::string(option));
  }
  return *parameter;
}

Call
FilterCommand::MakeCall(const Arguments & arguments) const
{
  const auto isChosen = [&](const Filter * filter) {
    const auto given = arguments.find(filter->chosenBy);
    return given != arguments.end() && (filter->chosenValue.empty() || given->second.spelling == filter->chosenValue);
  };
  const auto chosen = std::find_if(filters.begin(), filters.end(), isChosen);
  Call       call(chosen != filters.end() ? **chosen : *filters.front());
  for (const auto & [option, argument] : arguments)
  {
    const Parameter & parameter = ParameterNamed(option);
    if (!call.Takes(parameter) && parameter.Takes<bool>() && argument.spelling == parameter.defaultText)
    {
      continue;
    }
    if (!call.Takes(parameter))
    {
      parameter.Refuse(argument.spelling,
                       parameter.needs.empty() ? "that does not go with --" + std::string(call.GetFilter().chosenBy)
                                               : "that needs --" + std::string(parameter.needs));
    }
    call.SetArgument(parameter, argument);
  }
  call.GetFilter().Check(call);
  return call;
}

const std::vector<FilterCommand> &
Commands()
{
  static const auto & commands = *new std::vector(GroupCommands());
  return commands;
}

const FilterCommand &
CommandNamed(std::string_view name)
{
  const auto command = FindNamed(Commands(), name);
  if (command == Commands().end())
  {
    throw std::invalid_argument("'" + std::string(name) + "' is not a filter");
  }
  return *command;
}

Call
ParseCall(std::string_view command, const std::map<std::string, std::string> & options)
{
  const FilterCommand &    named = CommandNamed(command);
  FilterCommand::Arguments arguments;
  for (const auto & [option, text] : options)
  {
    const Parameter & parameter = named.ParameterNamed(option);
    arguments[parameter.name] = parameter.Parse(text);
  }
  return named.MakeCall(arguments);
}
} // namespace cudafilters::catalog
