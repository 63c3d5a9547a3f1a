// What Python needs to know of the table of filters.
#include "wrapping/python/Arguments.h"

namespace cudafilters::python
{
namespace
{
/** For each function, its ITK classes and the default of each parameter as the command spells it. */
nb::dict
DescribeTable()
{
  nb::dict table;
  for (const FilterCommand & command : Commands())
  {
    nb::list classes;
    nb::dict defaults;
    for (const Filter * filter : command.filters)
    {
      if (dynamic_cast<const UntypedFilter *>(filter) == nullptr ||
          filter->name == "Cast") // Cast is untyped, but has a class.
      {
        classes.append(filter->name);
      }
    }
    for (const Parameter & parameter : command.parameters)
    {
      defaults[Replaced(parameter.name, '-', '_').c_str()] = parameter.defaultText;
    }
    table[Replaced(command.name, '-', '_').c_str()] = nb::make_tuple(classes, defaults);
  }
  return table;
}
} // namespace

void
BindTable(nb::module_ & module)
{
  module.def("table", DescribeTable);
  module.def("gives_labels",
             [](const std::string & function) { return CommandOf(function).filters.front()->gives == Gives::Labels; });
  module.def("spans_all_axes",
             [](const std::string & function) { return CommandOf(function).filters.front()->span != Span::Given; });
}
} // namespace cudafilters::python
