#ifndef cudafilters_Keys_h
#define cudafilters_Keys_h

#include "cuda/pixel/Operations.h"
#include "itkMathematicalMorphologyEnums.h"
#include "wrapping/catalog/Parameter.h"

/** The parameters that several groups of filters share, or that a host or a recipe must know. The others stand beside
 * their entries. An entry may change the help and the default of any. */
namespace cudafilters::catalog::key
{
constexpr auto Type =
  Key<PixelType>("type", "TYPE", "Of the output's pixels, such as uint8, int16 or float32").NotSampled();

constexpr auto Slices =
  Key<bool>("slices", "", "Filter each slice of a volume by itself").Default("false").NotSampled();

constexpr auto Radius =
  Key<Lengths>("radius", "R", "In pixels (2, or 2,2,1 along x,y,z) or as a length (3mm, 0.5um)").Default("1");
constexpr auto Shape = Key<catalog::Shape>("shape", "S", "The structuring element: ball, box or cross").Default("ball");
constexpr auto Kernel = Key<catalog::Kernel>("kernel", "IMAGE");
constexpr auto Element =
  Kernel.Help("An image whose nonzero pixels are the structuring element").Excludes(Radius, Shape);

constexpr auto Binary =
  Key<Number>("binary", "VALUE", "Use the binary filter, with this foreground").Samples("1 1 2 0").AsPixel();
constexpr auto Background = Key<Number>("background", "VALUE", "What replaces lost foreground")
                              .Default("0")
                              .Needs(Binary)
                              .Samples("0 0 1 3 9")
                              .AsPixel();
constexpr auto SafeBorder = Key<bool>("safe-border", "", "Do not pad the image between the two passes").Default("true");
constexpr auto Boundary =
  Key<catalog::Boundary>("boundary", "B", "What lies beyond the edge: zero-flux, periodic or a pixel value");

constexpr auto Sigma =
  Key<Lengths>("sigma", "S", "In the spacing's unit (1.5, or 1,1,2.5 along x,y,z), or as in 2px or 1.5mm")
    .Default("1")
    .Samples("0.2..1 0.2..3 0.2..10");
constexpr auto Fwhm =
  Key<Lengths>("fwhm", "W", "The full width at half maximum, in place of the sigma").Excludes(Sigma).NotSampled();
constexpr auto Axis = Key<int>("axis", "N", "Filter along this axis alone; x is 0").UpTo(2);
constexpr auto Valid =
  Key<bool>("valid", "", "Keep only the pixels whose kernel lies inside the image").Default("false");

constexpr auto Lower =
  Key<Number>("lower", "VALUE", "The lowest value of the range; by default there is none").Samples("- 0..2");
constexpr auto Upper =
  Key<Number>("upper", "VALUE", "The highest value of the range; by default there is none").Samples("- 2..127");
constexpr auto Mask =
  Key<AnyImage>("mask", "IMAGE", "On the input's grid; the pixels where it is not zero stay").Required();
constexpr auto Outside =
  Key<Number>("outside", "VALUE", "What replaces the other pixels").Default("0").Samples("0..127").AsPixel();

constexpr auto FullyConnected =
  Key<bool>("fully-connected", "", "Pixels that share only an edge or a corner touch too").Default("false");
constexpr auto Labels =
  Key<bool>("labels", "", "Treat every label of a label map by itself").Default("false").NotSampled();
constexpr auto Seed = Key<Seeds>("seed", "X,Y,Z", "A pixel's index, counting from 0; may be repeated").Required();
constexpr auto MinSize =
  Key<Number>("min-size", "SIZE", "Remove smaller objects; in pixels, or as in 50um2, 20mm3 or 0.5ml")
    .Default("0")
    .Samples("0 1 2 5 200")
    .Within(Range::Size);
constexpr auto Marker =
  Key<AnyImage>("marker", "IMAGE", "On the input's grid; nowhere above it, or for an erosion below")
    .Required()
    .NotSampled();
constexpr auto Height =
  Key<Number>("height", "VALUE", "In the pixels' own unit").Default("2").Within(Range::NotNegative).AsPixel();
constexpr auto Lines = Key<bool>("lines", "", "Do not leave lines of 0 between the basins").Default("true");

constexpr auto Scales = Key<Lengths>("scales", "S,S,...", "The sigmas to look at, about the vessels' radii")
                          .Default("1,2,4")
                          .Samples("0.3..4")
                          .Within(Range::Positive);

constexpr auto Like = Key<Reference>("like", "IMAGE", "An image whose grid the output takes");
constexpr auto Spacing = Key<Lengths>("spacing", "S", "Of the output, as a sigma is given; the origin stays")
                           .Excludes(Like)
                           .Within(Range::Positive)
                           .NotSampled();
constexpr auto Interpolation =
  Key<Choice>("interpolation",
              "nearest|linear|bspline|lanczos|hamming|cosine|welch|blackman|gaussian|label|label-gaussian",
              "By default linear, and nearest for labels");
constexpr auto Transform =
  Key<Transforms>("transform",
                  "FILE",
                  "ITK's transform or field from the output's points to the input's; may be repeated")
    .Excludes(Key<Lengths>("affine"));
constexpr auto Extrapolate = Key<bool>("extrapolate", "", "Give the pixels beyond the input the value of its nearest")
                               .Default("false")
                               .Excludes(Outside);
constexpr auto Straighten = Key<bool>("straighten", "", "Give a sheared grid right angles, as after a tilted gantry")
                              .Default("false")
                              .NotSampled();
constexpr auto Affine =
  Key<Lengths>("affine",
               "M",
               "The matrix that takes the output's points to the input's, row by row, each ending with its shift");

constexpr auto Part = Key<Lengths>("region",
                                   "X,Y,Z,W,H,D",
                                   "The first pixel's index, counting from 0, and the size; X,Y,W,H keeps all slices")
                        .Excludes(Mask);

// For Slicer's modules. Its diffusions work in `float` and cast back, and its windowed sincs are narrower than
// SimpleITK's.
constexpr auto KeepsType = Key<bool>("keeps-type").Default("false").NotSampled();
constexpr auto SincRadius = Key<int>("sinc-radius").Default("5").Samples("3 5");

// ITK's further parameters, under its names.
constexpr Key<itk::MathematicalMorphologyEnums::Algorithm> Algorithm("algorithm");
constexpr auto UseImageSpacing = Key<bool>("use-image-spacing").Default("true").Samples("true true true false");
constexpr auto NormalizeAcrossScale = Key<bool>("normalize-across-scale").Default("false");

/** ITK's sums of reals depend on it. Without a value, it is that of a new filter. */
constexpr auto WorkUnits = Key<int>("work-units").NotSampled();

// Of a recipe's elementary steps.
constexpr Key<Number>              Constant("constant");
constexpr Key<internal::Operation> Operation("operation");
constexpr Key<Int3>                Axes("axes");
constexpr Key<Index>               Shift("shift");
constexpr Key<Region>              Frame("frame");
} // namespace cudafilters::catalog::key

#endif
