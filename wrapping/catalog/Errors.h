#ifndef cudafilters_catalog_Errors_h
#define cudafilters_catalog_Errors_h

#include <exception>
#include <string>

namespace cudafilters::catalog
{
/** An exception's message on one line, without ITK's source locations and addresses. */
std::string
OneLine(const std::exception & error);
} // namespace cudafilters::catalog

#endif
