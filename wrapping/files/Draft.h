#ifndef cudafilters_Draft_h
#define cudafilters_Draft_h

#include "wrapping/files/Names.h"
#include "wrapping/files/TemporaryFolder.h"

#include <functional>
#include <list>

namespace cudafilters::files
{
/** The files of one output, written aside. They appear together with Commit, or not at all. */
class Draft
{
public:
  /** Whether a file that the user did not name may be replaced. */
  using MayReplace = std::function<bool(const Path &)>;

  /** Fails on a folder that is missing or read-only. With `isFolder`, the output is a new folder itself. */
  Draft(Path name, bool isFolder, MayReplace mayReplace);

  /** The output as the user named it. */
  const Path &
  Name() const
  {
    return m_Name;
  }

  /** Where to write that file. Its extension is in lower case. */
  const Path &
  Main() const
  {
    return m_Files.front().draft;
  }

  /** Where to write another file, which will be `name`. */
  Path
  Add(const Path & name);

  struct DataFile
  {
    Path draft;

    /** Its name, for a line of the header. */
    std::string reference;
  };

  /** For the pixels of a detached header. */
  DataFile
  AddDataFile(std::string_view extension);

  /** If the disk is full, throws the system's reason; for libraries that do not say why they failed. */
  void
  ProbeDisk() const;

  /** Files keep the mode and the owner of those that they replace, and symbolic links stay. */
  void
  Commit() const;

private:
  struct File
  {
    explicit File(const Path & name);

    Path            target;
    TemporaryFolder folder;
    Path            draft;
  };

  Path            m_Name;
  MayReplace      m_MayReplace;
  std::list<File> m_Files;
};
} // namespace cudafilters::files

#endif
