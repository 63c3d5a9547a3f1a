#ifndef cudafilters_DemonsKeys_h
#define cudafilters_DemonsKeys_h

#include "plans/itkCudaDemonsPlans.h"
#include "wrapping/catalog/Call.h"

/** What the entries of demons share with their CPU path. Their operand is the fixed image, and their result the field.
 */
namespace cudafilters::catalog::entry
{
constexpr Key<HeldImage> Moving("moving");
constexpr Key<HeldImage> InitialField("initial-field");
constexpr auto           DemonsIterationCount = Key<int>("number-of-iterations").Default("10");
constexpr auto           MaximumRmsError = Key<double>("maximum-rms-error").Default("0");
/** In pixels. */
constexpr auto FieldSigma = Key<Lengths>("standard-deviations").Default("1");

DemonsRule
DemonsRuleOf(const Call & call, int dimension);
} // namespace cudafilters::catalog::entry

#endif
