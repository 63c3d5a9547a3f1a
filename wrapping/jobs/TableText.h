#ifndef cudafilters_TableText_h
#define cudafilters_TableText_h

#include "wrapping/catalog/LabelTables.h"

/** Numbers have the fewest digits that read back as the same `double`. */
namespace cudafilters::jobs
{
/** As in RFC 4180, with line feeds. A missing number is an empty field. */
std::string
ToCsv(const catalog::LabelTable & table);

/** A list with an object for each row. A missing number is null. */
std::string
ToJson(const catalog::LabelTable & table);
} // namespace cudafilters::jobs

#endif
