#include "wrapping/slicer/Module.h"

std::vector<std::string>
cudafilters::slicer::Translate(const Values & values)
{
  return { "median", "--radius", values.at("neighborhood") };
}
