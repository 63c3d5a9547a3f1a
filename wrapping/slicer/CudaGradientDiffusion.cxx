#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  return DiffusionCall("gradient", values).Set(catalog::key::UseImageSpacing, values.at("useImageSpacing") == "true");
}
