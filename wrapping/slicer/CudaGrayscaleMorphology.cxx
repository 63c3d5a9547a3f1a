#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  return catalog::ParseCall(values.at("operation"),
                            { { "radius", values.at("radius") + "mm" }, { "shape", values.at("shape") } });
}
