#ifndef cudafilters_Window_h
#define cudafilters_Window_h

#include "wrapping/viewer/Screen.h"

namespace cudafilters::viewer
{
/** Shows the screen in a VTK window until the user closes it. Throws if there is no display. */
void
ShowInWindow(Screen & screen);
} // namespace cudafilters::viewer

#endif
