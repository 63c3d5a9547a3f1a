// The functions that take two images side by side. An image is an array and its `Grid`.
#include "wrapping/catalog/LabelTables.h"
#include "wrapping/catalog/Registration.h"
#include "wrapping/python/Arguments.h"
#include "wrapping/python/Interpreter.h"

namespace cudafilters::python
{
namespace
{
Images
ToImages(const nb::list & volumes)
{
  Images images;
  std::transform(volumes.begin(), volumes.end(), std::back_inserter(images), ToImage);
  return images;
}

/** Returns the report, and for each column its name, whether it has whole numbers, and its values: a list of bytes for
 * text, or else the bytes of an array of `longdouble`. `names` has a layer, a label and a name for each. */
auto
MakeTable(bool                                                    compares,
          const nb::list &                                        first,
          const nb::list &                                        second,
          const std::vector<std::tuple<int, double, nb::bytes>> & names,
          const nb::list &                                        only,
          const std::string &                                     unit,
          std::optional<DeviceMode>                               mode)
{
  TableOptions options{ {}, {}, unit, { mode } };
  for (const auto & [layer, label, name] : names)
  {
    options.names.emplace(std::pair(layer, label), std::string(name.c_str(), name.size()));
  }
  for (const nb::handle label : only)
  {
    options.labels.push_back(ToNumber("only", label));
  }
  const Images labels = ToImages(first);
  const Images others = ToImages(second);
  LabelTable   table;
  RunInterruptibly([&](const Progress & progress) {
    options.run.progress = progress;
    table = (compares ? CompareLabels : MeasureLabels)(labels, others, options);
  });

  nb::list columns;
  for (const auto & [name, kind, numbers, texts] : table.columns)
  {
    nb::list list;
    std::for_each(
      texts.begin(), texts.end(), [&](const std::string & text) { list.append(nb::bytes(text.data(), text.size())); });
    const nb::object values =
      kind == Column::Kind::Text ? nb::object(list) : nb::bytes(numbers.data(), numbers.size() * sizeof(Number));
    columns.append(nb::make_tuple(name, kind == Column::Kind::Whole, values));
  }
  return std::pair(ToTuple(table.report), columns);
}

/** Returns the report, the field's bytes, and the metric of each level and iteration. */
auto
RegisterArrays(nb::handle                fixed,
               nb::handle                moving,
               const nb::dict &          arguments,
               double                    unit,
               std::optional<DeviceMode> mode)
{
  const Call   call = ToCall(RegisterCommand(), arguments);
  const Images images{ ToImage(fixed), ToImage(moving) };
  Registration result;
  RunInterruptibly(
    [&](const Progress & progress) { result = Register(images[0], images[1], call, unit, { mode, progress }); });

  std::vector<std::vector<double>> metrics(call[key::Levels]);
  for (const RegistrationStep & step : result.steps)
  {
    metrics[step.level - 1].push_back(step.metric);
  }
  return std::tuple(ToTuple(result.report), ToBytes(result.field), metrics);
}
} // namespace

void
BindPairs(nb::module_ & module)
{
  using namespace nb::literals; // NOLINT(google-build-using-namespace)
  module.def(
    "make_table", MakeTable, "compares"_a, "first"_a, "second"_a, "names"_a, "only"_a, "unit"_a, "mode"_a.none());
  module.def("register", RegisterArrays, "fixed"_a, "moving"_a, "arguments"_a, "unit"_a, "mode"_a.none());
}
} // namespace cudafilters::python
