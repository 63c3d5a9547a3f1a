#include "wrapping/slicer/Module.h"

#include <regex>

std::vector<std::string>
cudafilters::slicer::Translate(const Values & values)
{
  const std::string & sigma = values.at("sigma");
  if (std::regex_match(sigma, std::regex(R"(0+(\.0*)?)")))
  {
    return { "median", "--radius", "0" }; // No blur, which the recursive Gaussian cannot express.
  }
  return { "recursive-gaussian", "--sigma", sigma };
}
