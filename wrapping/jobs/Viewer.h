#ifndef cudafilters_Viewer_h
#define cudafilters_Viewer_h

#include "wrapping/jobs/FilterVolumes.h"

namespace cudafilters::jobs
{
/** All that needs VTK. It is a module of its own, so that other commands neither need VTK nor wait for it to load. */
class Viewer
{
public:
  Viewer() = default;
  ITK_DISALLOW_COPY_AND_MOVE(Viewer);
  virtual ~Viewer() = default;

  /** Refuses a slice or a channel that the input lacks. */
  virtual void
  CheckPreview(const Request & request, const ImageFile & header) const = 0;

  /** Needs no display. */
  virtual ImageFile
  DrawPreview(const Request &   request,
              const ImageFile & before,
              const ImageFile & after,
              const Totals &    totals) const = 0;

  /** Returns when the user closes the window. */
  virtual void
  Show(const Request & request, const ImageFile & image) const = 0;
};

/** `purpose` is the option or command to name if that fails. */
const Viewer &
LoadViewer(const char * purpose);
} // namespace cudafilters::jobs

/** The module's entry point. */
extern "C" const cudafilters::jobs::Viewer *
CudaFiltersViewer();

#endif
