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
      const bool lacksClass = dynamic_cast<const FilterWithoutClass *>(filter) != nullptr ||
                              dynamic_cast<const Composite *>(filter) != nullptr;
      if (!lacksClass || filter->name == "Cast") // Cast has a class, which the table does without.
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

/** For each filter that the accelerator takes, the fields of `accel._table.Entry`. */
nb::dict
DescribeAccelerated()
{
  using namespace nb::literals; // NOLINT(google-build-using-namespace)
  const nb::object newDict = nb::builtins()["dict"];
  nb::dict         table;
  for (const Filter * filter : Filters())
  {
    const Accelerator & own = filter->accelerator;
    if (own.options.empty() && own.itkOptions.empty())
    {
      continue;
    }
    nb::list pixelValues;
    for (const Parameter & parameter : filter->parameters)
    {
      if (parameter.isPixel)
      {
        pixelValues.append(parameter.name);
      }
    }
    const std::optional<PixelType> output = own.output ? own.output : filter->outputType;
    table[nb::cast(filter->name)] = newDict("options"_a = own.options,
                                            "itk_options"_a = own.itkOptions,
                                            "getters"_a = own.getters,
                                            "pixel_values"_a = pixelValues,
                                            "pays"_a = filter->paysForTransfers,
                                            "images"_a = own.images,
                                            "second"_a = own.second,
                                            "kinds"_a = own.pixels,
                                            "takes_vectors"_a = own.takesVectors,
                                            "output"_a = output ? NameOf(*output) : "");
  }
  return table;
}
} // namespace

void
BindTable(nb::module_ & module)
{
  module.def("table", DescribeTable);
  module.def("accelerated", DescribeAccelerated);
  module.def("gives_labels",
             [](const std::string & function) { return CommandOf(function).filters.front()->gives == Gives::Labels; });
  module.def("keeps_units", [](const std::string & function) {
    const Filter & filter = *CommandOf(function).filters.front();
    return filter.gives == Gives::Selection || filter.gives == Gives::SameUnits;
  });
  module.def("needs_whole_image", [](const std::string & function) {
    return CommandOf(function).filters.front()->span == Span::WholeImage;
  });
  module.def("spans_all_axes",
             [](const std::string & function) { return CommandOf(function).filters.front()->span != Span::Given; });
}
} // namespace cudafilters::python
