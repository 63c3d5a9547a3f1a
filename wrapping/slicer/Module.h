#ifndef cudafilters_slicer_Module_h
#define cudafilters_slicer_Module_h

#include "wrapping/catalog/Table.h"

/** A module is its description and a translation into a filter of the table. This is Slicer's protocol around them. */
namespace cudafilters::slicer
{
/** By the names in the description, with its defaults filled in. */
using Values = std::map<std::string, std::string>;

catalog::Call
Translate(std::string_view module, const Values & values);

/** Returns the exit status. */
int
RunModule(const std::vector<std::string> & arguments, std::string_view module, const char * description);
} // namespace cudafilters::slicer

#endif
