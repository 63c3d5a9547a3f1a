#ifndef cudafilters_Registration_h
#define cudafilters_Registration_h

#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/Table.h"

namespace cudafilters::catalog
{
namespace key
{
constexpr auto Method = Key<Choice>("method", "diffeomorphic|fast-symmetric|symmetric|classic", "Which of ITK's demons")
                          .Default("diffeomorphic");
constexpr auto Levels =
  Key<int>("levels", "N", "Of the pyramid; each has half the pixels of the next along an axis").Default("3").UpTo(10);
constexpr auto LevelSteps =
  Key<Lengths>("iterations", "N[,N,...]", "For all levels, or for each from the coarsest on").Default("30");
constexpr auto FieldBlur =
  Key<Lengths>("sigma", "S", "Smooths the field after each iteration; more gives a stiffer one. As in 1.5px or 2mm")
    .Default("1.5px");
} // namespace key

/** The options of `register`. It is no filter of the table, since it takes several recipes. */
const FilterCommand &
RegisterCommand();

struct RegistrationStep
{
  /** Both count from 1. */
  int level;
  int iteration;
  /** The mean squared difference before this iteration. */
  double metric;
};

struct Registration
{
  /** On the fixed image's grid: from its points to the moving image's. */
  AnyImage                      field;
  std::vector<RegistrationStep> steps;
  RunReport                     report;
};

/** Both images are in one unit. Throws std::invalid_argument. */
Registration
Register(const AnyImage &   fixed,
         const AnyImage &   moving,
         const Call &       call,
         double             millimetresPerUnit,
         const RunOptions & options);
} // namespace cudafilters::catalog

#endif
