#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  return catalog::ParseCall(values.at("method"), { { "radius", values.at("radius") + "mm" }, { "labels", "true" } });
}
