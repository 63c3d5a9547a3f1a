#include "wrapping/files/formats/tiff/Ome.h"

#include "itkDOMNodeXMLReader.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/TextHeader.h"

#include <regex>
#include <set>
#include <sstream>

namespace cudafilters::files
{
namespace
{
using Kind = Axis::Kind;
using Node = const itk::DOMNode *;

/** In any namespace. */
std::vector<Node>
ChildrenOf(Node parent, std::string_view name)
{
  std::vector<Node> children;
  parent->GetAllChildren(children);
  const auto isOther = [&](Node child) { return child->GetName().substr(child->GetName().find(':') + 1) != name; };
  children.erase(std::remove_if(children.begin(), children.end(), isOther), children.end());
  return children;
}

double
NumberOf(Node node, const std::string & attribute, double otherwise)
{
  return ToNumber(node->GetAttribute(attribute)).value_or(otherwise);
}

/** Each image of a file, such as a position of the stage, counts along a last axis. */
class OmeStack
{
public:
  OmeStack(const std::string & description, const TiffPage & page, std::size_t pageCount)
    : m_PageCount(pageCount)
  {
    std::istringstream stream(description);
    const auto         reader = itk::DOMNodeXMLReader::New();
    reader->Update(stream);
    m_Root = reader->GetOutput();
    for (Node image : ChildrenOf(m_Root, "Image"))
    {
      for (Node pixels : ChildrenOf(image, "Pixels"))
      {
        m_Images.push_back(pixels);
      }
    }
    Require(!m_Images.empty() || pageCount == 1, "its OME description lies in another file, so its axes are unknown");
    for (std::size_t image = 0; image < m_Images.size(); ++image)
    {
      Locate(image, page);
    }
  }

  TiffStack
  Stack(const std::string & description) const
  {
    if (m_Images.empty())
    {
      TiffStack stack = Arrange({});
      stack.newDescription = "";
      return stack;
    }

    // Where other files hold some of the channels or times, this one's planes must still fill a box.
    std::array<std::set<std::size_t>, 4> used;
    std::vector<std::size_t>             pages;
    for (const auto & [place, page] : m_Pages)
    {
      for (std::size_t i = 0; i < used.size(); ++i)
      {
        used[i].insert(place[i]);
      }
      pages.push_back(page);
    }
    Node       pixels = m_Images.front();
    const auto size = [&](std::size_t i) { return static_cast<double>(used[i].size()); };
    const auto unitOf = [&](const std::string & attribute) { return pixels->GetAttribute(attribute + "Unit"); };
    Require(!pages.empty() && pages.size() == m_PageCount &&
              size(0) * size(1) * size(2) * size(3) == static_cast<double>(pages.size()) &&
              (m_HasOtherFiles || static_cast<double>(pages.size()) == m_PlaneCount),
            "it holds " + std::to_string(m_PageCount) + " pages, and its OME description has " + ToText(m_PlaneCount) +
              " planes, or images of unlike sizes");

    TiffStack stack =
      Arrange({ AxisNamed('Z', size(3)),
                AxisNamed('T', size(2), NumberOf(pixels, "TimeIncrement", 1) * SecondsPer(unitOf("TimeIncrement"))),
                AxisNamed('C', size(1)),
                AxisNamed('I', size(0)) });
    stack.pages = pages;
    stack.isMeasured = true;
    const auto length = [&](const std::string & attribute) {
      return std::pair(NumberOf(pixels, attribute, 1), MillimetresPer(unitOf(attribute)).value_or(1e-3));
    };
    if (pixels->HasAttribute("PhysicalSizeX"))
    {
      Calibrate(stack, { length("PhysicalSizeX"), length("PhysicalSizeY"), length("PhysicalSizeZ") });
    }
    stack.newDescription = m_HasOtherFiles ? "" : WithoutFileNames(description);
    if (m_HasOtherFiles)
    {
      stack.warnings.emplace_back("other files hold more planes of this OME image; only this one's are read");
    }
    return stack;
  }

private:
  /** The image, the channel, the time and the slice. */
  using Place = std::array<std::size_t, 4>;

  /** They would send a reader of the result to the input. Without them, it stays in the file that it has. */
  static std::string
  WithoutFileNames(const std::string & text)
  {
    std::string result;
    std::size_t done = 0;
    for (std::size_t end = text.find("UUID>"); end != std::string::npos; end = text.find("UUID>", end + 1))
    {
      if (const std::size_t closing = text.rfind('<', end); closing > done && text[closing + 1] == '/')
      {
        result.append(text, done, text.rfind('<', closing - 1) - done);
        done = end + std::string_view("UUID>").size();
      }
    }
    return result + text.substr(done);
  }

  void
  Locate(std::size_t image, const TiffPage & page)
  {
    Node              pixels = m_Images[image];
    const std::string order = pixels->GetAttribute("DimensionOrder");
    Require(order.size() == 5 && std::is_permutation(order.begin() + 2, order.end(), "ZCT"),
            "its OME description is damaged");
    std::vector<Axis> axes;
    for (const char letter : order.substr(2))
    {
      const double size = NumberOf(pixels, std::string("Size") + letter, 1);
      axes.push_back(AxisNamed(letter, letter == 'C' ? std::max(size / page.samples, 1.0) : size));
    }
    const double planes = PlaneCount(axes);
    const auto   add = [&](double firstPlane, double firstPage, double count) {
      Require(firstPlane >= 0 && firstPage >= 0 && planes <= MostPlanes, "its OME description is damaged");
      for (std::size_t i = 0;
           i < std::min({ count, planes - firstPlane, static_cast<double>(m_PageCount) - firstPage });
           ++i)
      {
        Place       place{ image };
        std::size_t rest = static_cast<std::size_t>(firstPlane) + i;
        for (const Axis & axis : axes)
        {
          place[axis.kind == Kind::Channel ? 1 : axis.kind == Kind::Time ? 2 : 3] = rest % axis.size;
          rest /= axis.size;
        }
        m_Pages[place] = static_cast<std::size_t>(firstPage) + i;
      }
    };

    const std::vector<Node> blocks = ChildrenOf(pixels, "TiffData");
    if (blocks.empty())
    {
      add(0, m_PlaneCount, planes);
    }
    for (Node block : blocks)
    {
      double first = 0;
      for (std::size_t i = axes.size(); i-- > 0;)
      {
        first = first * static_cast<double>(axes[i].size) + NumberOf(block, std::string("First") + order[i + 2], 0);
      }
      if (IsInOtherFile(block))
      {
        m_HasOtherFiles = true;
        continue;
      }
      add(first,
          NumberOf(block, "IFD", 0),
          NumberOf(block, "PlaneCount", NumberOf(block, "NumPlanes", block->HasAttribute("IFD") ? 1 : planes)));
    }
    m_PlaneCount += planes;
  }

  bool
  IsInOtherFile(Node block) const
  {
    const std::vector<Node> names = ChildrenOf(block, "UUID");
    return !names.empty() && names.front()->GetTextChild() != nullptr && m_Root->HasAttribute("UUID") &&
           Trimmed(names.front()->GetTextChild()->GetText()) != m_Root->GetAttribute("UUID");
  }

  std::size_t                  m_PageCount;
  itk::DOMNode::ConstPointer   m_Root;
  std::vector<Node>            m_Images;
  std::map<Place, std::size_t> m_Pages;
  double                       m_PlaneCount = 0;
  bool                         m_HasOtherFiles = false;
};

std::string
OmeNameOf(PixelType type)
{
  return type == PixelType::Float32 ? "float" : type == PixelType::Float64 ? "double" : NameOf(type);
}
} // namespace

bool
OmeHolds(PixelType type)
{
  return SizeOf(type) < 8 || type == PixelType::Float64;
}

std::string
DescriptionWithType(const std::string & description, PixelType type)
{
  if (StartsWith(description, "ImageJ="))
  {
    return std::regex_replace(description, std::regex(R"(\n(min|max)=[^\n]{0,40})"), "");
  }
  if (description.find("OME>") == std::string::npos)
  {
    return description;
  }
  const std::regex typeAttribute(R"((\s(?:Pixel)?Type\s*=\s*["'])(?:u?int(?:8|16|32)|float|double|bit)(["']))");
  const std::regex bitsAttribute(R"(\sSignificantBits\s*=\s*["']\d{1,3}["'])");
  return std::regex_replace(
    std::regex_replace(description, typeAttribute, "$1" + OmeNameOf(type) + "$2"), bitsAttribute, "");
}

TiffStack
FromOme(const std::string & description, const TiffPage & page, std::size_t pageCount)
{
  return OmeStack(description, page, pageCount).Stack(description);
}

std::string
OmeDescription(const ImageFile & image)
{
  const auto [channels, slices, frames] = HyperstackOf(image);
  const AnyImage volume = image.VolumeAt(0);

  std::ostringstream text;
  text << R"(<?xml version="1.0" encoding="UTF-8"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)"
       << R"(<Image ID="Image:0"><Pixels ID="Pixels:0" DimensionOrder="XYCZT" Type=")" << OmeNameOf(image.format.type)
       << '"';
  const auto add = [&](const std::string & attribute, double value) {
    text << ' ' << attribute << "=\"" << ToText(value) << '"';
  };
  const std::string unit = NameOfUnit(image.millimetresPerUnit);
  for (int axis = 0; axis < 3; ++axis)
  {
    add(std::string("Size") + "XYZ"[axis], static_cast<double>(volume.region.Size()[axis]));
    if (!StatesPixelSize(image))
    {
      continue;
    }
    add(std::string("PhysicalSize") + "XYZ"[axis], volume.spacing[axis]);
    if (unit != "um") // That is the default.
    {
      text << " PhysicalSize" << "XYZ"[axis] << "Unit=\"" << (unit.front() == '\\' ? "Å" : unit) << '"';
    }
  }
  add("SizeC", static_cast<double>(channels.size * image.format.channels));
  add("SizeT", static_cast<double>(frames.size));
  add("TimeIncrement", frames.spacing);
  text << '>';
  for (std::size_t i = 0; i < channels.size; ++i)
  {
    text << R"(<Channel ID="Channel:0:)" << i << R"(" SamplesPerPixel=")" << image.format.channels << R"("/>)";
  }
  text << R"(<TiffData IFD="0" PlaneCount=")" << channels.size * slices.size * frames.size
       << R"("/></Pixels></Image></OME>)";
  return text.str();
}
} // namespace cudafilters::files
