#include "wrapping/slicer/Module.h"

std::vector<std::string>
cudafilters::slicer::Translate(const Values & values)
{
  return { values.at("operation"), "--radius", values.at("radius") + "mm", "--shape", values.at("shape") };
}
