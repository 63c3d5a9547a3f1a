#ifndef cudafilters_GreySteps_h
#define cudafilters_GreySteps_h

#include "wrapping/catalog/Filter.h"

/** What the entries for grey images share. */
namespace cudafilters::catalog
{

/** Refuses a sigma, in the spacing's unit, that the recursive Gaussian cannot express along some axis. */
void
CheckRecursions(const Call & call, const Key<Lengths> & key, const Triple<double> & sigma, const AnyImage & image);

/** For ITK's filters that take one sigma for all axes. Pixels are those of the finest axis. */
void
ResolveRoundSigmas(Call & call, const Key<Lengths> & key, const AnyImage & image, const Recipe & recipe);

/** A filter that ITK's class is built for in real types alone. Integers give `float`, with the pixels that the class
 * gives from one to the other. */
class RealFilter : public Filter
{
public:
  using Filter::Filter;

  void
  Resolve(Call & call, const AnyImage & image, Recipe & recipe) const override;

  Slot
  AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const override;
};
} // namespace cudafilters::catalog

#endif
