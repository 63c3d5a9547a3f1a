#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  return catalog::ParseCall("margin", { { "distance", values.at("distance") + "mm" }, { "labels", "true" } });
}
