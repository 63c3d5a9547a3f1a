#include "wrapping/slicer/Module.h"

cudafilters::catalog::Call
cudafilters::slicer::Translate(const Values & values)
{
  namespace key = catalog::key;
  catalog::Argument spacing = key::Spacing.Parse(values.at("outputPixelSpacing"));
  for (catalog::Length & length : std::any_cast<catalog::Lengths &>(spacing.value))
  {
    length = length.number == 0 ? catalog::Length{ 1, catalog::Unit::Pixels }
                                : catalog::Length{ static_cast<float>(length.number) };
  }
  catalog::Call call = catalog::CommandNamed("resample").MakeCall({ { key::Spacing.name, spacing } });

  constexpr catalog::Key<catalog::Choice> all(
    "interpolation", "auto|linear|nearestNeighbor|bspline|hamming|cosine|welch|lanczos|blackman");
  const std::string name = all.Parse(values.at("interpolationType")).spelling;
  const bool        isSinc = key::SincWindow.placeholder.find(name) != std::string_view::npos;
  return name == "auto"
           ? call
           : call.Set(isSinc ? key::SincWindow : key::Interpolation, { name == "nearestNeighbor" ? "nearest" : name });
}
