#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  return catalog::ParseCall("watershed",
                            { { "level", values.at("level") },
                              { "lines", values.at("noLines").empty() ? "true" : "false" },
                              { "fully-connected", FullyConnected(values) },
                              { "type", "int32" } });
}
