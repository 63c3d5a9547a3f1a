#ifndef cudafilters_TiffDirectory_h
#define cudafilters_TiffDirectory_h

#include "wrapping/files/bytes/OutputFile.h"
#include "wrapping/files/bytes/Samples.h"

#include <map>

/** TIFF's tags as the bytes that the file holds. libtiff decodes pixels for us, but it cannot write back every tag that
 * it reads, nor put all pages' pixels in a row, as ImageJ expects them. */
namespace cudafilters::files
{
struct TiffLayout
{
  Endian endian = Endian::Little;
  bool   isBig = false;
};

struct TiffEntry;
using TiffDirectory = std::map<std::uint16_t, TiffEntry>;

struct TiffEntry
{
  std::uint16_t type = 0;

  /** In the file's order. Pages may share them. */
  std::shared_ptr<const std::string> bytes{};

  /** Instead of bytes, for a tag that points at one, as EXIF's does. */
  std::shared_ptr<const TiffDirectory> directory{};

  /** Micro-Manager gives a page a second description, for ImageJ. */
  std::shared_ptr<const std::string> secondText{};

  static TiffEntry
  Numbers(std::uint16_t type, const std::vector<std::uint64_t> & numbers, Endian endian);

  static TiffEntry
  Text(const std::string & text);

  static TiffEntry
  Fraction(double number, Endian endian);
};

/** Throws if a directory or a value lies outside the stream. */
class TiffDirectoryReader
{
public:
  explicit TiffDirectoryReader(std::istream & stream);

  const TiffLayout &
  Layout() const
  {
    return m_Layout;
  }

  std::uint64_t
  FirstOffset() const
  {
    return m_FirstOffset;
  }

  TiffDirectory
  Read(std::uint64_t offset, int depth = 0);

private:
  std::string
  BytesAt(std::uint64_t offset, double count);

  std::istream &                                                                        m_Stream;
  std::uint64_t                                                                         m_Size;
  TiffLayout                                                                            m_Layout;
  std::uint64_t                                                                         m_FirstOffset = 0;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::shared_ptr<const std::string>> m_Values;
};

/** Writes a file's first bytes at once. The caller then appends the pixels, and last the pages that describe them. */
class TiffDirectoryWriter
{
public:
  TiffDirectoryWriter(OutputFile & file, const TiffLayout & layout);

  void
  AppendPages(const std::vector<TiffDirectory> & pages);

private:
  std::string
  Serialize(const TiffDirectory & directory, std::uint64_t offset, bool hasNext);

  OutputFile &                                 m_File;
  TiffLayout                                   m_Layout;
  std::map<const std::string *, std::uint64_t> m_Written;
};

/** 1, for upright, unless this block of EXIF tags says otherwise. */
int
ExifOrientation(std::string_view exif);
} // namespace cudafilters::files

#endif
