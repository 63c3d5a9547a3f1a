#ifndef cudafilters_FilterFile_h
#define cudafilters_FilterFile_h

#include "wrapping/files/ImageReader.h"
#include "wrapping/files/ImageWriter.h"
#include "wrapping/jobs/FilterVolumes.h"

namespace cudafilters::jobs
{
class Viewer;

/** Reads, filters and writes one file. FilterFiles overlaps these three stages for successive files. */
class FileJob
{
public:
  /** Reads the header, and throws for every error that can be found without the pixels. */
  explicit FileJob(const Request & request);

  /** The host memory that its pixels take, from Read until this object is destroyed. */
  std::size_t
  MemoryBytes() const
  {
    return m_MemoryBytes;
  }

  void
  Read();

  /** An image that is too large for the host's memory is read and written here, in slabs. */
  void
  Filter(const Progress & progress);

  /** Writes the output, and moves it to its final name. */
  Totals
  Write();

private:
  /** How each volume is cut, so that a part and its halo fit into memory. */
  struct Slabs
  {
    Extent size;
    Extent halo;
  };

  /** Without pixels. */
  ImageFile
  DescribeOutput() const;

  void
  FilterInStages(const Progress & progress);

  static std::optional<Slabs>
  ChooseSlabs(const Recipe & recipe, const Extent & reach, std::size_t limit);

  /** Throws if the image fits neither whole nor in slabs. */
  void
  PlanMemory();

  /** Calls `visit` with each slab of the output, and reads the input's with its halo, until that returns false. */
  void
  ForEachSlab(
    const Slabs &                                                                                  slabs,
    const std::function<bool(const AnyImage & input, std::size_t volume, const Region & output)> & visit) const;

  void
  FilterInSlabs(const Slabs & slabs, const Progress & progress);

  Request                    m_Request;
  ImageWriter                m_Writer;
  std::optional<ImageWriter> m_PreviewWriter;
  const Viewer *             m_Viewer;
  std::future<void>          m_Started;
  ImageReader                m_Reader;
  bool                       m_MayBecomeReal;

  /** One for each stage. */
  std::vector<FileRecipe> m_Filters;

  /** If there is just one stage, for whole volumes: its recipe before the pixels were seen, whose reach is the halo of
   * a slab. Filling gaps would seem to need the whole image, but only values within that reach matter. */
  std::optional<Recipe> m_ForSlabs;

  std::optional<Slabs> m_Slabs;
  std::size_t          m_MemoryBytes = 0;
  ImageFile            m_Input;
  ImageFile            m_Output;
  Totals               m_Totals;
};

/** What the pixels of all files together may take. */
std::size_t
HostMemoryLimit(const Request & request);

/** Reads, filters and writes one file, and prints its warnings. */
Totals
FilterFile(const Request & request, const Progress & progress);
} // namespace cudafilters::jobs

#endif
