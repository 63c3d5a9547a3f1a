#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  return catalog::ParseCall("split", { { "height", values.at("height") }, { "type", "int32" } });
}
