#ifndef cudafilters_slicer_Module_h
#define cudafilters_slicer_Module_h

#include <map>
#include <string>
#include <vector>

/** A module is its description and a translation into the command's terms. This is Slicer's protocol around them. */
namespace cudafilters::slicer
{
/** By the names in the description, with its defaults filled in. */
using Values = std::map<std::string, std::string>;

/** Returns a filter of the command, and then its options. Each module defines it. */
std::vector<std::string>
Translate(const Values & values);

/** Returns the exit status. */
int
RunModule(const std::vector<std::string> & arguments, const char * description, decltype(Translate) translate);
} // namespace cudafilters::slicer

#endif
