#ifndef cudafilters_Measuring_h
#define cudafilters_Measuring_h

#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::entry
{
/** A filter whose results are its measures, by the names of SimpleITK's getters. Its image is a byte without meaning.
 * Only what `measure` and `compare` ask for has a CPU path here, since the accelerator leaves that to its library. */
struct Measuring : FilterWithoutClass
{
  explicit Measuring(std::string_view name, std::vector<Parameter> parameters = {})
    : FilterWithoutClass({ name, "", "", Gives::Labels, std::move(parameters) }, Span::WholeImage)
  {}

  AnyImage
  DescribeOutput(const Call & /*call*/, const Images & /*inputs*/) const override
  {
    return { {}, 0, { {}, { 1, 1, 1 } } };
  }

  void
  Compute(const Call & /*call*/, const Images & inputs, const HostOutput & output) const final
  {
    *output.Data<std::uint8_t>() = 0;
    output.measures = MeasureOnCpu(inputs);
  }

  virtual Measures
  MeasureOnCpu(const Images & /*inputs*/) const
  {
    throw std::logic_error(std::string(name) + " has no CPU path");
  }
};

} // namespace cudafilters::catalog::entry

#endif
