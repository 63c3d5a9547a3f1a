#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  std::map<std::string, std::string> options{ { "min-size", values.at("minimumSize") },
                                              { "fully-connected", FullyConnected(values) },
                                              { "labels", "true" } };
  if (values.at("keepLargest") != "0")
  {
    options["keep-largest"] = values.at("keepLargest");
  }
  return catalog::ParseCall("islands", options);
}
