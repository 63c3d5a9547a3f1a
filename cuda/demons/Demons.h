#ifndef cudafilters_Demons_h
#define cudafilters_Demons_h

#include "cuda/resample/Resample.h"

#include <array>

/** The work on pixels in demons; see Thirion, "Image matching as a diffusion process", 1998, and Vercauteren et al.,
 * "Diffeomorphic demons", 2009. */
namespace cudafilters::internal
{
enum class Forces : std::uint8_t
{
  Classic,
  Symmetric,
  Efficient ///< ITK's ESM function, which the fast symmetric and the diffeomorphic filters use.
};

/** In the order of ITK's ESMDemonsRegistrationFunctionEnums::Gradient. Classic forces take the second or the last. */
enum class ForceGradient : std::uint8_t
{
  Symmetric,
  Fixed,
  WarpedMoving,
  MappedMoving
};

struct ForceRule
{
  ForceGradient gradient;

  /** Divides the squared difference in the denominator. With efficient forces, a negative one leaves that term out. */
  double normalizer;
  double leastDifference;
};

struct DemonsLayout
{
  int    dimension;
  Forces forces;

  /** `float` or `double`. */
  PixelType fieldType;
  GridSteps fixed;
  GridSteps moving;
  GridSteps field;

  /** The pixels of each of ITK's work units. */
  std::int64_t piecePixels;
};

/** Of one work unit after another. */
struct ForceSums
{
  std::vector<double> squaredDifferences;
  std::vector<double> squaredChanges;

  /** Of all units: the pixels that have a difference. */
  std::uint64_t pixels;
};

/** For each axis, an odd number of weights. */
using FieldWeights = std::array<std::vector<double>, 3>;

constexpr std::size_t MostFieldWeights = 1025;

/** A field of displacements on the device, which the host improves in iterations. */
class DemonsSession
{
public:
  virtual ~DemonsSession() = default;

  /** Makes a new update. */
  virtual ForceSums
  ComputeUpdate(const ForceRule & rule) = 0;

  virtual void
  SmoothUpdate(const FieldWeights & weights) = 0;

  virtual void
  SmoothField(const FieldWeights & weights) = 0;

  virtual void
  AddUpdate() = 0;

  virtual double
  LargestSquaredUpdate() = 0;

  /** The update is halved so many times, and composed with itself as often, before the field follows it. */
  virtual void
  ComposeWithUpdate(int halvings) = 0;

  /** Into a whole image in host memory. */
  virtual void
  CopyFieldTo(const View & image) = 0;

  /** Throws if the caller wants to abort. */
  virtual void
  Report() = 0;
};

/** The field on `grid`, which has the fixed image's region, after `iterate` has run. `initial` may be null. */
Step
DemonsStep(const Plan &                         fixed,
           const Plan &                         moving,
           const Plan &                         initial,
           const Grid &                         grid,
           const DemonsLayout &                 layout,
           std::function<void(DemonsSession &)> iterate);
} // namespace cudafilters::internal

#endif
