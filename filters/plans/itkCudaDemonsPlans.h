#ifndef itkCudaDemonsPlans_h
#define itkCudaDemonsPlans_h

#include "cuda/demons/Demons.h"

/** Internal. ITK's four filters of demons. */
namespace cudafilters::internal
{
enum class DemonsMethod : std::uint8_t
{
  Classic,
  Symmetric,
  FastSymmetric,
  Diffeomorphic
};

struct DemonsRule
{
  DemonsMethod method;
  int          dimension;
  PixelType    fieldType;
  int          workUnits;
  /** Only a guess for the choice of device. */
  double iterations;

  /** In pixels. Unset for no smoothing. */
  std::optional<Spacing> fieldSigma;
  std::optional<Spacing> updateSigma;
  double                 maximumError;
  unsigned int           maximumKernelWidth;

  double        leastDifference;
  ForceGradient gradient = ForceGradient::Fixed;
  /** In pixels, for the last two methods. */
  double longestStep = 0;
  bool   isFirstOrder = false;
};

/** Improves a field on the device. Its rule may change between iterations, as ITK's observers may change it. */
class DemonsIterations
{
public:
  DemonsIterations(DemonsSession & session, const Spacing & fixedSpacing, const Spacing & fieldSpacing)
    : m_Session(session)
    , m_FixedSpacing(fixedSpacing)
    , m_FieldSpacing(fieldSpacing)
  {}

  /** ITK's getters. They keep their values if no pixel lies inside the moving image. */
  struct Errors
  {
    double metric = std::numeric_limits<double>::max();
    double rmsChange = std::numeric_limits<double>::max();
  };

  void
  Advance(const DemonsRule & rule, Errors & errors);

  void
  CopyFieldTo(const View & image)
  {
    m_Session.CopyFieldTo(image);
  }

private:
  double
  NormalizerOf(const DemonsRule & rule) const;

  int
  CountHalvings(const DemonsRule & rule);

  DemonsSession & m_Session;
  Spacing         m_FixedSpacing;
  Spacing         m_FieldSpacing;
};

namespace plans
{
/** The field after `steer` has run. It lies on the grid of `initial`, or if that is null, of the fixed image. */
Plan
Demons(const Plan &                            fixed,
       const Plan &                            moving,
       const Plan &                            initial,
       const DemonsRule &                      rule,
       std::function<void(DemonsIterations &)> steer);
} // namespace plans
} // namespace cudafilters::internal

#endif
