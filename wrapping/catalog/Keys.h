#ifndef cudafilters_Keys_h
#define cudafilters_Keys_h

#include "itkMathematicalMorphologyEnums.h"
#include "wrapping/catalog/Parameter.h"

/** The parameters of all filters. A filter's entry lists its own, and may change their help and defaults. */
namespace cudafilters::catalog::key
{
constexpr auto Type = Key<PixelType>("type", "TYPE", "Of the output's pixels, such as uint8, int16 or float32");

constexpr auto Wrap = Key<bool>("wrap", "", "Integers that do not fit wrap around, as in ITK").Default("false");

constexpr auto Radius =
  Key<Lengths>("radius", "R", "In pixels (2, or 2,2,1 along x,y,z) or millimetres (3mm)").Default("1");
constexpr auto Shape = Key<catalog::Shape>("shape", "S", "The structuring element: ball, box or cross").Default("ball");
constexpr auto Kernel = Key<catalog::Kernel>("kernel", "IMAGE");
constexpr auto Element =
  Kernel.Help("An image whose nonzero pixels are the structuring element").Excludes(Radius, Shape);
constexpr auto Rank = Key<double>("rank", "SHARE", "0 is the minimum, 1 the maximum").Default("0.5").UpTo(1);

constexpr auto Binary = Key<Number>("binary", "VALUE", "Use the binary filter, with this foreground");
constexpr auto Background =
  Key<Number>("background", "VALUE", "What replaces lost foreground").Default("0").Needs(Binary);
constexpr auto SafeBorder = Key<bool>("safe-border", "", "Do not pad the image between the two passes").Default("true");
constexpr auto Boundary =
  Key<catalog::Boundary>("boundary", "B", "What lies beyond the edge: zero-flux, periodic or a pixel value");

constexpr auto Sigma =
  Key<Lengths>("sigma", "S", "In the spacing's unit (1.5, or 1,1,2.5 along x,y,z), or as in 2px or 1.5mm").Default("1");
constexpr auto MaximumKernelWidth =
  Key<int>("maximum-kernel-width", "PIXELS", "Cut the kernel off this far from its middle; ITK's default is 32");
constexpr auto Axis = Key<int>("axis", "N", "Filter along this axis alone; x is 0").UpTo(2);
constexpr auto Order = Key<int>("order", "N", "Of the derivative along that axis").Default("0").UpTo(2).Needs(Axis);
constexpr auto Normalize = Key<bool>("normalize", "", "Divide the kernel by its sum").Default("false");
constexpr auto Valid =
  Key<bool>("valid", "", "Keep only the pixels whose kernel lies inside the image").Default("false");

constexpr auto Lower = Key<Number>("lower", "VALUE", "The lowest value of the range; by default there is none");
constexpr auto Upper = Key<Number>("upper", "VALUE", "The highest value of the range; by default there is none");
constexpr auto Mask =
  Key<AnyImage>("mask", "IMAGE", "On the input's grid; the pixels where it is not zero stay").Required();
constexpr auto Outside = Key<Number>("outside", "VALUE", "What replaces the other pixels").Default("0");

constexpr auto FullyConnected =
  Key<bool>("fully-connected", "", "Pixels that share only an edge or a corner touch too").Default("false");
constexpr auto Labels = Key<bool>("labels", "", "Treat every label of a label map by itself").Default("false");
constexpr auto Bins = Key<int>("bins", "N", "Of the histogram").Default("256");
constexpr auto Seed = Key<Seeds>("seed", "X,Y,Z", "A pixel's index, counting from 0; may be repeated").Required();
constexpr auto Squared = Key<bool>("squared", "", "Give the square of the distance, with its sign").Default("false");
constexpr auto Distance = Key<Lengths>("distance", "D", "Such as 5mm or 3px; a negative one shrinks").Required();
constexpr auto MinSize = Key<Number>("min-size", "PIXELS", "Remove objects of fewer pixels").Default("0");
constexpr auto KeepLargest = Key<Number>("keep-largest", "N", "Keep only so many objects");
constexpr auto Marker =
  Key<AnyImage>("marker", "IMAGE", "On the input's grid; nowhere above it, or for an erosion below").Required();
constexpr auto By =
  Key<Choice>("by", "dilation|erosion", "Whether the marker rises to the image or sinks to it").Default("dilation");
constexpr auto Height = Key<Number>("height", "VALUE", "In the pixels' own unit").Default("2");
constexpr auto Valued =
  Key<bool>("valued", "", "Keep their values, and give the rest the type's other extreme").Default("false");
constexpr auto ByReconstruction =
  Key<bool>("by-reconstruction", "", "Leave the outline of whatever stays as it is").Default("false");
constexpr auto PreserveIntensities = Key<bool>("preserve-intensities", "", "Also restore the peaks of what stays")
                                       .Default("false")
                                       .Needs(ByReconstruction);
constexpr auto Markers =
  Key<AnyImage>("markers", "IMAGE", "On the input's grid; flood from these labels instead of the minima");
constexpr auto Level =
  Key<Number>("level", "VALUE", "Minima no deeper than this get no basin of their own").Default("0");
constexpr auto Lines = Key<bool>("lines", "", "Do not leave lines of 0 between the basins").Default("true");

constexpr auto RangeSigma =
  Key<double>("range-sigma", "VALUE", "Pixels whose values differ by much more than this do not mix").Default("50");
constexpr auto Method =
  Key<Choice>("method", "gradient|curvature", "Perona and Malik's, or one that keeps finer detail").Default("gradient");
constexpr auto Iterations = Key<int>("iterations", "N", "More of them smooth more").Default("5");
constexpr auto Conductance =
  Key<double>("conductance", "C", "Edges weaker than this many times the mean gradient are smoothed").Default("3");
constexpr auto TimeStep = Key<double>("time-step", "T", "Of one iteration; by default a stable one for the spacing");
constexpr auto Scales =
  Key<Lengths>("scales", "S,S,...", "The sigmas to look at, about the vessels' radii").Default("1,2,4");
constexpr auto Dark = Key<bool>("dark", "", "The vessels are darker than what surrounds them").Default("false");
constexpr auto Alpha = Key<double>("alpha", "A", "Lower values accept more of what is flat").Default("0.5");
constexpr auto Beta = Key<double>("beta", "B", "Higher values accept more of what is round").Default("0.5");
constexpr auto Gamma = Key<double>("gamma", "G", "Contrast well below this counts as noise").Default("5");
constexpr auto Amount = Key<double>("amount", "A", "The share of the detail that is added").Default("0.5");
constexpr auto Threshold = Key<double>("threshold", "VALUE", "Detail below this stays as it is").Default("0");

constexpr auto Like = Key<Reference>("like", "IMAGE", "An image whose grid the output takes");
constexpr auto Spacing =
  Key<Lengths>("spacing", "S", "Of the output, as a sigma is given; the origin stays").Excludes(Like);
constexpr auto Interpolation =
  Key<Choice>("interpolation", "nearest|linear|bspline", "By default linear, and nearest for labels");
constexpr auto Straighten =
  Key<bool>("straighten", "", "Give a sheared grid right angles, as after a tilted gantry").Default("false");
constexpr auto Affine =
  Key<Lengths>("affine",
               "M",
               "The matrix that takes the output's points to the input's, row by row, each ending with its shift");

// For Slicer's modules. Its diffusions work in `float` and cast back, and its windowed sincs run on the CPU.
constexpr auto        KeepsType = Key<bool>("keeps-type").Default("false");
constexpr Key<Choice> SincWindow("interpolation-window", "hamming|cosine|welch|lanczos|blackman");

// ITK's further parameters, under its names.
constexpr Key<itk::MathematicalMorphologyEnums::Algorithm> Algorithm("algorithm");
constexpr Key<Number>                                      BoundaryValue("boundary-value");
constexpr Key<bool>                                        BoundaryToForeground("boundary-to-foreground");
constexpr Key<Triple<double>>                              Variance("variance"); ///< Instead of Sigma.
constexpr auto                                             MaximumError = Key<double>("maximum-error").Default("0.01");
constexpr auto          FilterDimensionality = Key<int>("filter-dimensionality").Default("3");
constexpr auto          UseImageSpacing = Key<bool>("use-image-spacing").Default("true");
constexpr auto          NormalizeAcrossScale = Key<bool>("normalize-across-scale").Default("false");
constexpr Key<AnyImage> Limit("limit"); ///< The mask of a reconstruction.
} // namespace cudafilters::catalog::key

#endif
