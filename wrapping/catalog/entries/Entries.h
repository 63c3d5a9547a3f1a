#ifndef cudafilters_entries_Entries_h
#define cudafilters_entries_Entries_h

#include "wrapping/catalog/Filter.h"

/** Each source in this folder describes a group of filters, and ends with their list. */
namespace cudafilters::catalog::entry
{
/** They are never destroyed, since other threads may filter while the process exits. */
using Entries = std::vector<const Filter *>;

using Group = Entries();
Group RankEntries, LinearEntries, GaussianEntries, MorphologyEntries, PointwiseEntries, ArithmeticEntries,
  ElementaryEntries, CropEntries, ObjectEntries, ReconstructionEntries, WatershedEntries, LabelWindowEntries,
  LabelObjectEntries, ResampleEntries, DiffusionEntries, DerivativeEntries, BiasEntries, DemonsEntries, MeasureEntries,
  ComparisonEntries;

/** In the order of the command's help. */
constexpr std::array AllGroups{ RankEntries,           LinearEntries,     GaussianEntries,    MorphologyEntries,
                                PointwiseEntries,      ArithmeticEntries, ElementaryEntries,  ObjectEntries,
                                ReconstructionEntries, WatershedEntries,  LabelWindowEntries, LabelObjectEntries,
                                CropEntries,           ResampleEntries,   DiffusionEntries,   DerivativeEntries,
                                BiasEntries,           DemonsEntries,     MeasureEntries,     ComparisonEntries };
} // namespace cudafilters::catalog::entry

#endif
