#ifndef cudafilters_Comparison_h
#define cudafilters_Comparison_h

#include "wrapping/viewer/Planes.h"
#include "wrapping/viewer/Shading.h"

namespace cudafilters::viewer
{
/** An image and its result side by side, cut through one cursor. Of a series it shows the first volume. */
class Comparison
{
public:
  Comparison(const ImageFile & before, const std::optional<GreyWindow> & window);

  /** A result that is no longer in the input's units gets a window of its own. One of labels gets their colours, and
   * its outlines are drawn over the input. */
  void
  SetAfter(const ImageFile & after, const Request & request);

  /** The height at which a picture this wide wastes no room. */
  int
  HeightFor(int width) const;

  /** Points in the functions below refer to the latest drawing. */
  void
  Draw(Canvas & canvas, const Box & box);

  void
  MoveCursorTo(const Point & point);

  /** Takes Request::previewSlice, which must lie in the image. */
  void
  ChooseSlice(const std::vector<std::int64_t> & indices);

  void
  Scroll(const Point & point, int slices);

  /** Keeps the pixel at `point` in its place. */
  void
  Zoom(const Point & point, double factor);

  /** Dragging to the right widens the window of the side at `start`; dragging down raises its level. */
  void
  DragWindow(const Point & start, const Point & step);

  void
  SetWindow(const GreyWindow & window);

  void
  ToggleLabels();

  /** The cursor's index, and the values there. */
  std::string
  DescribeCursor() const;

private:
  struct Panel
  {
    Box           box;
    const Plane * plane;
    bool          isAfter;
  };

  /** A panel's mapping: the image's position at a point is `center` plus `step` times the offset from the middle. */
  struct PanelMapping
  {
    Triple<double> center;
    double         stepAcross;
    double         stepDown;
  };

  PanelMapping
  MappingOf(const Panel & panel) const;

  static Triple<double>
  PositionAt(const Panel & panel, const PanelMapping & mapping, double x, double y);

  const Panel *
  PanelAt(const Point & point) const;

  /** Height over width, in the image's units. */
  double
  AspectOf(const Plane & plane) const;

  void
  DrawPixels(Canvas & canvas, const Panel & panel) const;

  void
  DrawOutlines(Canvas & canvas, const Panel & panel, const AnyImage & labels) const;

  bool
  ShowsOutlines() const
  {
    return m_OwnShading && m_OwnShading->showsLabels && !m_Shading.showsLabels;
  }

  void
  Annotate(Canvas & canvas, const Panel & panel) const;

  const Shading &
  ShadingOf(const Panel & panel) const
  {
    return panel.isAfter && m_OwnShading ? *m_OwnShading : m_Shading;
  }

  AnyImage                m_Before;
  std::optional<AnyImage> m_After;
  std::string             m_Caption;
  std::string             m_Unit; ///< Of the spacing; empty if the file states none.
  std::vector<Plane>      m_Planes;
  Shading                 m_Shading;
  std::optional<Shading>  m_OwnShading;

  Index              m_Cursor;
  Triple<double>     m_Center;
  double             m_Zoom = 1;
  std::vector<Panel> m_Panels;
};

} // namespace cudafilters::viewer

#endif
