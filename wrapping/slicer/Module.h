#ifndef cudafilters_slicer_Module_h
#define cudafilters_slicer_Module_h

#include "wrapping/catalog/Table.h"

/** A module is its description and a translation into a filter of the table. This is Slicer's protocol around them. */
namespace cudafilters::slicer
{
/** By the names in the description, with its defaults filled in. */
using Values = std::map<std::string, std::string>;

/** Each module defines it. */
catalog::Call
Translate(const Values & values);

/** The value of --fully-connected, for a module that has the parameter "connectivity". */
std::string
FullyConnected(const Values & values);

/** What the two modules of anisotropic diffusion share. */
catalog::Call
DiffusionCall(const std::string & method, const Values & values);

/** Returns the exit status. */
int
RunModule(const std::vector<std::string> & arguments, const char * description, decltype(Translate) translate);
} // namespace cudafilters::slicer

#endif
