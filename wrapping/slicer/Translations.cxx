// From the parameters of each module's description to a filter of the table.
#include "wrapping/catalog/entries/BiasKeys.h"
#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/slicer/Module.h"

namespace cudafilters::slicer
{
namespace
{
using namespace catalog; // NOLINT(google-build-using-namespace)

std::string
FullyConnected(const Values & values)
{
  constexpr Key<Choice> connectivity("connectivity", "faces|full");
  return connectivity.Parse(values.at("connectivity")).spelling == "full" ? "true" : "false";
}

Call
DiffusionCall(const std::string & method, const Values & values)
{
  std::map<std::string, std::string> options{ { "method", method },
                                              { "conductance", values.at("conductance") },
                                              { "iterations", values.at("numberOfIterations") } };
  if (const std::string & step = values.at("timeStep"); files::ToNumber(step) != 0.0)
  {
    options["time-step"] = step;
  }
  return ParseCall("diffuse", options).Set(key::KeepsType, true);
}

Call
GaussianBlurCall(const Values & values)
{
  const std::string & sigma = values.at("sigma");
  if (!sigma.empty() && sigma.find_first_not_of("0.") == std::string::npos)
  {
    return ParseCall("median", { { "radius", "0" } }); // No blur, which the recursive Gaussian cannot express.
  }
  return ParseCall("recursive-gaussian", { { "sigma", sigma } });
}

Call
IslandsCall(const Values & values)
{
  std::map<std::string, std::string> options{ { "min-size", values.at("minimumSize") },
                                              { "fully-connected", FullyConnected(values) },
                                              { "labels", "true" } };
  if (values.at("keepLargest") != "0")
  {
    options["keep-largest"] = values.at("keepLargest");
  }
  return ParseCall("islands", options);
}

Call
ResampleCall(const Values & values)
{
  Argument spacing = key::Spacing.Parse(values.at("outputPixelSpacing"));
  for (Length & length : std::any_cast<Lengths &>(spacing.value))
  {
    length = length.number == 0 ? Length{ 1, Unit::Pixels } : Length{ static_cast<float>(length.number) };
  }
  Call call = CommandNamed("resample").MakeCall({ { key::Spacing.name, spacing } });

  constexpr Key<Choice> all("interpolation",
                            "auto|linear|nearestNeighbor|bspline|hamming|cosine|welch|lanczos|blackman");
  const std::string     name = all.Parse(values.at("interpolationType")).spelling;
  call.Set(key::SincRadius, 3);
  return name == "auto" ? call : call.Set(key::Interpolation, { name == "nearestNeighbor" ? "nearest" : name });
}

Call
N4Call(const Values & values)
{
  std::map<std::string, std::string> options{ { "iterations", values.at("iterations") },
                                              { "convergence", values.at("convergenceThreshold") },
                                              { "shrink", values.at("shrinkFactor") } };
  for (const auto & [option, name] : { std::pair("mask", "maskVolume"), { "confidence", "weightVolume" } })
  {
    if (!values.at(name).empty())
    {
      options[option] = values.at(name);
    }
  }
  Call       call = ParseCall("n4", options);
  const auto set = [&](const Parameter & parameter, const char * name) {
    call.SetArgument(parameter, parameter.Parse(values.at(name)));
  };
  set(key::SplineOrder, "splineOrder");
  set(key::BiasBins, "histogramBins");
  set(key::WienerNoise, "wienerFilterNoise");
  set(key::FullWidth, "fullWidth");
  set(key::ControlPoints, "meshResolution");

  Lengths points = call[key::ControlPoints];
  std::for_each(points.begin(), points.end(), [&](Length & spans) { spans.number += call[key::SplineOrder]; });
  call.GetFilter().Check(call.Set(key::ControlPoints, points));
  return call;
}
} // namespace

Call
Translate(std::string_view module, const Values & values)
{
  const std::map<std::string_view, Call (*)(const Values &)> translations{
    { "CudaBinaryMorphology",
      [](const Values & values) -> Call {
        return ParseCall(values.at("operation"),
                         { { "radius", values.at("radius") + "mm" },
                           { "shape", values.at("shape") },
                           { "binary", values.at("label") } });
      } },
    { "CudaCurvatureDiffusion", [](const Values & values) -> Call { return DiffusionCall("curvature", values); } },
    { "CudaFillHoles",
      [](const Values & values) -> Call {
        return ParseCall("fill-holes", { { "fully-connected", FullyConnected(values) }, { "labels", "true" } });
      } },
    { "CudaGaussianBlur", GaussianBlurCall },
    { "CudaGradientDiffusion",
      [](const Values & values) -> Call {
        return DiffusionCall("gradient", values).Set(key::UseImageSpacing, values.at("useImageSpacing") == "true");
      } },
    { "CudaGrayscaleMorphology",
      [](const Values & values) -> Call {
        return ParseCall(values.at("operation"),
                         { { "radius", values.at("radius") + "mm" }, { "shape", values.at("shape") } });
      } },
    { "CudaIslands", IslandsCall },
    { "CudaMargin",
      [](const Values & values) -> Call {
        return ParseCall("margin", { { "distance", values.at("distance") + "mm" }, { "labels", "true" } });
      } },
    { "CudaMedian",
      [](const Values & values) -> Call { return ParseCall("median", { { "radius", values.at("neighborhood") } }); } },
    { "CudaN4", N4Call },
    { "CudaResample", ResampleCall },
    { "CudaSmoothLabels",
      [](const Values & values) -> Call {
        return ParseCall(values.at("method"), { { "radius", values.at("radius") + "mm" }, { "labels", "true" } });
      } },
    { "CudaSplit",
      [](const Values & values) -> Call {
        return ParseCall("split", { { "height", values.at("height") }, { "type", "int32" } });
      } },
    { "CudaWatershed",
      [](const Values & values) -> Call {
        return ParseCall("watershed",
                         { { "level", values.at("level") },
                           { "lines", values.at("noLines").empty() ? "true" : "false" },
                           { "fully-connected", FullyConnected(values) },
                           { "type", "int32" } });
      } },
  };
  return translations.at(module)(values);
}
} // namespace cudafilters::slicer
