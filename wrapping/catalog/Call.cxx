#include "wrapping/catalog/Call.h"

#include "wrapping/catalog/Table.h"

namespace cudafilters::catalog
{
Call::Call(const Filter & filter)
  : m_Filter(&filter)
{
  for (const Parameter & parameter : filter.parameters)
  {
    m_Arguments[parameter.name] =
      parameter.defaultText.empty() ? Argument{} : parameter.Parse(std::string(parameter.defaultText));
  }
}

Call::Call(std::string_view filter)
  : Call(FilterNamed(filter))
{}

bool
Call::Takes(const Parameter & parameter) const
{
  return m_Arguments.count(parameter.name) != 0;
}

const Argument &
Call::ArgumentOf(const Parameter & parameter) const
{
  if (!Takes(parameter))
  {
    throw std::logic_error(std::string(m_Filter->name) + " has no parameter " + std::string(parameter.name));
  }
  return m_Arguments.at(parameter.name);
}

const Argument &
Call::Demand(const Parameter & parameter) const
{
  const Argument & argument = ArgumentOf(parameter);
  if (!argument.value.has_value())
  {
    throw std::invalid_argument("--" + std::string(parameter.name) + " is required");
  }
  return argument;
}

Call &
Call::SetArgument(const Parameter & parameter, Argument argument)
{
  const_cast<Argument &>(ArgumentOf(parameter)) = std::move(argument);
  return *this;
}

void
Call::Refuse(const Parameter & parameter, const std::string & cause) const
{
  parameter.Refuse(ArgumentOf(parameter).spelling, cause);
}
} // namespace cudafilters::catalog
