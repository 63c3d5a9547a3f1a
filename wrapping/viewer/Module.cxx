#include "wrapping/jobs/Viewer.h"
#include "wrapping/viewer/Window.h"

#include <iostream>
#include <vtkObject.h>

namespace cudafilters::viewer
{
namespace
{
ImageFile
ReadPreviewChannel(Request request)
{
  const QuietLibraries quiet;
  request.picks.channel = request.previewChannel;
  return OpenInput(request).Read();
}

class VtkViewer : public Viewer
{
public:
  void
  CheckPreview(const Request & request, const ImageFile & header) const override
  {
    const Index size = header.VolumeAt(0).region.Size();
    for (int i = 0; i < static_cast<int>(request.previewSlice.size()); ++i)
    {
      if (const int axis = request.previewSlice.size() == 1 ? PlanesOf(header).front().normal : i;
          request.previewSlice[i] >= size[axis])
      {
        throw std::invalid_argument("--preview-slice " + std::to_string(request.previewSlice[i]) + ": along " +
                                    "xyz"[axis] + " the image goes from 0 to " + std::to_string(size[axis] - 1));
      }
    }
    Request whole = request;
    whole.picks.channel.reset();
    if (const std::size_t count = request.previewChannel ? ChannelCountOf(OpenInput(whole).Header()) : 1;
        request.previewChannel >= count)
    {
      throw std::invalid_argument("--preview-channel " + std::to_string(request.previewChannel.value_or(0)) +
                                  ": the channels go from 0 to " + std::to_string(count - 1));
    }
  }

  ImageFile
  DrawPreview(const Request &   request,
              const ImageFile & before,
              const ImageFile & after,
              const Totals &    totals) const override
  {
    constexpr int width = 1400;
    constexpr int footer = 32;
    const Picks   shown{ request.previewChannel, std::nullopt, true };
    const bool    showsAnother =
      request.picks.channel && request.previewChannel && request.previewChannel != request.picks.channel;
    Comparison comparison(showsAnother ? ReadPreviewChannel(request) : Picked(before, shown), request.window);
    comparison.SetAfter(Picked(after, shown), request);
    comparison.ChooseSlice(request.previewSlice);

    const int height = comparison.HeightFor(width);
    Canvas    canvas(width, height + footer);
    comparison.Draw(canvas, { 0, 0, width, height });
    const std::filesystem::path name =
      (request.input.has_filename() ? request.input : request.input.parent_path()).filename();
    const Font dim{ 14, palette::Dim };
    canvas.Write(
      name.string() + ", " + before.Describe(), { 10, height + footer / 2 }, Align::Left, dim, width / 2 - 20);
    canvas.Write(
      DescribeRun(request, totals), { width / 2 + 12, height + footer / 2 }, Align::Left, dim, width / 2 - 20);

    ImageFile picture = ImageFile::Of(canvas.Pixels());
    picture.pixelKind = itk::IOPixelEnum::RGB;
    return picture;
  }

  void
  Show(const Request & request, const ImageFile & image) const override
  {
    Screen screen(request, image);
    ShowInWindow(screen);
    if (const std::string command = screen.Command(); !command.empty())
    {
      std::cout << command << '\n';
    }
  }
};
} // namespace
} // namespace cudafilters::viewer

const cudafilters::jobs::Viewer *
CudaFiltersViewer()
{
  vtkObject::GlobalWarningDisplayOff(); // What matters is reported in one line.
  static const cudafilters::viewer::VtkViewer viewer;
  return &viewer;
}
