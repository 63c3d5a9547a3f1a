#ifndef cudafilters_Holes_h
#define cudafilters_Holes_h

#include "wrapping/catalog/AnyImage.h"

/** The holes of all labels at once, on the host. A region is a connected part of one value, background included. */
namespace cudafilters::catalog
{
/** The numbers of two regions that touch. */
using Contact = std::array<std::uint64_t, 2>;

/** For each region of the background, the label of the innermost hole that it lies in, or zero. Region 0 is what lies
 * outside the image, with the label 0. The others follow in the order of their first pixels. */
std::vector<std::uint64_t>
FindEnclosingLabels(const std::vector<std::uint64_t> & labels, const std::vector<Contact> & contacts);

/** The CPU path of internal::FillLabelHoles. */
void
FillHolesOfLabels(const AnyImage & input, bool isFullyConnected, const AnyImage & output);
} // namespace cudafilters::catalog

#endif
