#ifndef cudafilters_Shading_h
#define cudafilters_Shading_h

#include "wrapping/jobs/Request.h"
#include "wrapping/viewer/Canvas.h"

namespace cudafilters::viewer
{
/** How an image's values become colours. */
struct Shading
{
  GreyWindow window;
  bool       showsLabels = false;
  bool       hasAlpha = false;
};

/** Colours for what looks like a label map, a soft-tissue window for CT, and otherwise nearly all values. */
Shading
ChooseShading(const ImageFile & file);

/** Black for the background. */
Color
ColorOfLabel(double label);

/** Reads an image of any type. */
class Sampler
{
public:
  explicit Sampler(const AnyImage & image);

  double
  At(const Index & index, int channel = 0) const
  {
    return m_Read(m_View.AddressOf(index), channel);
  }

  /** The first channel of the nearest pixel, or zero outside the image. */
  double
  Nearest(const Triple<double> & position) const;

  /** `position` lies between pixels along the two axes, and is black outside the image. */
  Color
  Shade(const Triple<double> & position, int firstAxis, int secondAxis, const Shading & shading, const Color & behind)
    const;

private:
  View m_View;
  double (*m_Read)(const std::byte * pixel, int channel);
};
} // namespace cudafilters::viewer

#endif
