#ifndef cudafilters_Toolbar_h
#define cudafilters_Toolbar_h

#include "wrapping/viewer/Canvas.h"

namespace cudafilters::viewer
{
/** The choice of filter, the slider for its size, and the button that saves. */
class Toolbar
{
public:
  static constexpr int Height = 88;

  enum class Part : std::uint8_t
  {
    None,
    Filter,
    Slider,
    Save
  };

  /** The slider's range follows the image's dimension and spacing. */
  explicit Toolbar(const ImageFile & file);

  /** Points in the functions below refer to the latest drawing. */
  void
  Draw(Canvas & canvas, int width);

  /** Acts on the part at `point`, unless that is Save. */
  Part
  Press(const Point & point);

  void
  DragSlider(const Point & point);

  void
  StepSlider(int steps);

  void
  StepFilter(int steps);

  /** As the command takes them: such as "median", "--radius" and "2". */
  std::array<std::string, 3>
  Choice() const;

private:
  /** The slider's positions run from 1 to this. */
  int
  LastPosition() const;

  int &
  Position();

  bool   m_IsInMillimetres;
  bool   m_IsVolume = false;
  double m_FinestSpacing = 1;
  int    m_Filter = 0;
  int    m_Radius = 1;
  int    m_SigmaSteps = 4;

  std::vector<Box> m_Buttons;
  Box              m_Track;
  Box              m_Save;
};
} // namespace cudafilters::viewer

#endif
