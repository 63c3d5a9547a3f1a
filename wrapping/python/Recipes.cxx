// Writes recipes. Only the Python class `Recipe` calls these functions.
#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/Transforms.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/python/Arguments.h"

namespace cudafilters::python
{
namespace
{

/** `formats` has the pixel type and the number of channels of each input. */
void
Construct(UserRecipe *                                     recipe,
          const std::vector<std::pair<std::string, int>> & formats,
          nb::handle                                       grid,
          std::optional<double>                            millimetresPerUnit,
          std::optional<Slot>                              shown,
          std::optional<std::pair<double, double>>         padding)
{
  const auto [dimension, place] = ToReference(grid);
  Images inputs;
  for (const auto & [type, channels] : formats)
  {
    inputs.push_back(
      { { ParsePixelType(type), channels }, dimension, place.region, place.spacing, nullptr, place.placement });
  }
  new (recipe) UserRecipe(inputs, { millimetresPerUnit, padding, shown });
}

/** The array's axes are z, y, x and the channels. */
AnyImage
ViewOf(const HostInput & array, PixelType type)
{
  const auto size = [&](std::size_t axis) { return static_cast<std::int64_t>(array.shape(axis)); };
  return WithPixels({ { type, static_cast<int>(size(3)) }, 3, { {}, { size(2), size(1), size(0) } } }, array);
}

/** `source` is Python's `PixelSource`. */
Slot
AddForUser(UserRecipe &        recipe,
           const std::string & function,
           const nb::dict &    arguments,
           const Slots &       operands,
           nb::handle          source)
{
  const auto show = [&](Slot slot, const PartVisitor & visit) {
    for (const nb::handle part : source.attr("show")(slot))
    {
      if (!visit(ViewOf(nb::cast<HostInput>(part, false), recipe[slot].format.type)))
      {
        return;
      }
    }
  };
  return recipe.AddForUser(ToCall(CommandOf(function), arguments),
                           operands,
                           { show, [&] { return nb::cast<bool>(source.attr("are_inputs_finite")()); } });
}

/** An array has no position in space, so its first pixel lies at the origin again after a step that moved it. */
Slot
MoveToOrigin(UserRecipe & recipe, Slot slot)
{
  const AnyImage image = recipe[slot];
  const Grid     grid{ { {}, image.region.Size() }, image.spacing };
  return image.GetGrid() == grid
           ? slot
           : recipe.Rearrange(slot, { 0, 1, 2 }, Index{} - image.region.begin, { image.dimension, grid });
}

/** The key::MinSize of the last step that has one, in pixels. */
std::uint64_t
LeastSizeOf(const UserRecipe & recipe)
{
  Number size = 0;
  for (const Recipe::Line & line : recipe.Lines())
  {
    size = line.call.Has(key::MinSize) ? line.call[key::MinSize] : size;
  }
  return static_cast<std::uint64_t>(size);
}

/** A region's begin and end. */
using Box = std::pair<Axes<std::int64_t>, Axes<std::int64_t>>;

Region
ToRegion(const Box & box)
{
  return { FromAxes(box.first), FromAxes(box.second) };
}

/** For each part of the result, a part of the first input that holds all that it needs, and at least one pixel. */
std::vector<Box>
NeededFor(const UserRecipe & recipe, const std::vector<Box> & outputs)
{
  const Graph      graph = MakeGraph(recipe);
  const Region &   whole = recipe[0].region;
  const Extent     one{ 1, 1, 1 };
  std::vector<Box> inputs;
  for (const Box & output : outputs)
  {
    const Region read = graph.NeededRegions({ ToRegion(output) }).front();
    const Region needed = read.IsEmpty() ? Region{ whole.begin, whole.begin + one } : read.Padded(one).CroppedTo(whole);
    inputs.emplace_back(ToAxes(needed.begin), ToAxes(needed.end));
  }
  return inputs;
}
} // namespace

void
BindRecipes(nb::module_ & module)
{
  nb::enum_<Operation>(module, "Operation")
    .value("add", Operation::Add)
    .value("subtract", Operation::Subtract)
    .value("multiply", Operation::Multiply)
    .value("divide", Operation::Divide)
    .value("bitwise_and", Operation::And)
    .value("bitwise_or", Operation::Or)
    .value("bitwise_xor", Operation::Xor)
    .value("float16", Operation::RoundToHalf)
    .value("bfloat16", Operation::RoundToBfloat)
    .value("less", Operation::Less)
    .value("less_equal", Operation::LessOrEqual)
    .value("equal", Operation::Equal)
    .value("not_equal", Operation::NotEqual);
  nb::enum_<Meaning>(module, "Meaning").value("labels", Meaning::Labels).value("mask", Meaning::Mask);
  module.def(
    "is_finite",
    [](const HostInput & array, const std::string & type) { return IsFinite(ViewOf(array, ParsePixelType(type))); },
    nb::arg("array").noconvert(),
    nb::arg("type"));

  module.def(
    "looks_like_labels",
    [](const HostInput & array, const std::string & type) {
      return LooksLikeLabels([&](const PartVisitor & visit) { visit(ViewOf(array, ParsePixelType(type))); });
    },
    nb::arg("array").noconvert(),
    nb::arg("type"));

  module.def("transform_points", [](nb::handle parts, int dimension, std::vector<Axes<double>> points) {
    const itk::TransformBase::Pointer transform = Composed(ToTransforms(parts), dimension);
    std::for_each(
      points.begin(), points.end(), [&](auto & point) { point = ToAxes(TransformPoint(*transform, FromAxes(point))); });
    return points;
  });

  nb::class_<UserRecipe>(module, "Recipe")
    .def("__init__",
         Construct,
         nb::arg("formats"),
         nb::arg("grid"),
         nb::arg("unit").none(),
         nb::arg("shown").none(),
         nb::arg("padding").none())
    .def("add_for_user", AddForUser)
    .def("declare", &UserRecipe::Declare)
    .def("meaning_of", &UserRecipe::MeaningOf)
    .def("set_runs_in_parts", &UserRecipe::SetRunsInParts)
    .def("reframe",
         [](UserRecipe & self, Slot image, const Box & frame) { return self.Reframe(image, ToRegion(frame)); })
    .def("needed_for", NeededFor)
    .def("for_part",
         [](UserRecipe self, const Box & input, const Box & output) {
           static_cast<Recipe &>(self) = self.ForPart(ToRegion(input), ToRegion(output));
           return self;
         })
    .def("place_input", &UserRecipe::PlaceInput)
    .def("move_to_origin", MoveToOrigin)
    .def("grid_of", [](const UserRecipe & self, Slot image) { return FieldsOf(self[image].GetGrid()); })
    .def("add",
         [](UserRecipe & self, const std::string & name, const nb::dict & arguments, const Slots & operands) {
           return self.Add(ToCallOfClass(name, arguments), operands);
         })
    .def("cast",
         [](UserRecipe & self, Slot image, const std::string & type) { return self.Cast(image, ParsePixelType(type)); })
    .def("constant",
         [](UserRecipe & self, const std::string & type, nb::handle number) {
           return self.Constant(ParsePixelType(type), ToNumber("an operand", number));
         })
    .def("combine", &UserRecipe::Combine)
    .def("type_of", [](const UserRecipe & self, Slot image) { return NameOf(self[image].format.type); })
    .def("result", &UserRecipe::Result)
    .def("set_result", &UserRecipe::SetResult)
    .def("least_size", LeastSizeOf)
    .def("reach", [](const UserRecipe & self) { return ToAxes(ReachOf(self)); })
    .def("warnings", [](const UserRecipe & self) {
      std::vector<std::string> warnings = self.Warnings();
      std::transform(warnings.begin(), warnings.end(), warnings.begin(), InPythonTerms);
      return warnings;
    });
}
} // namespace cudafilters::python
