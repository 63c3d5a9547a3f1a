// A label's holes are the pieces that the graph of regions falls into without that label, except the outside's.
//
// The labels are halved again and again. While one half is in question, all regions of other labels that touch are
// merged, so each level of the recursion looks at each contact at most twice.
#include "wrapping/catalog/host/Holes.h"

#include "wrapping/catalog/Recipe.h"
#include "wrapping/catalog/host/HostObjects.h"

#include <numeric>
#include <utility>

namespace cudafilters::catalog
{
namespace
{
/** Some merged regions. */
struct Piece
{
  std::uint64_t firstRegion;

  /** Zero unless it is one region, of a label that is in question. */
  std::uint64_t label;
};

/** Of nested holes, the innermost begins last. The outside's first region, 0, stands for no hole. */
using Hole = Piece;

using LabelIterator = std::vector<std::uint64_t>::const_iterator;

/** The innermost hole of each piece, among those of some sorted labels. The pieces are sorted by their first regions.
 */
std::vector<Hole>
FindHoles(const std::vector<Piece> &   pieces,
          const std::vector<Contact> & contacts,
          LabelIterator                begin,
          LabelIterator                end)
{
  const auto isInQuestion = [&](std::uint64_t piece) {
    return *begin <= pieces[piece].label && pieces[piece].label <= end[-1];
  };
  std::vector<std::uint64_t> merged(pieces.size());
  std::iota(merged.begin(), merged.end(), 0);
  const auto rootOf = [&](std::uint64_t piece) {
    while (merged[piece] != piece)
    {
      piece = merged[piece] = merged[merged[piece]];
    }
    return piece;
  };
  std::vector<Contact> remaining;
  for (const auto & [a, b] : contacts)
  {
    if (isInQuestion(a) || isInQuestion(b))
    {
      remaining.push_back({ a, b });
      continue;
    }
    const auto [low, high] = std::minmax({ rootOf(a), rootOf(b) });
    merged[high] = low;
  }

  std::vector<Piece> larger;
  for (std::uint64_t piece = 0; piece < pieces.size(); ++piece)
  {
    merged[piece] = merged[piece] == piece ? larger.size() : merged[merged[piece]];
    if (merged[piece] == larger.size())
    {
      larger.push_back({ pieces[piece].firstRegion, isInQuestion(piece) ? pieces[piece].label : 0 });
    }
  }
  for (Contact & contact : remaining)
  {
    contact = { merged[contact[0]], merged[contact[1]] };
  }

  std::vector<Hole> holes(larger.size());
  if (end - begin == 1)
  {
    std::transform(larger.begin() + 1, larger.end(), holes.begin() + 1, [&](const Piece & piece) {
      return piece.label == 0 ? Hole{ piece.firstRegion, *begin } : Hole{};
    });
  }
  else if (std::any_of(larger.begin() + 1, larger.end(), [](const Piece & piece) { return piece.label == 0; }))
  {
    const auto              middle = begin + (end - begin) / 2;
    const std::vector<Hole> lower = FindHoles(larger, remaining, begin, middle);
    const std::vector<Hole> upper = FindHoles(larger, remaining, middle, end);
    std::transform(lower.begin(), lower.end(), upper.begin(), holes.begin(), [](const Hole & a, const Hole & b) {
      return a.firstRegion > b.firstRegion ? a : b;
    });
  }
  return Gather(holes, merged);
}

/** Two regions touch along many runs, and most repeats come soon. */
class ContactList
{
public:
  std::vector<Contact> contacts;

  void
  Add(std::uint64_t a, std::uint64_t b)
  {
    const Contact contact{ std::min(a, b), std::max(a, b) };
    if (a != b && std::exchange(m_Recent[(contact[0] * 31 + contact[1] * 1021) % m_Recent.size()], contact) != contact)
    {
      contacts.push_back(contact);
    }
  }

private:
  std::vector<Contact> m_Recent = std::vector<Contact>(1 << 16);
};
} // namespace

std::vector<std::uint64_t>
FindEnclosingLabels(const std::vector<std::uint64_t> & labels, const std::vector<Contact> & contacts)
{
  std::vector<std::uint64_t> sorted = labels;
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  std::vector<std::uint64_t> enclosing(labels.size());
  if (sorted.size() > 1)
  {
    std::vector<Piece> regions;
    regions.reserve(labels.size());
    for (const std::uint64_t label : labels)
    {
      regions.push_back({ regions.size(), label });
    }
    const std::vector<Hole> holes = FindHoles(regions, contacts, sorted.begin() + 1, sorted.end());
    std::transform(holes.begin(), holes.end(), enclosing.begin(), std::mem_fn(&Hole::label));
  }
  return enclosing;
}

void
FillHolesOfLabels(const AnyImage & input, bool isFullyConnected, const AnyImage & output)
{
  const HostObjects found(input, isFullyConnected, Grouping::AllValues);
  const Extent      size = input.region.Size();
  ContactList       list;
  found.ForEachContact(
    [&](std::size_t run, std::size_t other) { list.Add(found.runs[run].object + 1, found.runs[other].object + 1); });
  for (const HostObjects::Run & run : found.runs)
  {
    const std::int64_t row = run.begin / size.x;
    const auto         isEnd = [&](std::int64_t index, int axis) { return index == 0 || index == size[axis] - 1; };
    if (run.begin % size.x == 0 || run.end % size.x == 0 || isEnd(row % size.y, 1) ||
        (input.dimension == 3 && isEnd(row / size.y, 2)))
    {
      list.Add(0, run.object + 1);
    }
  }

  std::vector<std::uint64_t> labels{ 0 };
  std::transform(
    found.objects.begin(), found.objects.end(), std::back_inserter(labels), std::mem_fn(&HostObjects::Object::label));
  const std::vector<std::uint64_t> enclosing = FindEnclosingLabels(labels, list.contacts);
  found.Paint(output,
              [&](const HostObjects::Run & run) { return run.label != 0 ? run.label : enclosing[run.object + 1]; });
}
} // namespace cudafilters::catalog
