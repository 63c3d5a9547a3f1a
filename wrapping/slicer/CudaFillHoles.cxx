#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  return catalog::ParseCall("fill-holes", { { "fully-connected", FullyConnected(values) }, { "labels", "true" } });
}
