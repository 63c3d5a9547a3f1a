#include "cuda/morphology/TableProgram.h"

#include <cstring>
#include <map>
#include <set>
#include <tuple>

namespace cudafilters::internal
{
namespace
{
/** Costs are counted in reads of the table. Growing it takes two reads and a write, also in the halo, and two
 * barriers. */
constexpr double GrowCost = 5;
constexpr double GatherCost = 4;

/** The cost of a shift that lies one row below another, and so shares most of its reads. */
constexpr double SharedReadCost = 1.0 / RowsPerWarp;

/** Rows of the input are fetched four pixels at a time, so pieces start at multiples of four. */
constexpr int QuadColumns = 4;

/** The x-runs, relative to a piece's corner, whose columns span the same planes. */
struct Layer
{
  std::vector<Run> runs;

  /** Points must come in memory order. */
  void
  Add(int x, int y)
  {
    if (!runs.empty() && runs.back().first.y == y && runs.back().first.x + runs.back().length == x)
    {
      ++runs.back().length;
    }
    else
    {
      runs.push_back({ { x, y }, 1 });
    }
  }
};

/** The cheapest sequence of table lengths, from 1, that covers the runs. Each may triple the last. */
std::vector<int>
ChooseTableLengths(const std::vector<Run> & runs)
{
  std::vector<double>                 runsOfLength(1);
  std::set<std::tuple<int, int, int>> earlier;
  for (const Run & run : runs)
  {
    runsOfLength.resize(std::max<std::size_t>(runsOfLength.size(), run.length + 1));
    runsOfLength[run.length] += earlier.count({ run.first.x, run.first.y - 1, run.length }) > 0 ? SharedReadCost : 1;
    earlier.emplace(run.first.x, run.first.y, run.length);
  }
  const int longest = static_cast<int>(runsOfLength.size()) - 1;

  // From a table of each length: the cost of all runs at least that long, and the next table, or 0.
  std::vector<std::pair<double, int>> best(longest + 1);
  for (int table = longest; table >= 1; --table)
  {
    std::vector<std::pair<double, int>> options;
    double                              reads = 0;
    for (int length = table; length <= longest; ++length)
    {
      if (length > table && length <= 3 * table)
      {
        options.emplace_back(reads + GrowCost + (table == 1 ? 1 : 0) + best[length].first, length);
      }
      reads += runsOfLength[length] * DivideUp(length, table);
    }
    options.emplace_back(reads, 0);
    best[table] = *std::min_element(options.begin(), options.end());
  }

  std::vector<int> lengths;
  for (int table = 1; table != 0; table = best[table].second)
  {
    lengths.push_back(table);
  }
  return lengths;
}

class Compiler
{
public:
  /** Makes the table the maximum over `length` planes from `origin`. */
  void
  LoadTable(const Int3 & origin, int length)
  {
    const bool extends = m_ColumnLength > 0 && origin.x == m_Column.x && origin.y == m_Column.y &&
                         origin.z <= m_Column.z && origin.z + length >= m_Column.z + m_ColumnLength;
    StartRound().restarts = extends ? 0 : 1;
    for (int z = origin.z; z < origin.z + length; ++z)
    {
      if (!extends || z < m_Column.z || z >= m_Column.z + m_ColumnLength)
      {
        ++CurrentRound().planes;
        m_Program.operands.push_back({ { origin.x, origin.y, z } });
        m_Program.cost += GatherCost;
      }
    }
    m_Column = origin;
    m_ColumnLength = length;
  }

  void
  Cover(const Layer & layer)
  {
    for (const Run & run : layer.runs)
    {
      m_Program.haloX = std::max(m_Program.haloX, RoundUp(run.first.x + run.length - 1, QuadColumns));
      m_Program.haloY = std::max(m_Program.haloY, run.first.y);
    }
    const std::vector<int> lengths = ChooseTableLengths(layer.runs);
    for (std::size_t i = 0; i + 1 < lengths.size(); ++i)
    {
      CoverRuns(layer.runs, lengths[i], lengths[i + 1]);
      Grow(lengths[i], lengths[i + 1]);
    }
    CoverRuns(layer.runs, lengths.back(), TableWidth);
  }

  TableProgram
  Finish()
  {
    m_Program.operands.emplace_back();
    return std::move(m_Program);
  }

private:
  TableRound &
  CurrentRound()
  {
    return m_Program.rounds.back();
  }

  TableRound &
  StartRound()
  {
    m_Program.cost += 2;
    return m_Program.rounds.emplace_back();
  }

  /** From runs of one length to runs at most three times as long. */
  void
  Grow(int from, int to)
  {
    TableRound & round = StartRound();
    for (int covered = from == 1 ? 0 : from; covered < to; covered += from)
    {
      ++round.growShifts;
      m_Program.operands.push_back({ { std::min(covered, to - from) } });
      m_Program.cost += 1;
    }
  }

  /** Emits the shifts that cover all runs at least as long as `table`, and shorter than `nextTable`. */
  void
  CoverRuns(const std::vector<Run> & runs, int table, int nextTable)
  {
    std::vector<std::pair<int, int>> shifts;
    for (const Run & run : runs)
    {
      for (int covered = 0; table <= run.length && run.length < nextTable && covered < run.length; covered += table)
      {
        shifts.emplace_back(run.first.x + std::min(covered, run.length - table), run.first.y);
      }
    }
    std::sort(shifts.begin(), shifts.end());
    for (std::size_t i = 0; i < shifts.size(); ++i)
    {
      const auto [x, y] = shifts[i];
      if (i > 0 && shifts[i - 1] == std::pair(x, y - 1))
      {
        ++m_Program.operands.back().height;
        m_Program.cost += SharedReadCost;
      }
      else
      {
        ++CurrentRound().resultShifts;
        m_Program.operands.push_back({ { x, y } });
        m_Program.cost += 1;
      }
    }
  }

  TableProgram m_Program;

  Int3 m_Column;
  int  m_ColumnLength = 0;
};

/** The size of the fewest equal pieces, none larger than `most`, that cover `size`. */
int
PieceSize(int size, int most)
{
  return DivideUp(size, DivideUp(size, most));
}
} // namespace

std::vector<std::byte>
TableProgram::Bytes() const
{
  const std::size_t      roundBytes = sizeof(TableRound) * rounds.size();
  std::vector<std::byte> bytes(roundBytes + sizeof(TableOperand) * operands.size());
  std::memcpy(bytes.data(), rounds.data(), roundBytes);
  std::memcpy(bytes.data() + roundBytes, operands.data(), bytes.size() - roundBytes);
  return bytes;
}

TableProgram
CompileElement(const Element & element, int tableRows)
{
  // At least half of the table's width and height remains for the tile.
  const Int3 radius = Convert<int>(element.Radius());
  const Int3 corner{ -RoundUp(radius.x, QuadColumns), -radius.y };
  const int  pieceWidth = RoundUp(PieceSize(radius.x - corner.x + 1, TableWidth / 2), QuadColumns);
  const int  pieceHeight = PieceSize(2 * radius.y + 1, tableRows / 2);

  // Sorted by piece, then by depth, so that nested columns follow each other.
  std::map<std::tuple<int, int, int, int>, Layer> layers;
  for (const Run & column : element.RunsAlong(2))
  {
    const Int3 at = column.first - corner;
    layers[{ at.y / pieceHeight, at.x / pieceWidth, column.length, at.z }].Add(at.x % pieceWidth, at.y % pieceHeight);
  }

  Compiler compiler;
  for (const auto & [key, layer] : layers)
  {
    const auto [pieceY, pieceX, depth, z] = key;
    compiler.LoadTable(corner + Int3{ pieceX * pieceWidth, pieceY * pieceHeight, z }, depth);
    compiler.Cover(layer);
  }
  return compiler.Finish();
}
} // namespace cudafilters::internal
