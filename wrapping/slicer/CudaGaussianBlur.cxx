#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  const std::string & sigma = values.at("sigma");
  if (!sigma.empty() && sigma.find_first_not_of("0.") == std::string::npos)
  {
    return catalog::ParseCall("median", { { "radius", "0" } }); // No blur, which the recursive Gaussian cannot express.
  }
  return catalog::ParseCall("recursive-gaussian", { { "sigma", sigma } });
}
